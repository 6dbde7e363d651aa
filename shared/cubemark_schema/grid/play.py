"""Grid worlds to watch and to practise on. A cell is given by its place in row-major order."""

from pydantic import Field

from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.paging import Page

PRACTICE_DIMENSIONS = (2, 3, 4)
PRACTICE_LENGTHS = (1, 2, 4, 8, 16)
PRACTICE_SEEDS = 1_000_000


class ReplayStep(Shape):
    event: JsonObject
    words: str
    """The event as a sentence. It tells nothing of the world."""
    named: list[int]
    """The cells that the event gives by coordinate."""
    changes: list[tuple[int, int]]
    """Each cell that it changes, with the new value."""


class Replay(Shape):
    """A world and all that happens to it."""

    family: str
    rule: str
    """The family's rule for these values, as models are told it."""
    shape: list[int]
    values: list[int]
    initial: list[int]
    """Every cell's value; 0 is empty."""
    steps: list[ReplayStep]


class FamilyCard(Shape):
    family: str
    title: str
    summary: str
    example: Replay


class FamilyCards(Page):
    families: list[FamilyCard]


class ReplayEntry(Shape):
    task_id: str
    family: str
    dimension: int
    trajectory: str
    """Tasks of one trajectory are prefixes of one history."""
    history_length: int


class ReplayIndex(Page):
    suite: str
    entries: list[ReplayEntry]


class PracticeChoice(Shape):
    """The same choice gives the same world."""

    family: str = "metric_paint"
    dimension: int = Field(default=2, ge=min(PRACTICE_DIMENSIONS), le=max(PRACTICE_DIMENSIONS))
    length: int = Field(default=1, ge=1, le=max(PRACTICE_LENGTHS))
    """The number of events."""
    seed: int = Field(default=0, ge=0, lt=PRACTICE_SEEDS)
