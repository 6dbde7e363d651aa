"""How numbers read. The terminal, the pages and reports all use these, so one figure never prints two ways."""

import math
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

BLANK = "–"
"""Stands where a figure does not apply, or has not been measured."""
UNKNOWN = "unknown"
"""Stands for a cost or a count that exists but was not reported."""

Format = Callable[[Any], str]

_HALF_UP = 1e-9
"""Added before rounding, so that 6.25 becomes 6.3 as it does in print."""


def percent(share: float | None) -> str:
    """A whole percentage. Only all is 100%, and only none is 0%."""
    if share is None:
        return BLANK
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share + _HALF_UP:.0%}"


def fine_percent(share: float | None) -> str:
    """A percentage to one decimal, for scores that are compared. Only all is 100%, and only none is 0%."""
    if share is None:
        return BLANK
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share + _HALF_UP, 0.001), 0.999):.1%}"


def decimal(value: float | None) -> str:
    """A score from 0 to 1, to three decimals."""
    return BLANK if value is None else f"{value + _HALF_UP:.3f}"


def rating(points: float | None) -> str:
    return BLANK if points is None else f"{points:.0f}"


def number(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.0f}"


def plain_number(value: float | None) -> str:
    """A number with no exponent and no trailing zeros."""
    return BLANK if value is None else f"{value:.12f}".rstrip("0").rstrip(".")


def usd(amount: float | None) -> str:
    """Dollars and cents, or two significant digits where cents would hide the amount."""
    if amount is None:
        return UNKNOWN
    if amount == 0:
        return "$0"
    return f"${amount:,.{max(2, 1 - math.floor(math.log10(amount)))}f}"


def signed(show: Format, difference: float | None) -> str:
    """A difference between two figures that `show` formats."""
    if difference is None:
        return BLANK
    return ("-" if difference < 0 else "+" if difference else "") + show(abs(difference))


def interval(show: Format, lower: float | None, upper: float | None) -> str:
    """Such as `12.5–25.0%`. Empty if there is no interval."""
    return "" if lower is None or upper is None else f"{show(lower).removesuffix('%')}–{show(upper)}"


def span(least: object, most: object) -> str:
    return str(least) if least == most else f"{least} to {most}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def failures(outcomes: Mapping[Any, int]) -> str:
    """Such as `2 invalid, 1 cut off`, from counts of samples by outcome."""
    return ", ".join(f"{count:,} {words(name)}" for name, count in outcomes.items() if count and name != "succeeded")


def duration(seconds: float) -> str:
    if round(seconds, 1) < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def words(name: str) -> str:
    return name.replace("_", " ")
