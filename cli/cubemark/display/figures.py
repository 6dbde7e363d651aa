"""How figures read, in the terminal and in reports."""

from typing import Protocol

UNKNOWN = "–"


class Bounded(Protocol):
    @property
    def lower(self) -> float | None: ...
    @property
    def upper(self) -> float | None: ...


def share(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:.1%}"


def share_span(figure: Bounded) -> str:
    return UNKNOWN if figure.lower is None else f"{100 * figure.lower:.1f}–{share(figure.upper)}"


def points(difference: float | None) -> str:
    return UNKNOWN if difference is None else f"{100 * difference:+.1f}"


def points_span(figure: Bounded) -> str:
    return UNKNOWN if figure.lower is None else f"{points(figure.lower)} to {points(figure.upper)}"


def score(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:.3f}"


def usd(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def span(least: object, most: object) -> str:
    return str(least) if least == most else f"{least} to {most}"
