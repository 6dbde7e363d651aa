import threading
import time

import pytest

from cubemark_models.client import ModelClient
from cubemark_models.providers import route_of
from cubemark_schema.models import ModelSpec, Prompt
from tests.support.fake_providers import FakeProvider

MODELS = {
    "chat": "openai/local-model",
    "responses": "openai/gpt-5",
    "anthropic": "anthropic/claude-sonnet-4-6",
    "google": "google/gemini-3-pro-preview",
    "openrouter": "openrouter/openai/gpt-5",
}


class SkippingClock(threading.Event):
    """A stop signal whose waits pass at once, and the clock that they move on."""

    skipped = 0.0

    def wait(self, timeout):
        self.skipped += timeout
        return self.is_set()

    def now(self):
        return time.monotonic() + self.skipped


class Caller:
    """A client of one wire format, aimed at the fake."""

    key = "sk-test-0123456789/abcdefghij"

    def __init__(self, fake, wire, environ=None, **settings):
        spec = ModelSpec(**{"model": MODELS[wire], "wire": wire if wire == "responses" else None, **settings})
        provider = spec.model.split("/")[0].upper()
        base = {f"{provider}_BASE_URL": fake.origin if wire == "google" else fake.url}
        environ = {f"{provider}_API_KEY": self.key, "CUBEMARK_RETRY_SECONDS": "0.1", **base, **(environ or {})}
        route = route_of(spec, environ)
        assert route.address.host == "127.0.0.1"
        self.stop = SkippingClock()
        self.client = ModelClient(route, environ, self.stop.now)
        self.waits = []

    def ask(self, user="Build a hut.", system="Be brief."):
        return self.client.ask(Prompt(system=system, user=user), lambda *wait: self.waits.append(wait), self.stop)


@pytest.fixture
def fake():
    with FakeProvider() as provider:
        yield provider


@pytest.fixture(params=MODELS)
def wire(request):
    return request.param


@pytest.fixture
def caller(fake):
    made = []

    def make(wire="chat", environ=None, **settings):
        made.append(Caller(fake, wire, environ, **settings))
        return made[-1]

    yield make
    for one in made:
        one.client.close()
