"""How numbers and names read on a page. Templates use these as filters."""

import math
from collections.abc import Callable
from datetime import UTC, datetime
from json import dumps

UNKNOWN = "unknown"


def usd(amount: float | None) -> str:
    """Cents, or two significant digits where cents would hide the amount."""
    if amount is None:
        return UNKNOWN
    if amount == 0:
        return "$0"
    return f"${amount:,.{max(2, 1 - math.floor(math.log10(amount)))}f}"


def plain_number(value: float) -> str:
    """No exponent and no trailing zeros, for the ticks of an axis."""
    return f"{value:.12f}".rstrip("0").rstrip(".")


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return "–"
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def fine_percent(share: float | None) -> str:
    """To a tenth, for scores that are compared. A half rounds up, as in print."""
    if share is None:
        return "–"
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share + 1e-9, 0.001), 0.999):.1%}"


def number(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def duration(seconds: float) -> str:
    if round(seconds, 1) < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def words(name: str) -> str:
    return name.replace("_", " ")


def json(value: object) -> str:
    """For reading. Jinja's own `tojson` is for scripts, and hides <, > and ' behind escapes."""
    return dumps(value, indent=2, ensure_ascii=False)


FILTERS: dict[str, Callable[..., str]] = {
    show.__name__: show
    for show in (usd, plain_number, percent, fine_percent, number, counted, duration, moment, words, json)
}
