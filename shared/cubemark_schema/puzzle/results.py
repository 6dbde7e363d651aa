"""What the checker finds in an answer to a puzzle."""

from typing import Literal

from pydantic import Field

from cubemark_schema.base import Message, Shape
from cubemark_schema.puzzle.puzzles import Cell

FaultKind = Literal[
    "unreadable",
    "unknown_label",
    "outside",
    "shared",
    "missing",
    "wrong_shape",
    "mirrored",
    "blocked",
    "broken",
    "branched",
    "gap",
    "wrong_colour",
    "extra",
]


class PuzzleFault(Shape):
    """One way in which an answer breaks the rule."""

    kind: FaultKind
    message: str
    """A sentence that names the piece and the cell."""
    cells: list[Cell] = Field(default_factory=list)
    """The cells of the box to mark."""


class PuzzleCheck(Shape):
    solved: bool
    partial: float = Field(ge=0, le=1)
    """The share of pieces rightly placed, the share of pipes that hold, or F1 over the visible faces."""
    faults: list[PuzzleFault]
    """The first few, most basic first. A solved puzzle has none."""

    @property
    def reason(self) -> str | None:
        return self.faults[0].message if self.faults else None


class PuzzleResult(PuzzleCheck, Message):
    """What is stored of a reply."""

    answer: dict[str, list[Cell]] | None
    """The cells of each known label, within the box. A shared cell is under one. Null if no answer could be read."""
