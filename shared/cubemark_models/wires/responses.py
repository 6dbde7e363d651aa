"""OpenAI's Responses API."""

from collections.abc import Iterator, Sequence

from cubemark_models.faults import fault_of_event
from cubemark_models.model_names import plain_name
from cubemark_models.wires.base import (
    SILENCE,
    Draft,
    Event,
    Wire,
    answered_calls,
    make_usage,
    output_parts,
    present,
    tools_of,
)
from cubemark_models.wires.chat import OPENAI_REASONING_MODEL
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Prompt, ToolOutput, Turn


class Responses(Wire):
    reserved = (
        "instructions",
        "background",
        "conversation",
        "previous_response_id",
        "prompt",
        "temperature",
        "max_tokens",
        "max_output_tokens",
        "reasoning.effort",
    )

    def route(self, base_path: str) -> str:
        return "/responses"

    def own_body(self, prompt: Prompt) -> JsonObject:
        spec = self.spec
        opening = {"role": "user", "content": _content([ToolOutput(text=prompt.user, pictures=prompt.pictures)])}
        later = [item for number, turn in enumerate(prompt.turns or ()) for item in _items(turn, number)]
        tools = [{"type": "function", **tool.model_dump(), "strict": False} for tool in tools_of(prompt)]
        # An Azure deployment may have any name.
        reasons = OPENAI_REASONING_MODEL.match(plain_name(self.name)) or spec.reasoning_effort not in (None, "none")
        keeps_reasoning = prompt.turns is not None and reasons
        return present(
            {
                "model": self.name,
                "instructions": prompt.system,
                "input": [opening, *later],
                "tools": tools or None,
                "include": ["reasoning.encrypted_content"] if keeps_reasoning else None,
                "stream": True,
                # Unless told otherwise, OpenAI keeps the exchange, and a suite may be private.
                "store": None if "store" in spec.extra_body else False,
                "max_output_tokens": spec.max_tokens,
                "temperature": spec.temperature,
                "reasoning": {"effort": spec.reasoning_effort} if spec.reasoning_effort else None,
            }
        )

    def read(self, event: Event, draft: Draft) -> None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                draft.add(event["delta"])
            case "response.completed" | "response.incomplete" | "response.failed":
                _read_response(event["response"], draft)
            case None if "output" in event:
                _read_response(event, draft)


def _content(outputs: Sequence[ToolOutput]) -> object:
    parts = output_parts(
        outputs,
        lambda text: {"type": "input_text", "text": text},
        lambda picture: {"type": "input_image", "image_url": picture.url, "detail": "auto"},
    )
    return parts if len(parts) > 1 else parts[0]["text"]


def _items(turn: Turn, number: int) -> Iterator[Event]:
    reply = turn.reply
    if reply.echo and reply.ending == "complete":
        # Nothing is stored at OpenAI, so reasoning can go back only with its encrypted content.
        yield from (item for item in reply.echo if item.get("type") != "reasoning" or item.get("encrypted_content"))
    else:
        yield {"role": "assistant", "content": reply.text.strip() or SILENCE}
    for call, output in answered_calls(turn, number):
        yield {"type": "function_call_output", "call_id": call.id, "output": _content([output])}
    if not reply.tool_calls:
        yield {"role": "user", "content": _content(turn.outputs)}


def _read_response(response: Event, draft: Draft) -> None:
    draft.closed = True
    draft.served_by = response.get("model")
    if usage := response.get("usage"):
        cache = usage.get("input_tokens_details") or {}
        draft.usage = make_usage(
            given=usage.get("input_tokens"),
            cached=cache.get("cached_tokens"),
            written=cache.get("cache_write_tokens"),
            reasoning=(usage.get("output_tokens_details") or {}).get("reasoning_tokens"),
            output=usage.get("output_tokens"),
        )
    if response.get("status") not in ("completed", "incomplete"):
        draft.fault = fault_of_event(response.get("error") or "the response failed")
        return
    if response.get("output"):
        # The last event repeats all that the deltas held.
        draft.text, draft.characters = [], 0
    for index, item in enumerate(response.get("output") or []):
        draft.echo.append(present(item))
        if item.get("type") == "function_call":
            draft.add_call(index, item.get("call_id"), item.get("name"), item.get("arguments"))
        for part in item.get("summary") or []:
            draft.add(part.get("text"), thought=True)
        for part in item.get("content") or []:
            draft.add(part.get("text") or part.get("refusal"), thought=item.get("type") == "reasoning")
            draft.refused |= part.get("type") == "refusal"
    draft.refused |= (response.get("incomplete_details") or {}).get("reason") == "content_filter"
    draft.ending = "complete" if response["status"] == "completed" else "cut_off"
