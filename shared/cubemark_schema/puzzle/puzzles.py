"""The three families of puzzle. A cell is `[x, y, z]`, counted from 0, and y is up."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from cubemark_schema.base import Shape

MAX_SIDE = 32
SUITE_LEVELS = range(1, 9)
"""The levels of the built-in suites. The generator goes on beyond them."""

FamilyName = Literal["pack", "pipes", "copy"]
Label = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,20}$")]
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Cell = tuple[int, int, int]
Box = tuple[Label, int, int, int, int, int, int]
"""A label and two opposite corners. It covers every cell between them, both corners included."""


class BasePuzzle(Shape):
    family: FamilyName
    size: tuple[Side, Side, Side]
    """The box that every cell must lie in."""
    level: int | None = Field(default=None, ge=1, le=1000)
    """Its place on the ladder of difficulty. A puzzle that was written by hand need not have one."""
    solution: list[Box] | None = None
    """One right answer, which is never shown. Any other answer that meets the rule is as good."""


class PackPuzzle(BasePuzzle):
    """Fill the box with pieces, which may be turned and moved but not mirrored."""

    family: Literal["pack"] = "pack"
    pieces: dict[Label, Annotated[list[Cell], Field(min_length=1)]] = Field(min_length=1)


class PipesPuzzle(BasePuzzle):
    """Join each pair of ends with a pipe of face-connected cells."""

    family: Literal["pipes"] = "pipes"
    ends: dict[Label, tuple[Cell, Cell]] = Field(min_length=1)
    rock: list[Cell] = Field(default_factory=list)
    """Cells that no pipe may use."""
    fill: bool = False
    """Whether the pipes must use every cell, each as one path that never touches itself."""


class CopyPuzzle(BasePuzzle):
    """Rebuild what four pictures show."""

    family: Literal["copy"] = "copy"
    boxes: list[Box] = Field(min_length=1)
    """The build. Each label is the name of a colour."""


Puzzle = Annotated[PackPuzzle | PipesPuzzle | CopyPuzzle, Field(discriminator="family")]
