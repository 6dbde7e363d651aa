"""Whose fault is it? The errors below are put as real servers put them, or as one might."""

import json

import pytest

from cubemark_models.errors import ModelUnusable
from cubemark_models.faults import fault_of_event, fault_of_response
from cubemark_models.model_names import is_same_model
from tests.support.fake_providers import Answer, Fault, stream

PRICE = {"input": 1, "output": 1}


def error(message, **fields):
    return {"error": {"message": message, **fields}}


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (413, error("Request too large on tokens per minute (TPM): Limit 6000, Requested 6294"), "rate_limit"),
        (413, error("Request too large.", type="tokens", code="rate_limit_exceeded"), "rate_limit"),
        (400, {"message": "Too many tokens, please wait before trying again."}, "rate_limit"),
        (429, error("Input tokens exceed your quota."), "rate_limit"),
        (429, {"error": "Your team has either used all available credits or reached its spending limit."}, "credit"),
        (403, {"error": "Your team has either used all available credits or reached its spending limit."}, "credit"),
        (400, error("Failed to call a function.", code="tool_use_failed", failed_generation="rate limit"), "bad_call"),
        (500, error("error parsing tool call: raw='the context is too long', err=invalid character"), "bad_call"),
        (500, error("Failed to parse tool call arguments as JSON: unexpected end of input"), "bad_call"),
        (500, error("Failed to parse input at pos 12: <tool_call>"), "bad_call"),
        (500, error("Invalid JSON in the arguments of tool run_code"), "bad_call"),
        (500, error("max_tokens must be at most 4096"), "setting"),
        (400, error("Cannot parse messages[2].tool_calls: expected a list"), "unclear"),
        (400, error('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser'), "setting"),
        (400, error("temperature: Input should be greater than or equal to 0", type="BadRequestError"), "unclear"),
        (400, error("Invalid 'messages[1].tool_calls[0].id': string too long."), "setting"),
        (400, error("messages.1.content.1: image exceeds 5 MB maximum", type="invalid_request_error"), "setting"),
        (500, error("Jinja Exception: Conversation roles must alternate user/assistant"), "setting"),
        (500, error("context deadline exceeded"), "outage"),
        (500, error("CUDA out of memory: the input is too large for this device"), "outage"),
        (403, {"message": "The security token included in the request is expired"}, "key"),
        (400, error("Nope."), "unclear"),
    ],
)
def test_a_server_s_words_count_before_its_status(status, body, kind):
    assert fault_of_response(status, {}, json.dumps(body)).kind == kind
    assert fault_of_event(body | {"status_code": status}).kind == kind


@pytest.mark.parametrize("status", [200, 400, 500])
@pytest.mark.parametrize(
    ("words", "window"),
    [
        ("This model's maximum context length is 4096 tokens. However, your messages resulted in 5000 tokens.", 4096),
        ("request (2407 tokens) exceeds the available context size (2048 tokens), try increasing it", 2048),
        ("prompt is too long: 250000 tokens > 200000 maximum", 200_000),
        ("The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).", 1_048_576),
        ("Please reduce the length of the messages. Current length is 9000 while limit is 8192", 8192),
        ("Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32_768),
        ("The input (5000 tokens) is longer than the model's context length (4,096 tokens).", 4096),
        (
            "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 5000 `inputs` tokens and 99 `max_new_tokens`",
            4096,
        ),
        (
            "maximum context length is 4096 tokens. You requested 5099 (5000 in the messages, 99 in the completion)",
            4096,
        ),
        ("Your prompt has 9000 tokens, but the limit is 8192.", 8192),
        ("The number of tokens to keep is bigger than the context (n_keep: 5000 >= n_ctx: 4096).", 4096),
        ("Range of input length should be [1, 30720]", None),
        ("Input is too long for requested model.", None),
        ("Context size has been exceeded.", None),
        ("Sorry, this conversation doesn't fit.", None),
    ],
)
def test_an_overflow_in_any_wording_is_asked_once_costs_nothing_and_gives_the_window(
    fake, caller, status, words, window
):
    fake.script(Fault(status, error(words)))

    reply = caller(price=PRICE, max_tokens=99).ask()

    assert (reply.ending, reply.context_window, reply.cost_usd, len(fake.requests)) == (
        "context_overflow",
        window,
        0,
        1,
    )
    assert words in reply.detail


@pytest.mark.parametrize(
    ("wire", "response"),
    [
        ("responses", stream({"type": "error", "code": "context_length_exceeded", "message": "Too long."})),
        ("chat", stream({"message": "Context length exceeded."})),
        ("google", Fault(400, [error("The input token count (2000000) exceeds the maximum")])),
        ("openrouter", stream(error("Provider returned error", code=400, metadata={"raw": "prompt is too long"}))),
    ],
)
def test_an_overflow_is_found_however_it_is_wrapped(fake, caller, wire, response):
    fake.script(response)

    assert caller(wire).ask().ending == "context_overflow"


@pytest.mark.parametrize(
    "words",
    [
        "maximum context length is 8192 tokens. You requested 9210 (1210 in the messages, 8000 in the completion).",
        "maximum context length is 4096 tokens. You requested 8000 output tokens and your prompt is not empty.",
        "input length and `max_tokens` exceed context limit: 195000 + 8000 > 200000",
        "max_completion_tokens is too large for this model.",
    ],
)
def test_a_token_limit_that_leaves_no_room_is_the_set_up_s_fault(fake, caller, words):
    fake.default = Fault(400, error(words))

    with pytest.raises(ModelUnusable, match="larger context, or set a lower max_tokens") as caught:
        caller(max_tokens=8000).ask()
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("wire", "response", "text"),
    [
        ("chat", Fault(400, error("Failed to call a function.", code="tool_use_failed", failed_generation="f(")), "f("),
        ("chat", Fault(500, error("error parsing tool call: raw='{\"a\"]', err=invalid character")), '{"a"]'),
        ("google", stream({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}), ""),
    ],
)
def test_a_call_that_the_server_cannot_parse_is_the_model_s_reply_and_is_not_free(fake, caller, wire, response, text):
    fake.script(response)

    reply = caller(wire, price=PRICE).ask()

    assert (reply.text, reply.tool_calls, reply.cost_usd, len(fake.requests)) == (text, (), None, 1)
    assert "call" in reply.detail.lower()


def test_an_ending_that_blames_nobody_stops_and_says_so(fake, caller):
    fake.default = stream({"candidates": [{"content": {"parts": [{"text": "A h"}]}, "finishReason": "OTHER"}]})

    with pytest.raises(ModelUnusable, match=r"OTHER.*unclear whose fault"):
        caller("google").ask()
    assert len(fake.requests) == 1


@pytest.mark.parametrize(
    ("asked", "served", "same"),
    [
        ("gpt-5", "gpt-5-2025-08-07", True),
        ("gpt-4", "gpt-4-0613", True),
        ("claude-opus-4-0", "claude-opus-4-20250514", True),
        ("anthropic/claude-sonnet-4.5", "anthropic/claude-4.5-sonnet-20250929", True),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5-20251001", True),
        ("claude-haiku-4-5@20251001", "claude-haiku-4-5-20251001", True),
        ("models/gemini-2.0-flash", "gemini-2.0-flash-001", True),
        ("mistral-small-latest", "mistral-small-2603", True),
        ("smol", "smol:latest", True),
        ("qwen3-8b", "/weights/Qwen3-8B.gguf", True),
        ("gemini-2.5-pro", "gemini-3.1-pro-preview", False),
        ("gpt-5", "gpt-5-mini-2025-08-07", False),
        ("gpt-5", "gpt-5.1", False),
        ("claude-opus-4-5", "claude-opus-5-4", False),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-08-06", False),
        ("qwen3:8b", "qwen3:4b", False),
        ("step-1000", "step-2000", False),
    ],
)
def test_a_name_stands_for_its_snapshots_and_for_no_other_model(asked, served, same):
    assert is_same_model(asked, served) == same


def test_a_reply_from_another_model_carries_a_warning(fake, caller, wire):
    fake.script(Answer(), Answer(served_by="understudy"))
    model = caller(wire)

    assert model.ask().warnings == ()
    assert "answered with understudy" in model.ask().warnings[0]
