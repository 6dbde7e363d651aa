"""What every family of puzzle provides."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from cubemark_schema.puzzle.puzzles import MAX_SIDE, BasePuzzle, Cell
from cubemark_schema.puzzle.results import FaultKind
from cubemark_tracks.draws import Draws
from cubemark_tracks.puzzle.cells import cell_text

PuzzleT = TypeVar("PuzzleT", bound=BasePuzzle)
Parts = Mapping[str, Collection[Cell]]
"""The cells of each label."""

FIRST_HARD_LEVEL = 3
"""From this level up, the generator rejects a puzzle that a trivial method solves."""


class PuzzleFinding(NamedTuple):
    """A fault, before it is cut to the size that is stored."""

    kind: FaultKind
    message: str
    cells: Collection[Cell] = ()


@dataclass(frozen=True)
class Answer:
    """An answer's cells within the box, under the puzzle's own spelling of each label."""

    parts: dict[str, set[Cell]]
    spoiled: set[str]
    """The labels that leave the box or share a cell. A piece or a pipe among them earns no credit."""
    shared: set[Cell]
    owned: dict[str, set[Cell]]
    """`parts`, with each shared cell under its first label only."""


class SearchTooLong(Exception):
    """A search used up its steps, so the puzzle may or may not have a solution."""


class PuzzleFamily(ABC, Generic[PuzzleT]):
    title: ClassVar[str]
    summary: ClassVar[str]
    """What the model is asked to do, in a sentence."""
    ladder: ClassVar[str]
    """The rule by which each level is harder than the last."""

    @abstractmethod
    def labels(self, puzzle: PuzzleT) -> Collection[str]:
        """The labels that an answer may use."""

    @abstractmethod
    def question(self, puzzle: PuzzleT) -> str:
        """The rule and the puzzle, as a model reads them."""

    @abstractmethod
    def judge(self, puzzle: PuzzleT, answer: Answer) -> tuple[float, list[PuzzleFinding]]:
        """The partial credit, and each way in which the answer breaks this family's rule."""

    @abstractmethod
    def flaws(self, puzzle: PuzzleT) -> Iterator[str]:
        """Reasons why a puzzle can have no solution, as far as they show without a search."""

    @abstractmethod
    def greedy(self, puzzle: PuzzleT) -> Parts:
        """The answer of a method that never undoes a choice."""

    @abstractmethod
    def search(self, puzzle: PuzzleT, steps: int) -> Parts | None:
        """A solution, or None if there is none. Raises `SearchTooLong` after so many steps."""

    @abstractmethod
    def size_at(self, level: int) -> Cell: ...

    @abstractmethod
    def contents_at(self, level: int) -> str:
        """What a level's box holds, such as "8 pieces"."""

    @abstractmethod
    def plant(self, level: int, draws: Draws) -> PuzzleT | None:
        """A puzzle made from its solution, or None if these draws led to none that suits the level."""

    @abstractmethod
    def identity(self, puzzle: PuzzleT) -> object:
        """A JSON value that is the same for puzzles that differ only by labels, turning or mirroring."""

    @property
    def highest_level(self) -> int:
        """The last level whose box is within the limit on size."""
        level = 1
        while max(self.size_at(level + 1)) <= MAX_SIDE:
            level += 1
        return level


def by_label(owners: Mapping[Cell, str]) -> dict[str, list[Cell]]:
    parts: dict[str, list[Cell]] = {}
    for cell in sorted(owners):
        parts.setdefault(owners[cell], []).append(cell)
    return parts


def gaps(empty: Iterable[Cell]) -> list[PuzzleFinding]:
    """The fault of leaving these cells empty, if there are any."""
    cells = sorted(empty)
    if not cells:
        return []
    others = f", and so are {len(cells) - 1:,} more" if len(cells) > 2 else ", and so is one more" * (len(cells) - 1)
    return [PuzzleFinding("gap", f"The cell {cell_text(cells[0])} is left empty{others}.", cells)]
