"""Keeping keys out of all that is shown or stored."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote

from pydantic import JsonValue

from cubemark_schema.base import JsonObject

REDACTED = "[redacted]"

_KEY = re.compile(r"\b(sk-|gsk_|hf_|xai-|AIza)(?=[\w-]*\d)[\w-]{20,}")
_KEY_FIELD = re.compile(
    r"(^key|^token|api[_-]?key|(access|api|auth)[_-]?token|secret|password|authorization)$", re.IGNORECASE
)
_NOT_PRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def looks_like_key(text: str) -> bool:
    return _KEY.search(text) is not None


def may_name_a_key(field: str) -> bool:
    return _KEY_FIELD.search(field) is not None


def storable(text: str) -> str:
    """Join surrogate pairs that a stream split, and replace what UTF-8 or PostgreSQL cannot hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "\ufffd")


class Redactor:
    """Removes known secrets from what a server sends back, however it quotes them."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets: list[str] = []
        self.add(secrets)

    def add(self, secrets: Iterable[str]) -> None:
        spellings = {form for secret in secrets for form in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1])}
        spellings |= {form.replace("/", r"\/") for form in spellings}
        self._secrets = sorted(filter(None, spellings.union(self._secrets)), key=len, reverse=True)

    def reply(self, text: str) -> str:
        text = storable(text)
        for secret in self._secrets:
            # Local servers are given stand-ins such as "x" or "anything", which an answer may well use as words.
            if len(secret) >= (16 if secret.isalpha() else 8):
                text = text.replace(secret, REDACTED)
        return text

    def document(self, document: JsonObject) -> JsonObject:
        return {storable(name): self._value(value) for name, value in document.items()}

    def _value(self, value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return self.document(value)
        if isinstance(value, list):
            return [self._value(item) for item in value]
        return self.reply(value) if isinstance(value, str) else value

    def message(self, text: str, longest: int = 400) -> str:
        """One short line that is safe on a terminal."""
        text = self.reply(text)
        for secret in self._secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", REDACTED, text)
        line = _NOT_PRINTABLE.sub(" ", text).strip()
        return line if len(line) <= longest else f"{line[:longest]}…"
