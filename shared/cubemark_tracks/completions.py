"""A model's reply in the forms that trainers and harnesses pass it: text, a chat message, or a list of messages."""

from collections.abc import Mapping, Sequence
from typing import Any

from cubemark_schema.errors import BadInput

Completion = str | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None


def reply_text(completion: Completion) -> str:
    """The text of the last assistant message. Thinking that stands apart from the text is left out."""
    if completion is None or isinstance(completion, str):
        return completion or ""
    messages = [completion] if isinstance(completion, Mapping) else completion
    if not isinstance(messages, Sequence) or not all(isinstance(message, Mapping) for message in messages):
        raise BadInput(f"A reply is text or a list of chat messages, not {type(completion).__name__}.")
    said = [message.get("content") for message in messages if message.get("role", "assistant") == "assistant"]
    content = said[-1] if said else None
    if isinstance(content, list):
        return "".join(part if isinstance(part, str) else part.get("text") or "" for part in content if _is_text(part))
    return content if isinstance(content, str) else ""


def _is_text(part: object) -> bool:
    return isinstance(part, str) or (isinstance(part, Mapping) and part.get("type", "text") in ("text", "output_text"))
