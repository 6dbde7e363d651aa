"""Telling apart the errors of providers: those that pass, those that need a person, and those about one prompt."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

from cubemark_schema.models import Usage

Kind = Literal[
    "passing",
    "unreachable",
    "dropped",
    "broken_reply",
    "context_overflow",
    "refused",
    "key",
    "credit",
    "not_found",
    "address",
    "setting",
]

_OVERFLOW = re.compile(
    r"context_length_exceeded|maximum context length|exceeds? (the )?(available |model's )?context|exceed_context_size"
    r"|(prompt|input) is too long|input token count.{0,40}exceeds|maximum (model|prompt) length"
    r"|longer than the model's context|context length of only",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"content_filter|content_policy_violation|(bio|cyber)_policy|content filtering policy|was flagged", re.IGNORECASE
)
_NO_CREDIT = re.compile(r"insufficient_quota|billing_(error|hard_limit|not_active)|credit balance", re.IGNORECASE)
_BAD_KEY = re.compile(r"API_KEY_INVALID|invalid_api_key|authentication_error|incorrect api key", re.IGNORECASE)
_NO_MODEL = re.compile(r"model_not_found|not a valid model|(invalid|unknown) model", re.IGNORECASE)
_LACKS_ABILITY = re.compile(
    r"image input is not supported|requires --jinja|that support (image input|tool use)", re.IGNORECASE
)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(\.\d+)?)s"')


@dataclass
class Fault(Exception):
    """A request that brought no reply. Its detail is the server's own text, not yet fit to show."""

    kind: Kind
    detail: str
    retry_after: float = 0
    billed: bool = False
    """The provider may have begun the work, and so may charge for it."""
    usage: Usage | None = None
    """The tokens that it reported before the fault."""


def fault_of_response(status: int, headers: Mapping[str, str], body: str) -> Fault:
    try:
        message = _message(json.loads(body))
    except (ValueError, RecursionError):
        message = body
    return Fault(_kind(status, body), f"HTTP {status}: {message}".rstrip(": "), _retry_after(headers, body))


def fault_of_event(error: object) -> Fault:
    """An error that came after status 200. It may carry a status of its own."""
    text = json.dumps(error)
    code = error.get("code") if isinstance(error, dict) else None
    if isinstance(code, int) and 400 <= code < 500:
        kind = _kind(code, text)
    else:
        kind = _named_kind(text) or ("setting" if "invalid_request_error" in text else "passing")
    return Fault(kind, _message(error))


def _kind(status: int, body: str) -> Kind:
    if _NO_CREDIT.search(body) or status == 402:
        return "credit"
    if status in (408, 429):
        return "passing"
    if _LACKS_ABILITY.search(body):
        # llama.cpp reports this as its own failure, and OpenRouter as a model that does not exist.
        return "setting"
    if status >= 500:
        # Some local servers report a prompt that is too long as their own failure.
        return "context_overflow" if _OVERFLOW.search(body) else "passing"
    if status < 400 or status == 405:
        return "address"
    by_status: dict[int, Kind] = {401: "key", 403: "key", 404: "not_found", 413: "context_overflow"}
    return _named_kind(body) or by_status.get(status, "setting")


def _named_kind(text: str) -> Kind | None:
    patterns: dict[Kind, re.Pattern[str]] = {
        "credit": _NO_CREDIT,
        "key": _BAD_KEY,
        "not_found": _NO_MODEL,
        "context_overflow": _OVERFLOW,
        "refused": _REFUSAL,
    }
    return next((kind for kind, pattern in patterns.items() if pattern.search(text)), None)


def _message(error: object) -> str:
    if isinstance(error, list) and len(error) == 1:
        return _message(error[0])
    if isinstance(error, dict) and (inner := error.get("error") or error.get("message") or error.get("detail")):
        return _message(error["message"] if isinstance(inner, str) and error.get("message") else inner)
    return error if isinstance(error, str) else json.dumps(error)


def _retry_after(headers: Mapping[str, str], body: str) -> float:
    """Seconds to wait, from a header that holds a number or a date, or from Google's error details."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d{1,12}(\.\d+)?", value):
        return float(value)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(value)
        return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    delay = _RETRY_DELAY.search(body)
    return float(delay[1]) if delay else 0
