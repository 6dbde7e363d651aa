"""Deciding whose fault it is when a request brings no ordinary reply. The kind of fault decides what happens next.

Servers disagree about statuses, and some report errors inside a 200, so a server's words count before its status.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

from cubemark_schema.models import Usage

Blame = Literal["model", "setup", "passing", "unclear"]
"""Only the model's faults are scored. A passing fault is waited out, and an unclear one stops the run."""

Kind = Literal[
    "refused",
    "bad_call",
    "context_overflow",
    "token_limit",
    "key",
    "credit",
    "not_found",
    "address",
    "certificate",
    "wire",
    "setting",
    "outage",
    "rate_limit",
    "unreachable",
    "dropped",
    "broken_reply",
    "unclear",
]

BLAME: dict[Kind, Blame] = {
    "refused": "model",
    "bad_call": "model",
    "context_overflow": "setup",
    "token_limit": "setup",
    "key": "setup",
    "credit": "setup",
    "not_found": "setup",
    "address": "setup",
    "certificate": "setup",
    "wire": "setup",
    "setting": "setup",
    "outage": "passing",
    "rate_limit": "passing",
    "unreachable": "passing",
    "dropped": "passing",
    "broken_reply": "passing",
    "unclear": "unclear",
}


@dataclass
class CallFault(Exception):
    kind: Kind
    detail: str
    """The server's own words, from which secrets have yet to be removed."""
    retry_after: float = 0
    billed: bool = False
    """Whether the provider may have begun the work, and so may charge for it."""
    usage: Usage | None = None
    """The tokens that the server reported before the fault."""
    generated: str = ""
    """What the model wrote, if the server quoted a tool call that it could not parse."""

    @property
    def blame(self) -> Blame:
        return BLAME[self.kind]


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE | re.DOTALL)


_CALL = r"(tool|function)[ _-]?calls?\b"
_TEXT = r"(?<![a-z])(context|prompt|inputs?|messages?|conversation|sequence|tokens?)(?![a-z])"
_EXCESS = r"(exceed|overflow|too[ _](long|large|big)|(longer|larger|bigger|greater|more) than|not fit|n't fit|over the)"

_ABOUT_THE_REQUEST = _any_of(r"messages?(\[|\.)\d", r"call[ _]?ids?\b", r"tool[-_]call[-_]parser", r"not support")
_TOO_MUCH_TEXT = _any_of(
    rf"{_TEXT}.{{0,80}}{_EXCESS}|{_EXCESS}.{{0,60}}{_TEXT}",
    r"\btokens\b.{0,60}(limit|maximum|at most|only)|(request|payload|text) (is )?too (long|large|big)",
)
"""This catches a context overflow that is worded in an unknown way, unless `_TOO_MUCH_ELSE` also matches."""
_TOO_MUCH_ELSE = _any_of(
    r"deadline|timed? ?out|memory|quota|retries|input should|than one|\b(id|name|images?|pixels)\b"
)
_REFUSES_A_SETTING = _any_of(
    r"(max_\w*tokens|temperature|reasoning_effort)\b.{0,30}(must|should be|not support|out of range)",
    r"unsupported (parameter|value)",
)

# The first that matches decides. A bad call comes first, since its message may quote anything that the model wrote.
_WORDINGS: dict[Kind, re.Pattern[str]] = {
    "bad_call": _any_of(
        r"tool_use_failed|output_parse_failed|failed_generation|failed to parse input at pos|XML syntax error",
        rf"(pars(e|ing)|decod(e|ing)|malformed|unparse?able).{{0,30}}{_CALL}",
        rf"{_CALL}.{{0,40}}(pars(e|ed|ing)\b|validation failed|malformed|(invalid|not valid) JSON)",
        rf"(model|generated|produced).{{0,40}}invalid.{{0,20}}{_CALL}|malformed_function_call",
        r"(invalid|malformed) JSON.{0,40}(tool|function)|(pars(e|ing)|decod(e|ing)).{0,20}(tool|function) arguments",
        r"model produced output that does not match",
    ),
    "credit": _any_of(
        r"insufficient[ _](quota|balance|credits?|funds)|billing_(error|hard_limit|not_active)|credit balance",
        r"(all available|out of|no|any) credits|spending limit|specified API usage limits",
    ),
    "rate_limit": _any_of(
        r"rate[ _-]?limit|per[ _-](sec|second|min|minute|hour|day)\b|\b[TR]P[MD]\b|too many requests|throttl",
        r"wait before trying",
    ),
    "key": _any_of(
        r"API_KEY_INVALID|(invalid|incorrect)[ _]api[ _]key|authentication_error",
        r"token.{0,40}expired|expired ?token",
    ),
    "not_found": _any_of(r"model_not_found|not a valid model|(invalid|unknown) model|DeploymentNotFound"),
    "address": _any_of(r"unexpected endpoint"),
    "wire": _any_of(r"(use|only supported (in|on)) (the )?/?(v1/responses|responses (API|endpoint))"),
    # llama.cpp reports these as failures of its own, and OpenRouter as a model that does not exist.
    "setting": _any_of(
        r"image input is not supported|requires --jinja|that support (image input|tool use)",
        r"unexpected role|roles must alternate|role not supported",
    ),
    "context_overflow": _any_of(
        rf"{_EXCESS}.{{0,40}}context[ _](length|size|window|limit)|context_length_exceeded|prompt is too long",
        r"max(imum)?[ _](context|model|prompt|input|sequence)[ _](length|len|size|window)|context length of only",
        r"too many (input |prompt )?tokens|reduce the length of|context (window|size|length) is (full|too)",
        r"tokens \+ .?max_new_tokens|(inputs?|prompt).? must have less than|tokens?[ _]limit[ _]reached",
        r"range of input length|>= n_ctx|context is full|out of context",
    ),
    "refused": _any_of(r"content_filter|content_policy_violation|(bio|cyber)_policy|content filtering|was flagged"),
}
_NAMES_A_SETTING = _any_of(r"support|param|argument|field|propert|must be|invalid|not (allowed|permitted)|require")
_BY_STATUS: dict[int, Kind] = {
    401: "key",
    402: "credit",
    403: "key",
    404: "not_found",
    405: "address",
    408: "outage",
    413: "context_overflow",
    429: "rate_limit",
}
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(\.\d+)?)s"')
_MOST_CHARACTERS = 4000
"""How much of an error is searched. A server may echo a whole request after its reason."""


def fault_of_response(status: int, headers: Mapping[str, str], body: str) -> CallFault:
    fault = _fault(_parsed(body), status)
    fault.detail = f"HTTP {status}: {fault.detail}".rstrip(": ")
    fault.retry_after = _retry_after(headers, body)
    return fault


def fault_of_event(error: object) -> CallFault:
    """Classify an error that came inside a response of status 200. It may carry a status of its own."""
    codes = [error.get(name) for name in ("code", "status", "status_code")] if isinstance(error, dict) else []
    status = next((int(str(code)) for code in codes if re.fullmatch(r"[45]\d\d", str(code))), None)
    return _fault(error, status or (400 if "invalid_request_error" in json.dumps(error) else 500))


def _fault(error: object, status: int) -> CallFault:
    message = _message(error)[:_MOST_CHARACTERS]
    kind = _kind(status, " | ".join([message, *_values(error, "code", "type", "status", "reason")[:20]]))
    if kind != "bad_call":
        return CallFault(kind, message)
    quoted = [*_values(error, "failed_generation"), *re.findall(r"raw='(.*)', err=", message, re.DOTALL)]
    return CallFault(kind, message, generated=quoted[0] if quoted else "")


def _kind(status: int, words: str) -> Kind:
    named = [kind for kind, wording in _WORDINGS.items() if wording.search(words)]
    if "bad_call" in named and "tool_use_failed" not in words and _ABOUT_THE_REQUEST.search(words.split("raw=")[0]):
        named.remove("bad_call")
    if status in (402, 408, 429):
        return "credit" if "credit" in named else _BY_STATUS[status]
    if named:
        return named[0]
    if status not in (401, 403, 404) and _TOO_MUCH_TEXT.search(words) and not _TOO_MUCH_ELSE.search(words):
        return "context_overflow"
    if status < 400:
        return "address"
    if status >= 500:
        return "setting" if _REFUSES_A_SETTING.search(words) else "outage"
    return _BY_STATUS.get(status, "setting" if _NAMES_A_SETTING.search(words) else "unclear")


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _message(error: object, depth: int = 0) -> str:
    """The sentence in an error, however it is wrapped. OpenRouter puts its host's own error in `metadata.raw`."""
    if depth > 8:
        return ""
    if isinstance(error, str):
        inner = _parsed(error) if error.lstrip().startswith(("{", "[")) else error
        return error if isinstance(inner, str) else _message(inner, depth + 1)
    if isinstance(error, list) and len(error) == 1:
        return _message(error[0], depth + 1)
    if not isinstance(error, dict):
        return json.dumps(error)
    wrapped = error.get("error")
    own = [error.get(name) for name in ("message", "Message", "detail")]
    found = next(filter(None, [*own, wrapped] if isinstance(wrapped, str) else [wrapped, *own]), None)
    message = _message(found, depth + 1) if found else json.dumps(error)
    if isinstance(metadata := error.get("metadata"), dict) and metadata.get("raw"):
        host = f" ({metadata['provider_name']})" if metadata.get("provider_name") else ""
        return f"{message}{host}: {_message(metadata['raw'], depth + 1)}"
    return message


def _values(error: object, *names: str, depth: int = 0) -> list[str]:
    """The texts under these names, wherever they are nested."""
    if depth > 8 or not isinstance(error, dict | list):
        return []
    found = []
    for name, value in error.items() if isinstance(error, dict) else enumerate(error):
        if name in names and isinstance(value, str):
            found.append(value)
        elif name != "input":
            found += _values(
                _parsed(value) if name == "raw" and isinstance(value, str) else value, *names, depth=depth + 1
            )
    return found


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
