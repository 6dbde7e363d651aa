"""Google's Gemini API."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from cubemark_models.faults import CallFault, Kind
from cubemark_models.wires.base import (
    PICTURES_FOLLOW,
    SILENCE,
    Draft,
    Event,
    Wire,
    make_usage,
    output_parts,
    parts_of,
    present,
    tools_of,
)
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Picture, Prompt, ToolCall, ToolOutput, Turn

# Gemini 2.5 is given a number of tokens to think in. Later models are given a level.
_BUDGETS = {"none": 0, "minimal": 512, "low": 2_048, "medium": 8_192, "high": 24_576}
_LEVELS = ("minimal", "low", "medium", "high", "xhigh")
_REFUSALS = {"SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "ESCALATION"}
_FAULTS: dict[str, Kind] = {
    "MALFORMED_FUNCTION_CALL": "bad_call",
    "UNEXPECTED_TOOL_CALL": "bad_call",
    "TOO_MANY_TOOL_CALLS": "bad_call",
    "MALFORMED_RESPONSE": "bad_call",
    "MISSING_THOUGHT_SIGNATURE": "setting",
    "PUP_LIMITED_DISABLED": "key",
}
_BEFORE_GEMINI_3 = re.compile(r"gemini-[12]\b|gemma")


class Google(Wire):
    reserved = (
        "systemInstruction",
        "cachedContent",
        "temperature",
        "max_tokens",
        "generationConfig.candidateCount",
        "generationConfig.maxOutputTokens",
        "generationConfig.temperature",
    )

    def route(self, base_path: str) -> str:
        version = "" if base_path.endswith(("/v1", "/v1alpha", "/v1beta")) else "/v1beta"
        resource = self.name if "/" in self.name else f"models/{self.name}"
        return f"{version}/{quote(resource)}:streamGenerateContent?alt=sse"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    def own_body(self, prompt: Prompt) -> JsonObject:
        opening = {"role": "user", "parts": parts_of(prompt, _text, _image)}
        functions = [
            {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}
            for tool in tools_of(prompt)
        ]
        nests = not _BEFORE_GEMINI_3.search(self.name)
        config = {
            "maxOutputTokens": self.spec.max_tokens,
            "temperature": self.spec.temperature,
            "thinkingConfig": self._thinking(),
        }
        return present(
            {
                "systemInstruction": {"parts": [{"text": prompt.system}]} if prompt.system else None,
                "contents": [opening, *(content for turn in prompt.turns or () for content in _contents(turn, nests))],
                "tools": [{"functionDeclarations": functions}] if functions else None,
                "generationConfig": present(config),
            }
        )

    def _thinking(self) -> JsonObject | None:
        effort = self.spec.reasoning_effort
        if effort is None:
            return None
        if "gemini-2." in self.name:
            if effort not in _BUDGETS:
                raise self.unsupported_effort(*_BUDGETS)
            return {"thinkingBudget": _BUDGETS[effort]}
        if effort not in _LEVELS:
            raise self.unsupported_effort(*_LEVELS)
        return {"thinkingLevel": effort.upper()}

    def read(self, event: Event, draft: Draft) -> None:
        draft.served_by = event.get("modelVersion") or draft.served_by
        if usage := event.get("usageMetadata"):
            thoughts = usage.get("thoughtsTokenCount") or 0
            latest = make_usage(
                given=usage.get("promptTokenCount"),
                cached=usage.get("cachedContentTokenCount"),
                reasoning=thoughts,
                output=(usage.get("candidatesTokenCount") or 0) + thoughts,
            )
            draft.usage = latest or draft.usage
        if (event.get("promptFeedback") or {}).get("blockReason"):
            draft.ending = "refused"
        for candidate in event.get("candidates") or []:
            for part in (candidate.get("content") or {}).get("parts") or []:
                _read_part(part, draft)
            _read_ending(candidate, draft)


def _read_ending(candidate: Event, draft: Draft) -> None:
    reason, token = candidate.get("finishReason"), candidate.get("continuationToken")
    if reason in (None, "", "FINISH_REASON_UNSPECIFIED"):
        return
    if reason in _REFUSALS:
        draft.ending = "refused"
    elif reason in ("STOP", "MAX_TOKENS"):
        draft.ending = "complete" if reason == "STOP" else "cut_off"
    elif reason == "CONTINUATION" and token:
        draft.continuation = {"continuationToken": token}
    else:
        words = f"the reply ended with {reason}. {candidate.get('finishMessage') or ''}"
        draft.fault = CallFault(_FAULTS.get(reason, "unclear"), words.rstrip(". "))


def _text(text: str) -> JsonObject:
    return {"text": text}


def _image(picture: Picture) -> JsonObject:
    return {"inlineData": {"mimeType": picture.media_type, "data": picture.base64}}


def _contents(turn: Turn, nests_pictures: bool) -> Iterator[Event]:
    """Parts go back as they came: Gemini refuses a call that has lost its thought signature.

    Since Gemini 3, a tool's pictures belong inside its response. Earlier models take them only in a turn of their own.
    """
    reply = turn.reply
    spoke = reply.echo and reply.ending != "empty"
    yield {"role": "model", "parts": list(reply.echo) if spoke else [_text(reply.text.strip() or SILENCE)]}
    if not reply.tool_calls:
        yield {"role": "user", "parts": output_parts(turn.outputs, _text, _image)}
        return
    responses = [
        _response(call, output, output.pictures if nests_pictures else ())
        for call, output in zip(reply.tool_calls, turn.outputs, strict=True)
    ]
    yield {"role": "user", "parts": responses}
    if not nests_pictures and (pictures := tuple(picture for output in turn.outputs for picture in output.pictures)):
        shown = ToolOutput(text=PICTURES_FOLLOW, pictures=pictures)
        yield {"role": "user", "parts": output_parts([shown], _text, _image)}


def _response(call: ToolCall, output: ToolOutput, pictures: tuple[Picture, ...]) -> JsonObject:
    said = present({"output": output.text, "pictures": [picture.caption for picture in pictures] or None})
    parts = [_image(picture) for picture in pictures] or None
    return {"functionResponse": present({"id": call.id or None, "name": call.name, "response": said, "parts": parts})}


def _read_part(part: Event, draft: Draft) -> None:
    draft.add(part.get("text"), thought=bool(part.get("thought")))
    if call := part.get("functionCall"):
        draft.add_call(len(draft.calls), call.get("id"), call.get("name"), call.get("args") or {})
    if call or part.get("thoughtSignature") or (part.get("text") and not part.get("thought")):
        draft.echo.append(part)
