"""Chat Completions, as OpenAI-compatible servers and OpenRouter speak it."""

import json
import re
from collections.abc import Iterator, Sequence

from cubemark_models.wires.base import (
    PICTURES_FOLLOW,
    SILENCE,
    Draft,
    Ending,
    Event,
    Wire,
    answered_calls,
    arguments_of,
    counted,
    output_parts,
    present,
)
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Picture, Prompt, ToolOutput, Turn, Usage

_ENDINGS: dict[str, Ending] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "max_tokens": "cut_off",
    "content_filter": "refused",
    "refusal": "refused",
}
_GAVE_UP = {"error", "abort", "insufficient_system_resource"}
OPENAI_REASONING_MODEL = re.compile(r"(openai/)?(o\d|gpt-([5-9]|\d\d(?!-turbo)))")


class ChatCompletions(Wire):
    takes_answer_tool = True
    reserved = (
        "messages",
        "n",
        "best_of",
        "models",
        "temperature",
        "max_tokens",
        "max_completion_tokens",
        "reasoning_effort",
    )

    def route(self, base_path: str) -> str:
        return "/chat/completions"

    def own_body(self, prompt: Prompt) -> JsonObject:
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        messages = [*system, _user([ToolOutput(text=prompt.user, pictures=prompt.pictures)])]
        messages += [message for number, turn in enumerate(prompt.turns or ()) for message in _messages(turn, number)]
        # A server that refuses stream_options can be given its own, or null, in extra_body.
        options = None if "stream_options" in self.spec.extra_body else {"include_usage": True}
        body = {"model": self.name, "messages": messages, "stream": True, "stream_options": options}
        if prompt.tools:
            body["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in prompt.tools]
        if tool := prompt.answer_tool:
            body["tools"] = [{"type": "function", "function": tool.model_dump()}]
            body["tool_choice"] = {"type": "function", "function": {"name": tool.name}}
        return present(body | self.settings())

    def settings(self) -> JsonObject:
        # OpenAI's reasoning models refuse max_tokens, while some other servers ignore max_completion_tokens.
        at_openai = self.host.endswith((".openai.com", ".openai.azure.com")) or OPENAI_REASONING_MODEL.match(self.name)
        return {
            "max_completion_tokens" if at_openai else "max_tokens": self.spec.max_tokens,
            "temperature": self.spec.temperature,
            "reasoning_effort": self.spec.reasoning_effort,
        }

    def read(self, event: Event, draft: Draft) -> None:
        draft.served_by = event.get("model") or draft.served_by
        if usage := event.get("usage"):
            draft.usage = _usage(usage) or draft.usage
        for choice in event.get("choices") or []:
            message = choice.get("delta") or choice.get("message") or {}
            _read_message(message, draft)
            reason = choice.get("finish_reason")
            if reason in _GAVE_UP or choice.get("error"):
                draft.error = choice.get("error") or f"the server gave up ({reason})"
            elif reason or ("message" in choice and "delta" not in choice):
                draft.ending = _ENDINGS.get(reason, "complete")


class OpenRouter(ChatCompletions):
    def settings(self) -> JsonObject:
        spec = self.spec
        settings = present(
            {
                "max_tokens": spec.max_tokens,
                "temperature": spec.temperature,
                "reasoning": {"effort": spec.reasoning_effort} if spec.reasoning_effort else None,
            }
        )
        if settings:
            # Otherwise OpenRouter may pick a host that lacks a setting, and drop the setting in silence.
            settings["provider"] = {"require_parameters": True}
        return settings


def _image(picture: Picture) -> JsonObject:
    return {"type": "image_url", "image_url": {"url": picture.url}}


def _user(outputs: Sequence[ToolOutput]) -> Event:
    parts = output_parts(outputs, lambda text: {"type": "text", "text": text}, _image)
    return {"role": "user", "content": parts if len(parts) > 1 else parts[0]["text"]}


def _messages(turn: Turn, number: int) -> Iterator[Event]:
    reply, calls = turn.reply, list(answered_calls(turn, number))
    echo: Event = reply.echo[0] if reply.echo else {}
    message: Event = {"role": "assistant", "content": reply.text if calls or reply.text.strip() else SILENCE}
    if details := echo.get("reasoning_details"):
        message["reasoning_details"] = details
    elif calls and "reasoning_field" in echo:
        message[echo["reasoning_field"]] = reply.reasoning
    if not calls:
        yield from (message, _user(turn.outputs))
        return
    message["tool_calls"] = [
        present(
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(arguments_of(call), ensure_ascii=False)},
                "extra_content": echo.get("extra_content", {}).get(str(place)),
            }
        )
        for place, (call, _) in enumerate(calls)
    ]
    yield message
    yield from ({"role": "tool", "tool_call_id": call.id, "content": output.text} for call, output in calls)
    # A tool's message cannot hold a picture.
    if pictures := tuple(picture for output in turn.outputs for picture in output.pictures):
        yield _user([ToolOutput(text=PICTURES_FOLLOW, pictures=pictures)])


def _keep_detail(details: list[Event], piece: Event) -> None:
    """OpenRouter streams a block of reasoning in pieces, with its signature last, and wants it back whole."""
    field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
    last = details[-1] if details else {}
    if field and all(last.get(key) == piece.get(key) for key in ("type", "index")) and not last.get("signature"):
        whole = (last.get(field) or "") + (piece.get(field) or "")
        last.update({key: value for key, value in piece.items() if value}, **{field: whole})
    else:
        details.append(dict(piece))


def _read_message(message: Event, draft: Draft) -> None:
    if not draft.echo:
        draft.echo.append({})
    echo = draft.echo[0]
    for field in ("reasoning", "reasoning_content"):
        if message.get(field):
            echo["reasoning_field"] = field
    for piece in message.get("reasoning_details") or []:
        _keep_detail(echo.setdefault("reasoning_details", []), piece)
    draft.add(message.get("reasoning_content") or message.get("reasoning"), thought=True)
    content = message.get("content")
    if isinstance(content, list):
        for part in content:
            draft.add(part.get("text"))
    else:
        draft.add(content)
    for position, call in enumerate(message.get("tool_calls") or []):
        function = call.get("function") or {}
        draft.add_call(call.get("index") or position, call.get("id"), function.get("name"), function.get("arguments"))
        # Gemini's compatible server puts its thought signatures here.
        if extra := call.get("extra_content"):
            echo.setdefault("extra_content", {})[str(len(draft.calls) - 1)] = extra
    if refusal := message.get("refusal"):
        draft.add(refusal)
        draft.refused = True


def _usage(usage: Event) -> Usage | None:
    given = usage.get("prompt_tokens") or 0
    cache = usage.get("prompt_tokens_details") or {}
    return counted(
        given=given,
        cached=cache.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"),
        written=cache.get("cache_write_tokens"),
        reasoning=(usage.get("completion_tokens_details") or {}).get("reasoning_tokens"),
        # Some servers leave reasoning out of completion_tokens, though it is billed and is in the total.
        output=max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - given),
    )
