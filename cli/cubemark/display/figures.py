"""How shares, differences and intervals read in a report, and in the table printed beside it."""

from typing import Protocol

NONE = "–"


class Bounded(Protocol):
    @property
    def lower(self) -> float | None: ...
    @property
    def upper(self) -> float | None: ...


def share(value: float | None) -> str:
    return NONE if value is None else f"{value:.1%}"


def share_span(figure: Bounded) -> str:
    return NONE if figure.lower is None else f"{100 * figure.lower:.1f}–{share(figure.upper)}"


def points(difference: float | None) -> str:
    return NONE if difference is None else f"{100 * difference:+.1f}"


def points_span(figure: Bounded) -> str:
    return NONE if figure.lower is None else f"{points(figure.lower)} to {points(figure.upper)}"
