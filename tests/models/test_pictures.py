import base64
import hashlib
import json
import threading

import pytest

from cubemark_models.client import connect
from cubemark_models.providers import route_of
from cubemark_schema.models import ModelSpec, Picture, Prompt, Tool
from tests.support.fake_providers import FakeProvider

DATA = base64.b64encode(b"the bytes of a picture").decode()
PROMPT = Prompt(user="Look.", pictures=(Picture(caption="North", media_type="image/png", base64=DATA),))


@pytest.mark.parametrize(
    ("model", "part"),
    [
        ("openai/m", {"type": "input_image", "image_url": f"data:image/png;base64,{DATA}", "detail": "auto"}),
        ("openrouter/a/m", {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{DATA}"}}),
        ("anthropic/m", {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": DATA}}),
        ("google/m", {"inlineData": {"mimeType": "image/png", "data": DATA}}),
    ],
)
def test_each_wire_sends_a_picture_after_its_caption(model, part):
    body = json.dumps(route_of(ModelSpec(model=model), {}).wire.body(PROMPT))

    assert body.index("Look.") < body.index("North") < body.index(json.dumps(part))


def test_a_reply_keeps_a_pictures_hash_and_not_its_bytes():
    with FakeProvider() as fake:
        reply = connect(ModelSpec(model="openai/m", base_url=fake.url), {}).ask(PROMPT, print, threading.Event())

    assert DATA in json.dumps(fake.requests[0].body)
    assert DATA not in json.dumps(reply.sent)
    assert hashlib.sha256(b"the bytes of a picture").hexdigest() in json.dumps(reply.sent)


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "google/m"])
def test_wires_for_reasoning_models_offer_the_answer_tool_without_forcing_it(model):
    prompt = Prompt(user="", answer_tool=Tool(name="rate", description="", parameters={}))

    body = route_of(ModelSpec(model=model), {}).wire.body(prompt)

    assert ('"rate"' in json.dumps(body["tools"]), "tool_choice" in body) == (True, False)
