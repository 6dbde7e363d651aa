import json

import pytest

from cubemark_schema.models import Usage
from tests.support.fake_providers import Answer, Fault, stream


@pytest.mark.parametrize("plain", [False, True])
def test_text_reasoning_and_tokens_are_read_alike_from_every_provider(fake, caller, wire, plain):
    fake.script(Answer(" A hut.\n\u2028é", reasoning="Walls first.", usage=(1000, 400, 30, 50), plain=plain))

    reply = caller(wire, price={"input": 2, "cached": 1, "output": 10}).ask()

    assert (reply.text, reply.reasoning, reply.ending) == (" A hut.\n\u2028é", "Walls first.", "complete")
    assert reply.usage == Usage(input=1000, cached=400, reasoning=30, output=50)
    assert reply.cost_usd == pytest.approx(0.0012 + 0.0004 + 0.0005)
    assert [reply.sent] == [request.body for request in fake.requests]
    assert reply.served_by


def test_cut_off_refused_and_empty_replies_are_told_apart(fake, caller, wire):
    fake.script(
        Answer("A h", ending="cut_off"),
        Answer("", reasoning="Hmm", ending="cut_off"),
        Answer("No.", ending="refused"),
        Answer(" \n"),
    )
    model = caller(wire)

    assert [model.ask().ending for _ in range(4)] == ["cut_off", "cut_off", "refused", "empty"]
    assert len(fake.requests) == 4


def test_a_reply_without_usage_has_an_unknown_cost(fake, caller, wire):
    fake.script(Answer(usage=None))

    reply = caller(wire, price={"input": 1, "output": 1}).ask()

    assert (reply.text, reply.usage, reply.cost_usd) == ("Hello.", None, None)


@pytest.mark.parametrize(
    ("wire", "model", "expected"),
    [
        ("chat", "openai/unheard-of", {"max_tokens": 9000, "temperature": 1, "reasoning_effort": "low"}),
        ("chat", "openai/gpt-5", {"max_completion_tokens": 9000, "temperature": 1, "reasoning_effort": "low"}),
        ("responses", "openai/o3", {"max_output_tokens": 9000, "temperature": 1, "reasoning": {"effort": "low"}}),
        (
            "openrouter",
            "openrouter/a/b",
            {
                "model": "a/b",
                "max_tokens": 9000,
                "temperature": 1,
                "reasoning": {"effort": "low"},
                "provider": {"require_parameters": True},
            },
        ),
        (
            "anthropic",
            "anthropic/unheard-of",
            {
                "max_tokens": 9000,
                "temperature": 1,
                "thinking": {"type": "adaptive"},
                "output_config": {"effort": "low"},
            },
        ),
        ("anthropic", "anthropic/claude-haiku-4-5-20251001", {"thinking": {"type": "enabled", "budget_tokens": 2048}}),
        (
            "google",
            "google/unheard-of",
            {
                "generationConfig": {
                    "maxOutputTokens": 9000,
                    "temperature": 1,
                    "thinkingConfig": {"thinkingLevel": "LOW"},
                }
            },
        ),
        (
            "google",
            "google/gemini-2.5-pro",
            {
                "generationConfig": {
                    "maxOutputTokens": 9000,
                    "temperature": 1,
                    "thinkingConfig": {"thinkingBudget": 2048},
                }
            },
        ),
    ],
)
def test_every_setting_reaches_the_wire(fake, caller, wire, model, expected):
    caller(wire, model=model, reasoning_effort="low", temperature=1, max_tokens=9000, extra_body={"top_k": 5}).ask()

    body = fake.requests[0].body
    assert {name: body.get(name) for name in expected} == expected
    assert body["top_k"] == 5


def test_the_prompt_the_key_and_a_temperature_of_zero_are_sent_and_a_stream_is_asked_for(fake, caller, wire):
    model = caller(wire, temperature=0)
    model.ask()

    (request,) = fake.requests
    header = {"anthropic": "x-api-key", "google": "x-goog-api-key"}.get(wire, "authorization")
    assert request.headers[header].removeprefix("Bearer ") == model.key
    assert request.body.get("stream") or request.path.endswith(":streamGenerateContent?alt=sse")
    for part in ('"Be brief."', '"Build a hut."', '"temperature": 0.0'):
        assert part in json.dumps(request.body)


def test_an_extra_body_is_merged_into_nested_settings_in_either_spelling(fake, caller):
    caller("google", max_tokens=10, extra_body={"generation_config": {"topK": 3}}).ask()

    assert fake.requests[0].body["generationConfig"] == {"maxOutputTokens": 10, "topK": 3}


@pytest.mark.parametrize(
    ("wire", "response"),
    [
        ("chat", stream({"choices": [{"delta": {"refusal": "No."}}]}, {"choices": [{"finish_reason": "stop"}]})),
        ("chat", Fault(400, {"error": {"code": "content_filter", "message": "The prompt was filtered."}})),
        ("google", stream({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})),
        ("openrouter", Fault(403, {"error": {"code": 403, "message": "Your input was flagged for violence."}})),
    ],
)
def test_other_forms_of_refusal_are_recognised(fake, caller, wire, response):
    fake.script(response)

    assert caller(wire).ask().ending == "refused"


def test_reasoning_that_a_server_leaves_out_of_its_output_count_is_added(fake, caller):
    details = {"reasoning_tokens": 70}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 85, "completion_tokens_details": details}
    fake.script(Fault(200, {"choices": [{"message": {"content": "Hi"}}], "usage": usage}))

    assert caller().ask().usage == Usage(input=10, reasoning=70, output=75)


def test_anthropic_input_includes_what_was_read_from_and_written_to_the_cache(fake, caller):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 100, "output_tokens": 1}
    last = {"output_tokens": 9, "input_tokens": None, "cache_read_input_tokens": None}
    fake.script(
        stream(
            {"type": "message_start", "message": {"usage": usage}},
            {"type": "ping"},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": last},
        )
    )

    assert caller("anthropic").ask().usage == Usage(input=125, cached=20, cache_written=100, output=9)


@pytest.mark.parametrize(("made", "ending"), [(30, "complete"), (40, "cut_off")])
def test_a_counted_reply_with_no_finish_reason_is_whole_once_the_stream_is_closed(fake, caller, made, ending):
    events = [{"choices": [{"delta": {"content": "Hi"}}]}, {"usage": {"prompt_tokens": 9, "completion_tokens": made}}]
    fake.script(stream(*events), stream(events[0], "[DONE]"), stream(*events, "[DONE]"))

    reply = caller(max_tokens=40).ask()

    assert (reply.text, reply.ending, len(fake.requests)) == ("Hi", ending, 3)


def gemini(text, made, **candidate):
    usage = {"promptTokenCount": 10, "candidatesTokenCount": made}
    return stream({"candidates": [{"content": {"parts": [{"text": text}]}, **candidate}], "usageMetadata": usage})


def test_a_reply_that_gemini_pauses_is_continued_as_google_s_library_continues_it(fake, caller):
    from google import genai

    halves = [
        gemini("A h", 7, finishReason="CONTINUATION", continuationToken="bmV4dA=="),
        gemini("ut.", 5, finishReason="STOP"),
    ]
    fake.script(*halves, *halves)
    with genai.Client(api_key="k", vertexai=False, http_options={"base_url": fake.origin}) as library:
        chunks = list(library.models.generate_content_stream(model="gemini-3-pro-preview", contents="Build a hut."))

    reply = caller("google").ask()

    theirs = chunks[-1].usage_metadata
    assert (reply.text, reply.ending) == ("".join(chunk.text for chunk in chunks), "complete")
    assert reply.usage == Usage(input=theirs.prompt_token_count, output=theirs.candidates_token_count)
    assert [request.body.get("continuationToken") for request in fake.requests] == [None, "bmV4dA=="] * 2


def test_a_paused_reply_is_not_continued_past_its_token_limit(fake, caller):
    fake.default = gemini("More.", 30, finishReason="CONTINUATION", continuationToken="bmV4dA==")

    assert (caller("google", max_tokens=60).ask().ending, len(fake.requests)) == ("cut_off", 2)


@pytest.mark.parametrize(
    ("words", "gone"),
    [
        ("Unknown parameter: 'stream_options'.", "stream_options"),
        ("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", "max_tokens"),
    ],
)
def test_a_field_of_our_own_that_a_server_refuses_is_put_another_way(fake, caller, words, gone):
    fake.default = lambda request: Fault(400, {"error": words}) if gone in request.body else Answer()
    model = caller(max_tokens=77)

    assert [model.ask().text, model.ask().text] == ["Hello."] * 2
    assert (len(fake.requests), 77 in fake.requests[-1].body.values()) == (3, True)


def test_what_openrouter_charges_above_the_list_price_is_counted(fake, caller):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "cost": 0.5}
    fake.script(Fault(200, {"choices": [{"message": {"content": "Hi"}}], "usage": usage}))

    assert caller("openrouter").ask().cost_usd == 0.5
