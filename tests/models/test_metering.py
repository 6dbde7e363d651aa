"""Every request is reserved before it is sent, and each that fails says whether it may have been billed."""

import pytest

from cubemark_schema.models import Prompt
from tests.support.fake_providers import Answer, Fault

PRICE = {"input": 0, "output": 1000}


class Meter:
    def __init__(self):
        self.reserved, self.failures = 0, []

    def reserve(self):
        self.reserved += 1

    def failed(self, failure):
        self.failures.append(failure)


def metered(model):
    meter = Meter()
    model.client.ask(Prompt(user="Hi"), lambda *_: None, model.stop, meter)
    return meter


@pytest.mark.parametrize(
    ("fault", "billed"),
    [
        (Fault(429), False),
        (Fault(503), False),
        (Fault(200, {"error": {"message": "Busy.", "code": 429}}), False),
        (Fault(504), True),
        (Fault(None), True),
        (Answer(breaks="drop"), True),
        (Answer(breaks="error"), True),
    ],
)
def test_a_failed_try_is_billed_if_the_model_may_have_worked(fake, caller, fault, billed):
    fake.script(fault)

    meter = metered(caller())

    assert (meter.reserved, [failure.billed for failure in meter.failures]) == (2, [billed])


def test_usage_that_came_before_a_stream_broke_is_priced(fake, caller):
    chunk = '{"choices": [{"delta": {"content": "Ha"}}], "usage": {"prompt_tokens": 9, "completion_tokens": 700}}'
    fake.script(Fault(200, f"data: {chunk}\n\n", {"Content-Length": 9999}))

    [failure] = metered(caller(price=PRICE)).failures

    assert (failure.billed, failure.cost_usd) == (True, pytest.approx(0.7))


def test_text_that_is_said_to_have_taken_no_tokens_has_an_unknown_cost(fake, caller, wire):
    fake.script(Answer(usage=(100, 0, 0, 0)))

    assert caller(wire, price=PRICE).ask().cost_usd is None
