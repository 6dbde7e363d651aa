"""Chat Completions, as OpenAI-compatible servers and OpenRouter speak it."""

import json
import re

from cubemark_models.wires.base import Draft, Ending, Event, Wire, counted, parts_of, present
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Prompt, Usage

_ENDINGS: dict[str, Ending] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "max_tokens": "cut_off",
    "content_filter": "refused",
    "refusal": "refused",
}
_GAVE_UP = {"error", "abort", "insufficient_system_resource"}
_OPENAI_REASONING_MODEL = re.compile(r"(openai/)?(o\d|gpt-([5-9]|\d\d(?!-turbo)))")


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
        parts = parts_of(
            prompt,
            lambda text: {"type": "text", "text": text},
            lambda picture: {"type": "image_url", "image_url": {"url": picture.url}},
        )
        messages = [*system, {"role": "user", "content": parts if prompt.pictures else prompt.user}]
        # A server that refuses stream_options can be given its own, or null, in extra_body.
        options = None if "stream_options" in self.spec.extra_body else {"include_usage": True}
        body = {"model": self.name, "messages": messages, "stream": True, "stream_options": options}
        if tool := prompt.answer_tool:
            body["tools"] = [{"type": "function", "function": tool.model_dump()}]
            body["tool_choice"] = {"type": "function", "function": {"name": tool.name}}
        return present(body | self.settings())

    def settings(self) -> JsonObject:
        # OpenAI's reasoning models refuse max_tokens, while some other servers ignore max_completion_tokens.
        at_openai = self.host.endswith((".openai.com", ".openai.azure.com")) or _OPENAI_REASONING_MODEL.match(self.name)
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


def _read_message(message: Event, draft: Draft) -> None:
    draft.add(message.get("reasoning_content") or message.get("reasoning"), thought=True)
    content = message.get("content")
    if isinstance(content, list):
        for part in content:
            draft.add(part.get("text"))
    else:
        draft.add(content)
    for position, call in enumerate(message.get("tool_calls") or []):
        function = call.get("function") or {}
        arguments = function.get("arguments")
        arguments = json.dumps(arguments) if isinstance(arguments, dict) else arguments
        draft.add_call(call.get("index") or position, function.get("name"), arguments)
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
