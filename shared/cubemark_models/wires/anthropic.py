"""Anthropic's Messages API."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

from cubemark_models.model_names import is_claude, output_limit, plain_name
from cubemark_models.wires.base import (
    CACHE_WORKAROUNDS,
    SILENCE,
    Draft,
    Ending,
    Event,
    Wire,
    answered_calls,
    arguments_of,
    make_usage,
    output_parts,
    parts_of,
    present,
    tools_of,
)
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Picture, Prompt, Turn, Usage

DEFAULT_TOKEN_LIMIT = 64_000
"""This format requires a limit. A model whose own limit is unknown is given this one."""

# Models up to 4.5 are given a number of tokens to think in. Later ones are given an effort.
_THINKS_ON_A_BUDGET = re.compile(r"claude-(3-|(haiku|sonnet|opus)-4(-[015])?([-@]\d{8}.*)?$)")
_BUDGETS = {"minimal": 1_024, "low": 2_048, "medium": 8_192, "high": 24_576}
_EFFORTS = ("low", "medium", "high", "xhigh", "max")
_ENDINGS: dict[str, Ending] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "pause_turn": "cut_off",
    "refusal": "refused",
}


class Anthropic(Wire):
    reserved = ("system", "temperature", "output_config.effort")
    workarounds: ClassVar[Mapping[str, str]] = CACHE_WORKAROUNDS

    def route(self, base_path: str) -> str:
        return "/messages" if base_path.endswith("/v1") else "/v1/messages"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    @property
    def token_limit(self) -> int:
        return self.spec.max_tokens or (is_claude(self.name) and output_limit(self.name)) or DEFAULT_TOKEN_LIMIT

    def own_body(self, prompt: Prompt) -> JsonObject:
        temperature = self.spec.temperature
        if temperature is not None and temperature > 1:
            raise BadInput(f"{self.spec.model} takes a temperature from 0 to 1. Lower it, or leave it out.")
        if temperature not in (None, 1) and self.spec.reasoning_effort not in (None, "none"):
            raise BadInput(f"{self.spec.model} takes no temperature while it reasons. Leave out one of the two.")
        opening = {"role": "user", "content": parts_of(prompt, _text, _image) if prompt.pictures else prompt.user}
        later = [message for number, turn in enumerate(prompt.turns or ()) for message in _messages(turn, number)]
        tools = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in tools_of(prompt)
        ]
        body = present(
            {
                "model": self.name,
                "system": prompt.system,
                "messages": [opening, *later],
                "tools": tools or None,
                "stream": True,
                "max_tokens": self.token_limit,
                "temperature": temperature,
                **self._thinking(),
            }
        )
        return body if prompt.turns is None else self.with_cache_mark(body, on_block=False)

    def _thinking(self) -> JsonObject:
        effort = self.spec.reasoning_effort
        if effort is None:
            return {}
        if effort == "none":
            return {"thinking": {"type": "disabled"}}
        if not _THINKS_ON_A_BUDGET.match(plain_name(self.name)):
            if effort not in _EFFORTS:
                raise self.unsupported_effort("none", *_EFFORTS)
            return {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}
        if effort not in _BUDGETS:
            raise self.unsupported_effort("none", *_BUDGETS)
        if _BUDGETS[effort] >= self.token_limit:
            raise BadInput(
                f"{self.spec.model} thinks for up to {_BUDGETS[effort]:,} tokens at effort '{effort}', which leaves "
                f"no room under a limit of {self.token_limit:,}. Raise the token limit or lower the effort."
            )
        return {"thinking": {"type": "enabled", "budget_tokens": _BUDGETS[effort]}}

    def read(self, event: Event, draft: Draft) -> None:
        match event.get("type"):
            case "content_block_delta":
                _read_delta(event["delta"], draft)
            case "content_block_start":
                _read_block(event["content_block"], draft)
            case "message_start":
                _read_message(event["message"], draft)
            case "message_delta":
                _read_message(event["delta"] | {"usage": event.get("usage")}, draft)
            case "message_stop":
                draft.closed = True
            case "message":
                _read_message(event, draft)


def _text(text: str) -> JsonObject:
    return {"type": "text", "text": text}


def _image(picture: Picture) -> JsonObject:
    return {"type": "image", "source": {"type": "base64", "media_type": picture.media_type, "data": picture.base64}}


def _messages(turn: Turn, number: int) -> Iterator[Event]:
    """Thinking goes back unchanged, signed, and in its place among the other blocks."""
    calls = list(answered_calls(turn, number))
    uses = iter([{"type": "tool_use", "id": c.id, "name": c.name, "input": arguments_of(c)} for c, _ in calls])
    blocks: list[Event] = []
    for block in turn.reply.echo or [_text(turn.reply.text)]:
        if block.get("type") == "tool_use":
            blocks.append(next(uses))
        elif str(block.get("text", "")).strip() or block.get("signature") or block.get("data"):
            blocks.append(block)
    if not calls and not turn.reply.text.strip():
        blocks.append(_text(SILENCE))
    results = [
        {"type": "tool_result", "tool_use_id": call.id, "content": output_parts([output], _text, _image)}
        for call, output in calls
    ]
    yield {"role": "assistant", "content": [*blocks, *uses]}
    yield {"role": "user", "content": results or output_parts(turn.outputs, _text, _image)}


def _read_block(block: Event, draft: Draft) -> None:
    draft.add(block.get("text"))
    draft.add(block.get("thinking"), thought=True)
    if block.get("type") == "tool_use":
        draft.echo.append({"type": "tool_use"})
        draft.add_call(len(draft.echo), block.get("id"), block.get("name"), block.get("input") or None)
    else:
        draft.echo.append(present(block))


def _read_delta(delta: Event, draft: Draft) -> None:
    draft.add(delta.get("text"))
    draft.add(delta.get("thinking"), thought=True)
    if "partial_json" in delta:
        draft.add_call(len(draft.echo), None, None, delta["partial_json"])
    for field in ("text", "thinking", "signature"):
        if delta.get(field) and draft.echo:
            # Taken out first, so that the string has one owner and grows in place.
            whole = draft.echo[-1].pop(field, "")
            whole += delta[field]
            draft.echo[-1][field] = whole


def _read_message(message: Event, draft: Draft) -> None:
    draft.served_by = message.get("model") or draft.served_by
    for block in message.get("content") or []:
        _read_block(block, draft)
    if usage := message.get("usage"):
        draft.usage = _usage(present(usage), draft.usage or Usage())
    if reason := message.get("stop_reason"):
        draft.ending = _ENDINGS.get(reason, "complete")


def _usage(usage: Event, before: Usage) -> Usage | None:
    """Each figure is a running total that may be left out, and input_tokens leaves out the cache."""
    cached = usage.get("cache_read_input_tokens", before.cached)
    written = usage.get("cache_creation_input_tokens", before.cache_written)
    fresh = usage.get("input_tokens") or before.input - before.cached - before.cache_written
    return make_usage(
        given=fresh + cached + written,
        cached=cached,
        written=written,
        reasoning=usage.get("output_tokens_details", {}).get("thinking_tokens", before.reasoning),
        output=usage.get("output_tokens", before.output),
    )
