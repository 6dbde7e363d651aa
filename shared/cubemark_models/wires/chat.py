"""Chat Completions, as OpenAI-compatible servers and OpenRouter speak it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from cubemark_models.faults import fault_of_event
from cubemark_models.model_names import is_claude
from cubemark_models.wires.base import (
    CACHE_WORKAROUNDS,
    PICTURES_FOLLOW,
    SILENCE,
    Draft,
    Ending,
    Event,
    Wire,
    answered_calls,
    arguments_of,
    make_usage,
    output_parts,
    present,
    tools_of,
)
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Picture, Prompt, ToolCall, ToolOutput, Turn, Usage

_ENDINGS: dict[str, Ending] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "content_filter": "refused",
    "refusal": "refused",
    "safety": "refused",
    "sensitive": "refused",
}
_GAVE_UP = re.compile(r"error|abort|cancel|time_?out|insufficient|overload|malformed")
_ACKNOWLEDGEMENT = "I have the results."
OPENAI_REASONING_MODEL = re.compile(r"(openai/)?(o\d|gpt-([5-9]|\d\d(?!-turbo)))")


class ChatCompletions(Wire):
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
    workarounds: ClassVar[Mapping[str, str]] = {
        **CACHE_WORKAROUNDS,
        "no_stream_options": "stream_options|include_usage",
        "max_completion_tokens": "use .?max_completion_tokens",
        "unforced_tool": "tool.?choice",
        "reasoning_on_every_turn": "reasoning_content.*(passed back|missing|required)|missing.*reasoning_content",
        "no_reasoning_back": "reasoning(_content)?.*(unsupported|not (permitted|allowed))|extra_forbidden.*reasoning",
        "assistant_after_tool": r"\broles?\b|alternat|order|(user|tool).*(after|follow|preced)|(after|follow).*tool",
    }
    marks_a_block: ClassVar[bool] = True
    """A proxy may drop a cache mark that is not on a block."""

    def route(self, base_path: str) -> str:
        return "/chat/completions"

    def own_body(self, prompt: Prompt) -> JsonObject:
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        messages = [*system, _user([ToolOutput(text=prompt.user, pictures=prompt.pictures)])]
        for number, turn in enumerate(prompt.turns or ()):
            messages += self._messages(turn, number, prompt)
        body: Event = {"model": self.name, "messages": messages, "stream": True}
        if "stream_options" not in self.spec.extra_body and "no_stream_options" not in self.adopted:
            body["stream_options"] = {"include_usage": True}
        if tools := tools_of(prompt):
            body["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in tools]
        if prompt.answer_tool and "unforced_tool" not in self.adopted:
            body["tool_choice"] = {"type": "function", "function": {"name": prompt.answer_tool.name}}
        if prompt.turns is not None and is_claude(self.name):
            body = self.with_cache_mark(body, on_block=self.marks_a_block)
        return present(body | self.settings())

    def settings(self) -> JsonObject:
        # OpenAI's reasoning models refuse max_tokens, while some other servers ignore max_completion_tokens.
        at_openai = self.host.endswith((".openai.com", ".openai.azure.com")) or OPENAI_REASONING_MODEL.match(self.name)
        renamed = at_openai or "max_completion_tokens" in self.adopted
        return {
            "max_completion_tokens" if renamed else "max_tokens": self.spec.max_tokens,
            "temperature": self.spec.temperature,
            "reasoning_effort": self.spec.reasoning_effort,
        }

    def read(self, event: Event, draft: Draft) -> None:
        draft.served_by = event.get("model") or draft.served_by
        draft.fingerprint = event.get("system_fingerprint") or draft.fingerprint
        if usage := event.get("usage") or (event.get("x_groq") or {}).get("usage"):
            draft.usage = _usage(usage) or draft.usage
        for choice in event.get("choices") or []:
            _read_message(choice.get("delta") or choice.get("message") or {}, draft)
            reason = (choice.get("finish_reason") or "").lower()
            if choice.get("error") or _GAVE_UP.search(reason):
                cause = choice.get("native_finish_reason") or reason
                draft.fault = fault_of_event(choice.get("error") or f"the server gave up ({cause})")
            elif reason or ("message" in choice and "delta" not in choice):
                draft.ending = _ENDINGS.get(reason, "complete")

    def _messages(self, turn: Turn, number: int, prompt: Prompt) -> Iterator[Event]:
        reply, calls = turn.reply, list(answered_calls(turn, number))
        echo: Event = reply.echo[0] if reply.echo else {}
        blank = {"reasoning_content": ""} if self._wants_all_reasoning(prompt) else {}
        text = reply.text if calls or reply.text.strip() else SILENCE
        message: Event = {"role": "assistant", "content": text, **blank}
        if details := echo.get("reasoning_details"):
            message["reasoning_details"] = details
        elif (calls or blank) and "reasoning_field" in echo and "no_reasoning_back" not in self.adopted:
            message[echo["reasoning_field"]] = reply.reasoning
        if not calls:
            yield from (message, _user(turn.outputs))
            return
        yield message | {"tool_calls": [_call(call, echo, place) for place, (call, _) in enumerate(calls)]}
        yield from ({"role": "tool", "tool_call_id": call.id, "content": output.text} for call, output in calls)
        # A tool's message cannot hold a picture.
        if pictures := tuple(picture for output in turn.outputs for picture in output.pictures):
            if "assistant_after_tool" in self.adopted:
                yield {"role": "assistant", "content": _ACKNOWLEDGEMENT, **blank}
            yield _user([ToolOutput(text=PICTURES_FOLLOW, pictures=pictures)])

    def _wants_all_reasoning(self, prompt: Prompt) -> bool:
        """In thinking mode, DeepSeek refuses any assistant's turn that lacks the field, even if it would be empty."""
        fields = (echo.get("reasoning_field") for turn in prompt.turns or () for echo in turn.reply.echo)
        thinks = "deepseek" in f"{self.host} {self.name}".lower() and "reasoning_content" in fields
        return (thinks or "reasoning_on_every_turn" in self.adopted) and "no_reasoning_back" not in self.adopted


class OpenRouter(ChatCompletions):
    marks_a_block = False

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

    def read(self, event: Event, draft: Draft) -> None:
        super().read(event, draft)
        if isinstance(cost := (event.get("usage") or {}).get("cost"), int | float) and 0 <= cost < 1e6:
            draft.charged_usd = cost


def _image(picture: Picture) -> JsonObject:
    return {"type": "image_url", "image_url": {"url": picture.url}}


def _user(outputs: Sequence[ToolOutput]) -> Event:
    parts = output_parts(outputs, lambda text: {"type": "text", "text": text}, _image)
    return {"role": "user", "content": parts if len(parts) > 1 else parts[0]["text"]}


def _call(call: ToolCall, echo: Event, place: int) -> JsonObject:
    function = {"name": call.name, "arguments": json.dumps(arguments_of(call), ensure_ascii=False)}
    signature = echo.get("extra_content", {}).get(str(place))
    return present({"id": call.id, "type": "function", "function": function, "extra_content": signature})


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
            # Mistral's reasoning models send their thinking as a part.
            for thought in part.get("thinking") if isinstance(part.get("thinking"), list) else []:
                draft.add(thought.get("text"), thought=True)
    else:
        draft.add(content)
    for position, call in enumerate(message.get("tool_calls") or []):
        function = call.get("function") or {}
        index = position if call.get("index") is None else call["index"]
        draft.add_call(index, call.get("id"), function.get("name"), function.get("arguments"))
        # Gemini's compatible server puts its thought signatures here.
        if extra := call.get("extra_content"):
            echo.setdefault("extra_content", {})[str(len(draft.calls) - 1)] = extra
    if refusal := message.get("refusal"):
        draft.add(refusal)
        draft.refused = True


def _usage(usage: Event) -> Usage | None:
    given = usage.get("prompt_tokens") or 0
    cache = usage.get("prompt_tokens_details") or {}
    return make_usage(
        given=given,
        cached=cache.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"),
        written=cache.get("cache_write_tokens") or usage.get("cache_creation_input_tokens"),
        reasoning=(usage.get("completion_tokens_details") or {}).get("reasoning_tokens"),
        # Some servers leave reasoning out of completion_tokens, though it is billed and is in the total.
        output=max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - given),
    )
