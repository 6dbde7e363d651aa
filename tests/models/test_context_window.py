"""Servers that drop part of a prompt, or run out of room for the reply, and still answer 200."""

import pytest

from cubemark_schema.models import Prompt, ToolOutput, Turn
from tests.support.fake_providers import Answer, Fault

CELLS = "[12, 7, 103], " * 500
"""7,000 characters. OpenAI's o200k_base makes 4,501 tokens of them, and no tokeniser would make under 3,000."""


def counting(given, made=20, **fields):
    return Answer(usage=(given, 0, 0, made), **fields)


def ollama(given, made=20):
    usage = {"prompt_tokens": given, "completion_tokens": made}
    return Fault(200, {"choices": [{"message": {"content": "Hi"}}], "usage": usage, "system_fingerprint": "fp_ollama"})


@pytest.mark.parametrize(
    ("counted", "ending", "warned"),
    [
        (4501, "complete", False),
        (3500, "complete", False),
        (1750, "complete", False),
        (100, "complete", False),
        (1300, "complete", True),
        (1026, "context_overflow", True),
        (2048, "context_overflow", True),
    ],
)
def test_a_count_that_is_too_low_is_doubted_and_one_at_a_usual_window_is_not_scored(
    fake, caller, counted, ending, warned
):
    fake.script(counting(counted))

    reply = caller(price={"input": 1e6, "output": 0}).ask(CELLS)

    assert (reply.ending, "truncated" in "".join(reply.warnings), reply.cost_usd) == (ending, warned, counted)
    assert reply.text == ("Hello." if ending == "complete" else "")


def test_one_count_for_prompts_of_different_lengths_is_doubted(fake, caller):
    fake.default, model = counting(1900), caller()

    assert [len(model.ask(prompt).warnings) for prompt in (CELLS, CELLS, CELLS + "[1], " * 99)] == [0, 0, 1]


@pytest.mark.parametrize(
    ("window", "response", "stated"),
    [(3400, ollama(3400), 3400), (3600, ollama(3500, 200), 3600), (3600, ollama(3500), None)],
)
def test_ollama_is_asked_for_its_window_which_shows_even_a_slight_cut(fake, caller, window, response, stated):
    loaded = [{"name": "other:latest", "context_length": 9}, {"name": "local-model:latest", "context_length": window}]
    fake.default, fake.documents["/api/ps"] = response, {"models": loaded}

    reply = caller().ask(CELLS)

    assert (reply.ending == "context_overflow", reply.context_window) == (stated is not None, stated)


def test_ollama_dropping_earlier_turns_is_an_overflow(fake, caller):
    fake.documents["/api/ps"] = {"models": [{"name": "local-model", "context_length": 1000}]}
    fake.script(ollama(900), ollama(800))
    model = caller()
    turn = Turn(reply=model.ask(), outputs=(ToolOutput(text="word " * 200),))

    assert model.client.ask(Prompt(user="Build.", turns=(turn,)), print, model.stop).ending == "context_overflow"


@pytest.mark.parametrize(
    ("given", "made", "limit", "ending", "warned"),
    [
        (3900, 196, 2000, "context_overflow", True),
        (3900, 196, None, "context_overflow", True),
        (3900, 196, 196, "cut_off", False),
        (3900, 150, None, "cut_off", False),
        (96, 4000, None, "cut_off", True),
    ],
)
def test_a_reply_that_a_full_context_cuts_short_is_not_held_against_the_model(
    fake, caller, given, made, limit, ending, warned
):
    fake.script(counting(given, made, ending="cut_off"))

    reply = caller(max_tokens=limit).ask()

    assert (reply.ending, bool(reply.warnings)) == (ending, warned)
