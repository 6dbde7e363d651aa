"""A provider that keeps its own bill, and knows the right answer to every task of `grid-quick`."""

import random
import threading
from functools import cache

from cubemark_generation.tracks import generation_part
from tests.support.fake_providers import Answer, FakeProvider, Fault

SUITE = "grid-quick"
MOST_TOKENS = 1000
MODEL = {"model": "openai/fake", "price": {"input": 0, "output": 1000}, "max_tokens": MOST_TOKENS}
"""A token of output costs $0.001, so the worst case of a call is $1."""
FLAGS = ("--model", "openai/fake", "--price", "0,1000", "--max-tokens", MOST_TOKENS)
OVERFLOW = Fault(400, {"error": {"message": "This model's maximum context length is 1024 tokens."}})


@cache
def right_answers():
    part = generation_part("grid")
    [found] = [each.load() for each in part.built_in_suites() if each.suite.name == SUITE]
    return {task.prompt: part.mock_reply("good", found.suite.conditions, task) for task in found.tasks}


def right(request, tokens=MOST_TOKENS, **changes):
    """The right answer, which costs $1 unless it is given fewer tokens."""
    return Answer(**{"text": right_answers()[request.user], "usage": (len(request.user) // 3, 0, 0, tokens), **changes})


class BillingServer(FakeProvider):
    """Answers rightly, or with a random fault. It bills for all the work that it begins, whoever sees the result."""

    def __init__(self, seed, *, hides_usage=False):
        super().__init__(self._respond)
        self.billed_usd = 0
        self._draw = random.Random(seed)
        self._hides_usage = hides_usage
        self._billing = threading.Lock()

    def _respond(self, request):
        with self._billing:
            tokens, delay = self._draw.randint(MOST_TOKENS // 2, MOST_TOKENS), self._draw.uniform(0, 0.1)
            if self._draw.random() < 0.2:
                return self._draw.choice([Fault(429), Fault(500), Fault(503), OVERFLOW])
            self.billed_usd += tokens / MOST_TOKENS
            if self._draw.random() < 0.7:
                return right(request, tokens, delay=delay)
            half = {"text": right_answers()[request.user][:9], "delay": delay}
            faults = [right(request, tokens, breaks=way, **half) for way in ("drop", "error")]
            faults += [Fault(None, delay=delay), Fault(504, delay=delay)]
            if self._hides_usage:
                faults += [right(request, 0), right(request, usage=None)]
            return self._draw.choice(faults)
