"""Tool calls, and what each provider needs back in the next request."""

import base64
import json

import pytest

from cubemark_models.prices import price_of
from cubemark_models.providers import route_of
from cubemark_schema.models import ModelSpec, Picture, Price, Prompt, Tool, ToolOutput, Turn
from tests.support.fake_providers import Answer, Fault
from tests.support.wire_formats import SIGNATURE

DATA = base64.b64encode(b"the bytes of a picture").decode()
SCHEMA = {"type": "object", "properties": {"code": {"type": "string"}}}
OPENING = Prompt(user="Build.", tools=(Tool(name="run", description="Runs code.", parameters=SCHEMA),), turns=())
CALLS = Answer("On it.", reasoning="Walls first.", calls=(("run", {"code": "a()"}), ("run", {"code": "b()"})))
OUTPUTS = (
    ToolOutput(text="First done."),
    ToolOutput(text="Second done.", pictures=(Picture(caption="North", media_type="image/png", base64=DATA),)),
)


def ask(caller, *turns):
    return caller.client.ask(OPENING.model_copy(update={"turns": turns}), print, caller.stop)


def second_request(fake, caller, first, outputs=OUTPUTS):
    fake.script(first)
    ask(caller, Turn(reply=ask(caller), outputs=outputs))
    return fake.requests[-1].body


def stream(*deltas):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas] + [{"choices": [{"finish_reason": "stop"}]}]
    return Fault(200, "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks))


@pytest.mark.parametrize("plain", [False, True])
def test_parallel_calls_arrive_whole_and_in_order(fake, caller, wire, plain):
    fake.default = Answer("", calls=CALLS.calls, plain=plain)

    reply = ask(caller(wire))

    assert reply.ending == "complete"
    assert tuple((call.name, json.loads(call.arguments)) for call in reply.tool_calls) == CALLS.calls


def test_each_output_and_picture_follows_the_calls(fake, caller, wire):
    sent = json.dumps(second_request(fake, caller(wire), CALLS))

    places = [sent.index(text) for text in ("Build.", "a()", "b()", "First done.", "Second done.", "North", DATA)]
    assert places == sorted(places)


def test_a_reply_keeps_only_the_last_turn_of_its_request(fake, caller, wire):
    fake.default, model = CALLS, caller(wire)
    early = Turn(reply=ask(model), outputs=(ToolOutput(text="Long ago."),) * 2)

    kept = json.dumps(ask(model, early, Turn(reply=early.reply, outputs=OUTPUTS)).sent)

    assert "Long ago." in json.dumps(fake.requests[-1].body)
    assert ("Second done." in kept, "Long ago." in kept, DATA in kept) == (True, False, False)


def test_an_empty_reply_does_not_go_back_as_an_empty_message(fake, caller, wire):
    body = second_request(fake, caller(wire), Answer(""), (ToolOutput(text="Go on."),))

    assert json.dumps(body).index("(no reply)") < json.dumps(body).index("Go on.")


@pytest.mark.parametrize("wire", ["chat", "anthropic"])
@pytest.mark.parametrize("arguments", ['{"code": "a(', "[1]", '{"code": NaN}'])
def test_malformed_arguments_are_kept_but_not_sent_back(fake, caller, wire, arguments):
    fake.default, model = Answer("", calls=(("run", arguments),)), caller(wire)

    reply = ask(model)
    ask(model, Turn(reply=reply, outputs=OUTPUTS[:1]))

    message = fake.requests[-1].body["messages"][1]
    back = json.loads(message["tool_calls"][0]["function"]["arguments"]) if wire == "chat" else message["content"][0]
    assert reply.tool_calls[0].arguments == arguments
    assert back.get("input", back) == {}


def test_calls_under_one_index_stay_apart_and_keep_their_signature(fake, caller):
    signed = {"extra_content": {"google": {"thought_signature": SIGNATURE}}}
    calls = [{"index": 0, "id": name, "function": {"name": "run", "arguments": "{}"}} for name in "ab"]

    body = second_request(fake, caller(), stream({"tool_calls": [calls[0] | signed]}, {"tool_calls": calls[1:]}))

    first, second = body["messages"][1]["tool_calls"]
    assert (first["id"], first["extra_content"], second["id"]) == ("a", signed["extra_content"], "b")
    assert "extra_content" not in second


def test_calls_with_no_id_are_given_their_own(fake, caller):
    calls = [{"function": {"name": "run", "arguments": {}}}] * 2

    _, assistant, *outputs, _ = second_request(fake, caller(), stream({"tool_calls": calls}))["messages"]

    ids = [call["id"] for call in assistant["tool_calls"]]
    assert ids == [output["tool_call_id"] for output in outputs]
    assert len(set(ids)) == 2


def test_openrouter_gets_its_reasoning_back_whole(fake, caller):
    pieces = [{"text": "Walls "}, {"text": "first."}, {"signature": SIGNATURE}]
    deltas = [{"reasoning_details": [{"type": "reasoning.text", "index": 0, **piece}]} for piece in pieces]

    body = second_request(fake, caller("openrouter"), stream(*deltas, {"content": "Done."}), OUTPUTS[:1])

    whole = {"type": "reasoning.text", "index": 0, "text": "Walls first.", "signature": SIGNATURE}
    assert body["messages"][1]["reasoning_details"] == [whole]


def test_only_a_conversation_asks_anthropic_to_cache():
    wire = route_of(ModelSpec(model="anthropic/claude-sonnet-4-6"), {}).wire

    assert wire.body(OPENING)["cache_control"] == {"type": "ephemeral"}
    assert "cache_control" not in wire.body(Prompt(user="Build."))


def test_the_worst_case_covers_the_turns_so_far(fake, caller):
    fake.default = Answer(calls=CALLS.calls, usage=(900_000, 0, 0, 100_000))
    turn = Turn(reply=ask(caller()), outputs=OUTPUTS)
    pricing = price_of(ModelSpec(model="openai/m", base_url=fake.url, price=Price(input=1, output=0)), {})

    assert 1 < pricing.worst_case(OPENING.model_copy(update={"turns": (turn,)})) < 1.05


def test_openai_s_library_reads_the_turn_that_goes_back_to_chat_completions(fake, caller):
    import openai

    fake.default = CALLS
    with openai.OpenAI(base_url=fake.url, api_key="k", _strict_response_validation=True) as library:
        theirs = library.chat.completions.create(model="m", messages=[]).choices[0].message

    assert second_request(fake, caller(), CALLS)["messages"][1] == theirs.to_dict()


def test_openai_s_library_reads_the_turn_that_goes_back_to_responses(fake, caller):
    import openai

    fake.default = CALLS
    with openai.OpenAI(base_url=fake.url, api_key="k") as library:
        theirs = library.responses.create(model="gpt-5", input="", include=["reasoning.encrypted_content"]).output

    ours = second_request(fake, caller("responses"), CALLS)["input"]

    assert ours[1:-2] == [item.to_dict() for item in theirs]
    assert ours[1]["encrypted_content"] == SIGNATURE
    assert [item["call_id"] for item in ours[-2:]] == [item.call_id for item in theirs[-2:]]


def test_anthropic_s_library_assembles_the_turn_that_goes_back(fake, caller):
    import anthropic

    fake.default = CALLS
    with (
        anthropic.Anthropic(base_url=fake.origin, api_key="k") as library,
        library.messages.stream(model="claude-sonnet-4-6", messages=[], max_tokens=99) as events,
    ):
        theirs = events.get_final_message().content

    _, assistant, results = second_request(fake, caller("anthropic"), CALLS)["messages"]

    assert assistant["content"] == [block.model_dump(exclude_none=True) for block in theirs]
    assert assistant["content"][0]["signature"] == SIGNATURE
    assert [result["tool_use_id"] for result in results["content"]] == [block.id for block in theirs[-2:]]


def test_google_s_library_accepts_the_conversation_that_goes_back(fake, caller):
    from google.genai import types

    body = second_request(fake, caller("google"), CALLS)

    _, model, responses, _ = (types.Content.model_validate_json(json.dumps(each)) for each in body["contents"])
    signatures = [part.thought_signature for part in model.parts if part.function_call]
    assert signatures == [base64.b64decode(SIGNATURE), None]
    assert [part.function_response.name for part in responses.parts] == ["run", "run"]
    assert types.Tool.model_validate(body["tools"][0]).function_declarations[0].parameters_json_schema == SCHEMA
