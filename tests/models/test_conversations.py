"""Tool calls, and what each provider needs back in the next request."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_models.prices import price_of
from cubemark_models.providers import route_of
from cubemark_models.wires.base import Draft
from cubemark_schema.models import ModelSpec, Picture, Price, Prompt, Tool, ToolOutput, Turn
from tests.models.conftest import MODELS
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


@pytest.mark.parametrize("wire", ["chat", "anthropic", "openrouter"])
def test_claude_is_asked_to_cache_a_conversation_wherever_it_is_served(fake, caller, wire):
    model = caller(wire, model=f"{MODELS[wire].split('/')[0]}/anthropic/claude-sonnet-4.6")

    model.ask()
    body = second_request(fake, model, CALLS)

    marked = body["messages"][-1]["content"][-1] if wire == "chat" else body
    assert marked["cache_control"] == {"type": "ephemeral"}
    assert [json.dumps(request.body).count("cache_control") for request in fake.requests] == [0, 1, 1]


def test_a_host_that_refuses_one_cache_mark_gets_the_older_one_and_then_none(fake, caller):
    fake.script(*[Fault(400, {"message": "cache_control: Extra inputs are not permitted"})] * 2)
    model = caller("anthropic")

    ask(model)
    ask(model)

    first, second, *later = (request.body for request in fake.requests)
    assert ("cache_control" in first, "cache_control" in second["messages"][0]["content"][0]) == (True, True)
    assert (len(later), "cache_control" in json.dumps(later), model.waits) == (2, False, [])


@pytest.mark.parametrize(("name", "refusals"), [("deepseek-v4-pro", 0), ("behind-a-proxy", 1)])
def test_deepseek_gets_reasoning_on_every_turn_of_the_assistant(fake, caller, name, refusals):
    def deepseek(request):
        if all("reasoning_content" in each for each in request.body["messages"] if each["role"] == "assistant"):
            return Answer()
        return Fault(400, {"error": {"message": "The `reasoning_content` in the thinking mode must be passed back."}})

    fake.script(Answer("Hmm.", reasoning="No call yet."), Answer("", calls=CALLS.calls))
    fake.default, model = deepseek, caller(model=f"openai/{name}")

    ask(model, Turn(reply=ask(model), outputs=OUTPUTS[:1]), Turn(reply=ask(model), outputs=OUTPUTS))

    turns = [each for each in fake.requests[-1].body["messages"] if each["role"] == "assistant"]
    assert ([each["reasoning_content"] for each in turns], len(fake.requests)) == (["No call yet.", ""], 3 + refusals)


def test_a_server_that_refuses_its_own_reasoning_is_not_sent_it_again(fake, caller):
    fake.script(CALLS, Fault(400, {"error": {"message": "'messages.1' : property 'reasoning_content' is unsupported"}}))
    model = caller()

    ask(model, Turn(reply=ask(model), outputs=OUTPUTS))

    assert ["Walls first." in json.dumps(request.body) for request in fake.requests] == [False, True, False]


def test_gemini_before_3_gets_a_tool_s_picture_in_a_turn_of_its_own(fake, caller):
    *_, responses, shown = second_request(fake, caller("google", model="google/gemini-2.5-flash"), CALLS)["contents"]

    assert (DATA in json.dumps(responses), DATA in json.dumps(shown)) == (False, True)


@given(st.data())
def test_streamed_calls_stay_apart_however_a_server_numbers_and_splits_them(data):
    call = st.tuples(st.sampled_from(["run", "look"]), st.sampled_from(["{}", '{"a": {"b": "{}"}}', '{"a": "} {"}']))
    calls = data.draw(st.lists(call, min_size=1, max_size=4))
    index, call_id = (data.draw(st.sampled_from(["absent", "same", "own"])) for _ in range(2))
    repeats_name, wire, draft = data.draw(st.booleans()), route_of(ModelSpec(model="openrouter/a/b"), {}).wire, Draft()

    for number, (name, arguments) in enumerate(calls):
        cut = data.draw(st.integers(0, len(arguments)))
        for place, piece in enumerate([arguments[:cut], arguments[cut:]]):
            delta = {
                "index": {"absent": None, "same": 0, "own": number}[index],
                "id": {"absent": "", "same": "call", "own": f"call_{number}"}[call_id] if place == 0 else None,
                "function": {"name": name if place == 0 or repeats_name else None, "arguments": piece},
            }
            wire.read({"choices": [{"delta": {"tool_calls": [delta]}}]}, draft)

    assert [("".join(call.names), "".join(call.arguments)) for call in draft.calls] == calls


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

    _, model, responses = (types.Content.model_validate_json(json.dumps(each)) for each in body["contents"])
    signatures = [part.thought_signature for part in model.parts if part.function_call]
    assert signatures == [base64.b64decode(SIGNATURE), None]
    assert [part.function_response.name for part in responses.parts] == ["run", "run"]
    assert responses.parts[1].function_response.parts[0].inline_data.data == base64.b64decode(DATA)
    assert types.Tool.model_validate(body["tools"][0]).function_declarations[0].parameters_json_schema == SCHEMA
