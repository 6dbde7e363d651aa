"""The grid track in runs: its tasks and results, its leaderboard, and models' answers."""

from cubemark_schema import formats
from cubemark_schema.base import JsonObject, Message, Provenance, Shape
from cubemark_schema.boards import ScoredBoard, ScoredRow
from cubemark_schema.grid.scores import AnswerScore, Diagnosis, GridSummary
from cubemark_schema.paging import Page
from cubemark_schema.samples import Outcome
from cubemark_schema.tables import Column, Row, Table


class GridReference(Shape):
    """The part of a grid task that only services see. States are flat and row-major, with their zeros."""

    trajectory: str
    family: str
    workload: int | float | None
    shape: list[int]
    values: list[int]
    initial: list[int]
    events: list[JsonObject]
    final: list[int]


class GridResult(Message):
    """What became of a grid sample. A failed one has a result too, and counts as wrong."""

    score: AnswerScore
    answer: list[int] | None
    """The model's grid, flat and row-major. Null if it gave no valid state."""
    grid_bench_score: AnswerScore | None = None
    """If the reply's text held thinking, its score by Grid-Bench's reader, which reads that too."""


class GridRow(ScoredRow):
    """Its score is exact match, pooled over the board's `pooled_lengths`."""

    forgiving_score: float | None
    """The score once slips of formatting are forgiven. It ranks nothing."""
    summary: GridSummary
    """Grid-Bench's own figures, with its percentile intervals."""

    def badges(self) -> list[str]:
        strict = self.measures.get("grid_bench_score")
        return [] if strict == self.score else [f"{formats.fine_percent(strict)} by Grid-Bench’s reader"]


class PublishedRow(Shape):
    model: str
    score: float
    """Exact match, pooled over histories of 8 to 64 events."""
    by_history_length: dict[int, float]


class PublishedTable(Shape):
    """Another project's results, on its own instances. They are never ranked with those of a board."""

    title: str
    credit: str
    url: str
    rows: list[PublishedRow]


class GridLeaderboard(ScoredBoard):
    rows: list[GridRow]
    history_lengths: list[int]
    pooled_lengths: list[int]
    """Those that the score pools: 8 to 64 events, or all if the suite has none of those."""
    published: PublishedTable

    csv_columns = (
        "model provenance rank score lower upper forgiving_score samples repeats coverage outcomes cost_per_task_usd "
        "on_frontier suite fingerprint"
    )

    def notes(self) -> list[str]:
        return [
            f"T is the number of events, and the score pools T = {', '.join(map(str, self.pooled_lengths))}. "
            "An answer is exact when every cell is right, and a failed reply counts as wrong.",
            "Forgiving is the score once slips of formatting are forgiven. It ranks nothing.",
            *["Thinking is left out before an answer is read. Grid-Bench’s reader reads it too, so some rows differ."]
            * any(row.badges() for row in self.rows),
        ]

    def published_table(self) -> Table:
        published = self.published
        columns = [Column("model", "Model"), Column("score", "Exact match", formats.fine_percent)]
        columns += [Column(str(t), f"T = {t}", formats.fine_percent) for t in published.rows[0].by_history_length]
        rows = [
            Row.of(model=row.model, score=row.score, **{str(t): em for t, em in row.by_history_length.items()})
            for row in published.rows
        ]
        note = (
            "Not measured here, and not ranked with the table above. They come from Grid-Bench’s own instances and "
            "prompts, which Cubemark’s built-in suites do not use. The score pools T = 8 to 64."
        )
        return Table(published.title, columns, rows, [note], source=(published.credit, published.url))


class GridAnswer(Shape):
    """A model's answer to one task. Its raw reply is for the operator, among the sample's attempts."""

    model: str
    provenance: Provenance
    repeat: int
    outcome: Outcome
    score: AnswerScore
    answer: list[int] | None
    """Its grid, flat and row-major. Null if it gave no valid state."""
    diagnosis: Diagnosis | None
    """Null unless the answer is a valid state and wrong."""


class GridAnswers(Page):
    suite: str
    task_id: str
    trajectory: str
    history_length: int
    answers: list[GridAnswer]
    """By model, then repeat."""
    total: int = 0
    """How many there are on all pages."""


class GridTaskResult(Shape):
    task_id: str
    trajectory: str
    family: str
    dimension: int
    history_length: int
    provenance: Provenance
    repeat: int
    outcome: Outcome
    em: bool
    wrong_cells: int | None


class GridTaskResults(Page):
    """One model on a suite, task by task."""

    suite: str
    model: str
    results: list[GridTaskResult]
