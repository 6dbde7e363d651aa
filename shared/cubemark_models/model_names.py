"""What a model's name tells: how much it may write, and whether it is the model that a server says it used."""

import re

_OUTPUT_LIMITS = {
    r"claude-3[-.]5-": 8_192,
    r"claude-3-(haiku|sonnet|opus)": 4_096,
    r"claude-opus-4([-.][01])?(?![-.]\d\b)": 32_000,
    r"claude-(3[-.]7-|(haiku|sonnet|opus)-4([-.][05])?(?![-.]\d\b))": 64_000,
    r"claude-(haiku|sonnet|opus|fable|mythos)-([4-9]|preview)": 128_000,
    r"gpt-4o|gpt-5(\.\d)?-chat": 16_384,
    r"gpt-4\.1": 32_768,
    r"gpt-5-pro": 272_000,
    r"gpt-[56]\b": 128_000,
    r"o[134]\b": 100_000,
    r"gemini-(2\.5|3)\b": 65_536,
    r"deepseek-(v4|flash)": 393_216,
}
"""The first pattern that matches a name gives its limit, reasoning included. genai-prices has no such figure."""

_MAKER = re.compile(r"^(.*/)?((us|eu|apac|au|jp|global)\.)?((anthropic|openai)\.)?")
_DATE = re.compile(r"(?<!\d)20\d\d-?\d\d-?\d\d(?!\d)")
_DECORATION = re.compile(r"-v\d:\d$|\.gguf$|[-:](latest|free|nitro|floor|online|exacto)\b|(?<=-\d)-0$")
_SNAPSHOT = re.compile(r"-(\d\d-\d\d|0\d\d|[012]\d{3})$")


def plain_name(name: str) -> str:
    """Remove the maker and the region that gateways and clouds put in front."""
    return _MAKER.sub("", name.lower())


def is_claude(name: str) -> bool:
    return "claude" in name.lower()


def output_limit(name: str) -> int | None:
    """The most tokens that a model can write in one reply, if that is known."""
    return next((limit for pattern, limit in _OUTPUT_LIMITS.items() if re.match(pattern, plain_name(name))), None)


def is_same_model(asked: str, served: str) -> bool:
    """A name stands for its dated snapshots, however a gateway spells or orders its parts."""
    dates = {date.replace("-", "") for name in (asked, served) for date in _DATE.findall(name)}
    asked, served = (_DECORATION.sub("", _DATE.sub("", plain_name(name))).strip("-@") for name in (asked, served))
    return len(dates) < 2 and _words(asked) in (_words(served), _words(_SNAPSHOT.sub("", served)))


def _words(name: str) -> list[str]:
    return sorted(re.findall(r"\d+(?:[-.]\d\b)?|[a-z]+", re.sub(r"(?<=\d)\.(?=\d)", "-", name)))
