"""One answer as each provider would put it on the wire: whole, or as content events and closing events."""

import json
from dataclasses import dataclass
from typing import ClassVar

SIGNATURE = "c2lnbmVk"


@dataclass(frozen=True)
class Answer:
    text: str = "Hello."
    reasoning: str = ""
    ending: str = "complete"
    """Or `cut_off` or `refused`."""
    usage: tuple | None = (100, 0, 0, 20)
    """Input, cached, reasoning and output tokens, where cached is a part of input and reasoning a part of output."""
    delay: float = 0
    """Seconds before the first byte."""
    pause: float = 0
    """Seconds before each event."""
    pieces: int = 4
    plain: bool = False
    """Ignore `stream`, and answer with one JSON document."""
    breaks: str | None = None
    """After the text: `drop` the connection, `end` the stream early, or send an `error`."""
    served_by: str | None = None
    """The model's name as it is given back; by default, the one asked for."""
    calls: tuple = ()
    """Tool calls, each a name and its arguments: a dict, or the very text."""

    @property
    def numbered_calls(self):
        """The id, name and text of each."""
        return [
            (f"call_{number}", name, given if isinstance(given, str) else json.dumps(given))
            for number, (name, given) in enumerate(self.calls)
        ]

    def split(self, text):
        size = max(1, -(-len(text) // self.pieces))
        return [text[start : start + size] for start in range(0, len(text), size)]


class ChatCompletions:
    error: ClassVar = {"error": {"message": "The server had an error.", "type": "server_error", "code": None}}
    reasons: ClassVar = {"complete": "stop", "cut_off": "length", "refused": "content_filter"}

    def document(self, answer, body):
        message = {"role": "assistant", "content": answer.text, "reasoning_content": answer.reasoning or None}
        if answer.calls:
            message["tool_calls"] = [
                {"id": call_id, "type": "function", "function": {"name": name, "arguments": text}}
                for call_id, name, text in answer.numbered_calls
            ]
        choice = {"index": 0, "message": message, "finish_reason": self._reason(answer)}
        return self._envelope("chat.completion", body, [choice]) | self._usage(answer)

    def events(self, answer, body):
        def chunk(delta, reason=None):
            choice = {"index": 0, "delta": delta, "finish_reason": reason}
            return self._envelope("chat.completion.chunk", body, [choice])

        content = [chunk({"role": "assistant", "content": ""})]
        content += [chunk({"reasoning_content": piece}) for piece in answer.split(answer.reasoning)]
        content += [chunk({"content": piece}) for piece in answer.split(answer.text)]
        for index, (call_id, name, text) in enumerate(answer.numbered_calls):
            pieces = [{"id": call_id, "type": "function", "function": {"name": name, "arguments": ""}}]
            pieces += [{"function": {"arguments": piece}} for piece in answer.split(text)]
            content += [chunk({"tool_calls": [{"index": index, **piece}]}) for piece in pieces]
        closing = [chunk({}, self._reason(answer))]
        if answer.usage and body.get("stream_options", {}).get("include_usage"):
            closing.append(self._envelope("chat.completion.chunk", body, []) | self._usage(answer))
        return content, [*closing, "[DONE]"]

    def _reason(self, answer):
        return "tool_calls" if answer.calls and answer.ending == "complete" else self.reasons[answer.ending]

    def _envelope(self, kind, body, choices):
        return {"id": "chatcmpl-1", "object": kind, "created": 1, "model": body["model"], "choices": choices}

    def _usage(self, answer):
        if not answer.usage:
            return {}
        given, cached, reasoning, output = answer.usage
        usage = {
            "prompt_tokens": given,
            "completion_tokens": output,
            "total_tokens": given + output,
            "prompt_tokens_details": {"cached_tokens": cached},
            "completion_tokens_details": {"reasoning_tokens": reasoning},
        }
        return {"usage": usage}


class Responses:
    error: ClassVar = {"type": "error", "code": "server_error", "message": "The server had an error.", "param": None}

    def document(self, answer, body):
        part = {"type": "output_text", "text": answer.text, "annotations": []}
        if answer.ending == "refused":
            part = {"type": "refusal", "refusal": answer.text}
        summary = [{"type": "summary_text", "text": answer.reasoning}] if answer.reasoning else []
        response = self._envelope(body, "completed")
        response["output"] = [
            {"type": "reasoning", "id": "rs_1", "summary": summary},
            {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]},
        ]
        if "reasoning.encrypted_content" in body.get("include", []):
            response["output"][0]["encrypted_content"] = SIGNATURE
        response["output"] += [
            {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name, "arguments": text}
            for call_id, name, text in answer.numbered_calls
        ]
        if answer.ending == "cut_off":
            response |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        if answer.usage:
            given, cached, reasoning, output = answer.usage
            response["usage"] = {
                "input_tokens": given,
                "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": 0},
                "output_tokens": output,
                "output_tokens_details": {"reasoning_tokens": reasoning},
                "total_tokens": given + output,
            }
        return response

    def events(self, answer, body):
        thought = {"type": "response.reasoning_summary_text.delta", "item_id": "rs_1", "output_index": 0}
        kind = "refusal" if answer.ending == "refused" else "output_text"
        text = {"type": f"response.{kind}.delta", "item_id": "msg_1", "output_index": 1, "content_index": 0}
        content = [{"type": "response.created", "response": self._envelope(body, "in_progress")}]
        content += [thought | {"summary_index": 0, "delta": piece} for piece in answer.split(answer.reasoning)]
        content += [text | {"delta": piece, "logprobs": []} for piece in answer.split(answer.text)]
        whole = self.document(answer, body)
        closing = [{"type": f"response.{whole['status']}", "response": whole}]
        if kind == "refusal":
            closing.insert(0, text | {"type": "response.refusal.done", "refusal": answer.text})
        for number, event in enumerate(content + closing):
            event["sequence_number"] = number
        return content, closing

    def _envelope(self, body, status):
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "model": body["model"],
            "status": status,
            "error": None,
            "output": [],
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
        }


class Anthropic:
    error: ClassVar = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    reasons: ClassVar = {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}

    def document(self, answer, body):
        thinking = (
            [{"type": "thinking", "thinking": answer.reasoning, "signature": SIGNATURE}] if answer.reasoning else []
        )
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        message["content"] = [*thinking, {"type": "text", "text": answer.text}]
        message["content"] += [
            {"type": "tool_use", "id": call_id, "name": name, "input": given}
            for (call_id, name, _), (_, given) in zip(answer.numbered_calls, answer.calls, strict=True)
        ]
        uses_tools = answer.calls and answer.ending == "complete"
        message["stop_reason"] = "tool_use" if uses_tools else self.reasons[answer.ending]
        given, cached, reasoning, output = answer.usage or (0, 0, 0, 0)
        message["usage"] = {
            "input_tokens": given - cached,
            "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": 0,
            "output_tokens": output,
            "output_tokens_details": {"thinking_tokens": reasoning},
        }
        return message

    def events(self, answer, body):
        whole = self.document(answer, body)
        final = {name: whole["usage"].pop(name) for name in ("output_tokens", "output_tokens_details")}
        usage = whole["usage"] | {"output_tokens": 1 if answer.usage else 0}
        content = [{"type": "message_start", "message": whole | {"content": [], "stop_reason": None, "usage": usage}}]
        for index, block in enumerate(whole["content"]):
            kind = block["type"]
            if kind == "tool_use":
                start, given = block | {"input": {}}, block["input"]
                pieces = answer.split(given if isinstance(given, str) else json.dumps(given))
                deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
            else:
                start = block | {kind: ""}
                deltas = [{"type": f"{kind}_delta", kind: piece} for piece in answer.split(block[kind])]
            if kind == "thinking":
                start["signature"] = ""
                deltas.append({"type": "signature_delta", "signature": SIGNATURE})
            content.append({"type": "content_block_start", "index": index, "content_block": start})
            content += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            content.append({"type": "content_block_stop", "index": index})
        delta = {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": final}
        return content, [delta, {"type": "message_stop"}]


class Google:
    error: ClassVar = {"error": {"code": 503, "message": "The model is overloaded.", "status": "UNAVAILABLE"}}
    reasons: ClassVar = {"complete": "STOP", "cut_off": "MAX_TOKENS", "refused": "SAFETY"}

    def document(self, answer, body):
        thought = [{"text": answer.reasoning, "thought": True}] if answer.reasoning else []
        return self._last(answer, body, [*thought, {"text": answer.text}, *self._calls(answer)])

    def events(self, answer, body):
        content = [self._chunk(body, [{"text": piece, "thought": True}]) for piece in answer.split(answer.reasoning)]
        content += [self._chunk(body, [{"text": piece}]) for piece in answer.split(answer.text)]
        return content, [self._last(answer, body, self._calls(answer) or [{"text": ""}])]

    def _calls(self, answer):
        """Of parallel calls, only the first is signed."""
        parts = [{"functionCall": {"name": name, "args": given}} for name, given in answer.calls]
        return [parts[0] | {"thoughtSignature": SIGNATURE}, *parts[1:]] if parts else []

    def _chunk(self, body, parts, **rest):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **rest}
        return {"candidates": [candidate], "modelVersion": body["model"], "responseId": "r1"}

    def _last(self, answer, body, parts):
        chunk = self._chunk(body, parts, finishReason=self.reasons[answer.ending])
        if answer.usage:
            given, cached, reasoning, output = answer.usage
            chunk["usageMetadata"] = {
                "promptTokenCount": given,
                "cachedContentTokenCount": cached,
                "thoughtsTokenCount": reasoning,
                "candidatesTokenCount": output - reasoning,
                "totalTokenCount": given + output,
            }
        return chunk


def format_at(path):
    endings = {
        "/v1/chat/completions": ChatCompletions,
        ":streamRawPredict": Anthropic,
        "/v1/responses": Responses,
        "/v1/messages": Anthropic,
        ":streamGenerateContent": Google,
    }
    return next((wire() for ending, wire in endings.items() if path.partition("?")[0].endswith(ending)), None)
