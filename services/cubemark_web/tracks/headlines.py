"""A track's result in few words, for the pages that show the tracks side by side."""

from dataclasses import dataclass, field

from cubemark_schema.base import Provenance

MOST_LEADERS = 3


@dataclass(frozen=True)
class Headline:
    """One model's main figure on one suite, ready to print."""

    suite: str
    model: str
    provenance: Provenance
    rank: str | None
    score: str
    detail: str
    """The interval, or why there is none."""


@dataclass(frozen=True)
class Overview:
    """A track on the home page."""

    suite: str | None = None
    leaders: list[Headline] = field(default_factory=list)
    entrant_count: int = 0
    """Ranked or not."""
    demo: bool = False
    """Whether the example comes with Cubemark."""
    example: str | None = None
    """What its template draws: the id of a build or a scene, or a grid replay as JSON."""
