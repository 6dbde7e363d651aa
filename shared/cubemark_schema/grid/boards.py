"""The grid track in runs: its tasks and results, its leaderboard, and models' answers."""

from pydantic import Field

from cubemark_schema.base import JsonObject, Provenance, Shape
from cubemark_schema.grid.scores import AnswerScore, Diagnosis, GridSummary
from cubemark_schema.paging import Page
from cubemark_schema.samples import Outcome
from cubemark_schema.submissions import Submission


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


class GridResult(Shape):
    """What became of a grid sample. A failed one has a result too, and counts as wrong."""

    score: AnswerScore
    answer: list[int] | None
    """The model's grid, flat and row-major. Null if it gave no valid state."""


class GridRow(Shape):
    """An entrant, on the tasks that it has answered."""

    model: str
    provenance: Provenance
    rank: int | None
    """Its place by score. Null until it has answered every task, and for a demo entrant."""
    score: float | None
    """Exact match, pooled over the board's `pooled_lengths`. Null until it has answered such a task."""
    lower: float | None
    upper: float | None
    """With `lower`, the 95% interval. Null if the trajectories are too few, or all score alike."""
    forgiving_score: float | None
    """The score once slips of formatting are forgiven. It ranks nothing."""
    samples: int
    repeats: int
    """The samples counted for each task: as many as every answered task has."""
    coverage: float
    """The share of the suite's tasks on which it has a sample, failed or not."""
    outcomes: dict[Outcome, int]
    """Its samples by outcome. Every outcome is listed."""
    cost_per_task_usd: float | None
    """Null if the cost of any sample is unknown."""
    on_frontier: bool
    """No other ranked model is at least as good on both score and cost, and better on one."""
    summary: GridSummary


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


class GridLeaderboard(Shape):
    suite: str
    description: str
    fingerprint: str
    private: bool
    task_count: int
    history_lengths: list[int]
    pooled_lengths: list[int]
    """Those that the score pools: 8 to 64 events, or all if the suite has none of those."""
    rows: list[GridRow]
    """Best first: those that have answered every task, then the others."""
    published: PublishedTable
    submitted: list[Submission] = Field(default_factory=list)
    """Each team's published entries. Those that are only reported are here alone, and are never ranked."""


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
