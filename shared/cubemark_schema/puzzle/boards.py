"""What the puzzle track adds to a scored leaderboard, and the answers behind it."""

from typing import Literal

from cubemark_schema.base import Provenance, Shape
from cubemark_schema.boards import ScoredBoard, ScoredRow
from cubemark_schema.paging import Page
from cubemark_schema.puzzle.puzzles import FamilyName, Puzzle
from cubemark_schema.puzzle.results import PuzzleResult
from cubemark_schema.samples import Outcome
from cubemark_schema.tables import Cell, Column


class HalfSolvedLevel(Shape):
    """The level of one family at which a model solves half of the puzzles."""

    level: float
    bound: Literal["below", "above"] | None = None
    """Set if it lies beyond the levels that were tried. `level` is then the lowest or the highest of those."""

    def __str__(self) -> str:
        return f"{self.bound} {self.level:g}" if self.bound else f"{self.level:.1f}"


class PuzzleRow(ScoredRow):
    """Its score is the share of puzzles solved. Its slices by family and level are its curves."""

    half_solved: dict[FamilyName, HalfSolvedLevel]
    """For each family of which it has answered a puzzle that has a level."""

    def more_cells(self) -> dict[str, Cell]:
        return {f"half_solved_{family}": Cell(str(level)) for family, level in self.half_solved.items()}


class PuzzleLeaderboard(ScoredBoard):
    rows: list[PuzzleRow]
    levels: dict[FamilyName, list[int]]
    """The levels that the suite has of each family."""
    baselines: list[PuzzleRow]
    """What an empty answer and a greedy method score. They are left out until the board has an entrant."""

    def baseline_rows(self) -> list[PuzzleRow]:
        return self.baselines

    def more_columns(self) -> list[Column]:
        return [Column(f"half_solved_{family}", f"Half-solved level, {family}", "{}".format) for family in self.levels]

    def notes(self) -> list[str]:
        return [
            "A puzzle is solved only if the answer breaks no part of its rule, and a failed reply is not solved.",
            "Partial credit is the share of pieces placed, of pipes that hold, or of visible faces. It ranks nothing.",
            *["The half-solved level is where a model’s curve by level crosses 50%."] * bool(self.levels),
        ]


class PuzzleTally(Shape):
    task_id: str
    family: FamilyName
    level: int | None
    answers: int
    """How many samples it has from language models. Those of mock models are not counted."""
    solved: int


class PuzzleTallies(Page):
    suite: str
    puzzles: list[PuzzleTally]


class PuzzleAnswer(Shape):
    """A model's answer to one puzzle. Its raw reply is for the operator, among the sample's attempts."""

    model: str
    provenance: Provenance
    repeat: int
    outcome: Outcome
    cost_usd: float | None
    result: PuzzleResult


class PuzzleAnswers(Page):
    suite: str
    task_id: str
    private: bool
    puzzle: Puzzle
    """Without its planted solution."""
    answers: list[PuzzleAnswer]
    """Best first, with those of mock models last."""
