"""The providers' own libraries as a second opinion on the fake batch APIs, and on what the client sends to them."""

import json
import threading

import pytest

from cubemark_models.batches.client import BatchClient
from cubemark_models.providers import route_of
from cubemark_schema.models import ModelSpec, Prompt
from tests.support.fake_batches import FakeBatches
from tests.support.fake_providers import Answer

pytestmark = pytest.mark.slow

MESSAGES = [{"role": "user", "content": "Build a hut."}]


@pytest.fixture
def fake():
    with FakeBatches(Answer("A hut.", usage=(1000, 0, 0, 50))) as provider:
        yield provider


def ours(fake, model, **settings):
    """Send the same batch through the client, and return its reply."""
    spec = ModelSpec(model=model, base_url=fake.origin if "gemini" in model else fake.url, **settings)
    client, prompt = BatchClient(route_of(spec, {}), {}, threading.Event()), Prompt(user="Build a hut.")
    lines = [client.encode("name-0", prompt)]
    [(key, result)] = client.results(client.status(client.create(client.prepare("name", lines), lines)))
    client.close()
    assert key == "name-0"
    return client.read(result, prompt)


@pytest.mark.parametrize("wire", ["chat", "responses"])
def test_openai_s_library_agrees(fake, wire):
    import openai

    url = "/v1/chat/completions" if wire == "chat" else "/v1/responses"
    body = {"messages": MESSAGES} if wire == "chat" else {"input": MESSAGES, "store": False}
    line = {"custom_id": "name-0", "method": "POST", "url": url, "body": {"model": "gpt-5", **body}}
    with openai.OpenAI(base_url=fake.url, api_key="k", _strict_response_validation=True) as library:

        def create():
            file = library.files.create(file=("name.jsonl", json.dumps(line).encode()), purpose="batch")
            return library.batches.create(input_file_id=file.id, endpoint=url, completion_window="24h").id

        batch = library.batches.retrieve(create())
        theirs = json.loads(library.files.content(batch.output_file_id).text)
        reply = ours(fake, "openai/gpt-5", wire=wire)
        fake.holding = True
        assert library.batches.cancel(create()).status == "cancelled"
        assert [each.id for each in library.batches.list()] == ["batch_2", "batch_1", "batch_0"]

    assert (batch.status, reply.text in json.dumps(theirs["response"]["body"])) == ("completed", True)
    assert fake.batches[1].lines == fake.batches[0].lines
    assert fake.batches[1].given == fake.batches[0].given | {"input_file_id": "file-1"}


def test_anthropic_s_library_agrees(fake):
    import anthropic

    requests = [
        {"custom_id": "name-0", "params": {"model": "claude-sonnet-4-6", "max_tokens": 99, "messages": MESSAGES}}
    ]
    with anthropic.Anthropic(base_url=fake.origin, api_key="k", _strict_response_validation=True) as library:
        batches = library.messages.batches
        [theirs] = batches.results(batches.create(requests=requests).id)
        reply = ours(fake, "anthropic/claude-sonnet-4-6", max_tokens=99)
        fake.holding = True
        assert batches.cancel(batches.create(requests=requests).id).cancel_initiated_at
        assert [each.id for each in batches.list()] == ["msgbatch_2", "msgbatch_1", "msgbatch_0"]

    assert (reply.text, reply.usage.output) == (theirs.result.message.content[0].text, 50)
    assert fake.batches[1].given == fake.batches[0].given


def test_google_s_library_agrees(fake):
    from google import genai

    source = [{"contents": "Build a hut.", "metadata": {"key": "name-0"}, "config": {"max_output_tokens": 99}}]
    with genai.Client(
        api_key="k", vertexai=False, http_options={"base_url": fake.origin, "api_version": "v1beta"}
    ) as library:

        def create():
            return library.batches.create(
                model="gemini-3-pro-preview", src=source, config={"display_name": "name"}
            ).name

        batch = library.batches.get(name=create())
        reply = ours(fake, "google/gemini-3-pro-preview", max_tokens=99)
        fake.holding = True
        library.batches.cancel(name=create())
        listed = [(each.display_name, each.state.name) for each in library.batches.list()]

    [theirs] = batch.dest.inlined_responses
    assert (reply.text, theirs.metadata) == (theirs.response.text, {"key": "name-0"})
    assert listed == [("name", "JOB_STATE_CANCELLED"), *[("name", "JOB_STATE_SUCCEEDED")] * 2]
    assert (fake.batches[1].path, fake.batches[1].given) == (fake.batches[0].path, fake.batches[0].given)
