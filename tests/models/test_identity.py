import pytest

from cubemark_models.identity import identify
from cubemark_models.providers import route_of
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec


def identity(model="openai/gpt-5", environ=None, **settings):
    return identify(ModelSpec(model=model, **settings), environ or {})


def test_only_settings_that_are_set_make_an_entrant():
    plain = identity(label="Five", key_variable="MY_KEY", price={"input": 1, "output": 1})
    tuned = identity(reasoning_effort="high", temperature=0)

    assert (plain.settings, plain.label) == ({"model": "openai/gpt-5"}, "Five")
    assert tuned.settings == {"model": "openai/gpt-5", "reasoning_effort": "high", "temperature": 0}
    assert tuned.label == "openai/gpt-5 (high, t=0)"


def test_one_name_on_two_servers_is_two_entrants_whose_addresses_stay_private():
    base = identity(base_url="http://gpu-1:8000/v1", extra_body={"hook": ["http://gpu-1/x"]})
    tuned = identity(base_url="http://gpu-2:8000/v1", extra_body={"hook": ["http://gpu-1/x"]})

    assert base.settings != tuned.settings
    assert base.endpoint != tuned.endpoint
    assert "gpu" not in f"{base.public_settings} {base.label}"


@pytest.mark.parametrize(
    "url",
    ["HTTP://Lab:80/v1/", " http://me:secret@lab/v1", "http://lab/v1?key=secret", "http://lab/v1/chat/completions"],
)
def test_spellings_of_one_address_are_one_entrant(url):
    assert identity(environ={"OPENAI_BASE_URL": url}).settings == {"model": "openai/gpt-5", "base_url": "http://lab/v1"}


@pytest.mark.parametrize(
    ("base_url", "extra_body", "wire"),
    [
        ("https://api.openai.com/v1", {}, "responses"),
        ("https://eu.api.openai.com/v1", {}, "responses"),
        ("https://lab.openai.azure.com/openai/v1", {}, "responses"),
        ("https://api.openai.com/v1", {"seed": 1}, "chat"),
        ("https://api.openai.com.example/v1", {}, "chat"),
    ],
)
def test_the_host_chooses_the_wire_and_the_entrant_stays_as_it_was_released(base_url, extra_body, wire):
    spec = ModelSpec(model="openai/gpt-5", base_url=base_url, extra_body=extra_body)

    assert route_of(spec, {}).wire_name == wire
    assert identify(spec, {}).settings == spec.model_dump(exclude_defaults=True)


def test_only_a_wire_that_its_address_would_not_get_makes_another_entrant():
    plain, same, other = (identity(base_url="http://lab/v1", wire=wire) for wire in (None, "chat", "responses"))

    assert same == plain == identity(base_url="http://lab/v1", headers={"X-Team": "lab"})
    assert (other.settings, other.label) == (plain.settings | {"wire": "responses"}, "openai/gpt-5 (responses wire)")


def test_the_mock_provider_has_an_identity():
    assert identity("mock/good").settings == {"model": "mock/good"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "gpt-5"}, "provider/name"),
        ({"model": "openai/"}, "provider/name"),
        ({"model": "acme/llama3"}, "no provider 'acme'.*OPENAI_BASE_URL"),
        ({"headers": {"Authorization": "Bearer secret"}}, "seems to hold a key"),
        ({"headers": {"X-Api-Key": "secret${SUFFIX}"}}, "seems to hold a key"),
        ({"headers": {"X-Team": "lab\r\nHost: secret"}}, "one line"),
        ({"headers": {"Content-Length": "0"}}, "header's name"),
        ({"base_url": "me:secret@localhost:8000"}, "not a base URL"),
        ({"base_url": "http://me:secret/x@lab/v1"}, "not a base URL"),
        ({"key_variable": "sk-secret"}, "never the key"),
        ({"label": "Two\nlines"}, "one line"),
        ({"extra_body": {"api_key": "secret"}}, "seems to hold a key"),
        ({"extra_body": {"stream": False}}, "cannot set 'stream'"),
        ({"extra_body": {"max_output_tokens": 5}}, "cannot set 'max_output_tokens'"),
        ({"extra_body": {"reasoning": None}, "reasoning_effort": "low"}, "cannot set 'reasoning'"),
        ({"model": "openrouter/a/b", "extra_body": {"n": 8}}, "cannot set 'n'"),
        ({"model": "google/g", "extra_body": {"generation_config": {"max_output_tokens": 5}}}, "cannot set"),
        ({"model": "google/gemini-3-pro", "reasoning_effort": "none"}, "Choose one of minimal"),
        ({"model": "anthropic/claude-opus-4-6", "reasoning_effort": "minimal"}, "Choose one of none, low"),
        ({"model": "anthropic/claude-opus-4-6", "reasoning_effort": "low", "temperature": 0}, "no temperature"),
        ({"model": "anthropic/claude-opus-4-6", "temperature": 1.5}, "from 0 to 1"),
        ({"model": "anthropic/claude-haiku-4-5", "reasoning_effort": "high", "max_tokens": 4000}, "no room"),
    ],
)
def test_mistakes_are_refused_before_any_call_without_repeating_secrets(settings, message):
    with pytest.raises(BadInput, match=message) as caught:
        identity(**settings)

    assert "secret" not in str(caught.value)
