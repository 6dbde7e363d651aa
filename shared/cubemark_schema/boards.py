"""A scored sample and a scored leaderboard, in the one shape that every scored track has."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import ConfigDict, Field

from cubemark_schema.base import Provenance, Shape
from cubemark_schema.paging import MAX_LONG_LIMIT, Page, Paging
from cubemark_schema.samples import Outcome
from cubemark_schema.submissions import Submission
from cubemark_schema.tables import Cell, Column, Table

Facets = dict[str, str | int | float]

NO_JUDGE = "none"
"""Asks for the board that no judge has a part in."""


class JudgeName(Shape):
    id: str
    """The hash of the judge's server, settings and instructions."""
    name: str


class ScoredSample(Shape):
    task_id: str
    task_hash: str
    model: str
    provenance: Provenance
    repeat: int
    outcome: Outcome
    cost_usd: float | None
    score: float | None
    """From 0 to 1. A failed sample scores 0. Null while it waits for a judge."""
    measures: dict[str, float | None]
    facets: Facets
    """What its task is like, such as its family or level."""
    cluster: str
    """Samples that are not independent share a cluster."""
    stratum: str
    """Clusters that were drawn in the same way share a stratum."""
    counted: bool
    """Whether it is part of the leaderboard's score."""


class ScoredSamples(Page):
    """In the order of the suite's tasks, then by model."""

    suite: str
    judge: JudgeName | None
    samples: list[ScoredSample]


class MistakesQuery(Paging):
    suite: str
    """A scored suite's name."""
    model: str
    """A model's label, as leaderboards give it."""
    task: str | None = None
    """A task's id. The reply then says where its answer stands among the wrong ones."""
    repeat: int = Field(default=0, ge=0)
    """Which of that task's answers, from 0."""


class Mistake(Shape):
    task_id: str
    repeat: int
    outcome: Outcome
    facets: Facets


class Mistakes(Page):
    """A model's answers that fall short of a full score, in the order of the suite's tasks."""

    suite: str
    model: str
    answered: int
    wrong: int
    unusable: int
    """The wrong answers that could not be read as an answer."""
    mistakes: list[Mistake]
    number: int | None
    """The place of the answer to `task` among the wrong ones, from 1. Null unless it is one of them."""
    previous: Mistake | None
    following: Mistake | None
    """With `previous`, the wrong answers on either side of `task`."""


class SliceScore(Shape):
    """An entrant's score on the tasks that have some facets."""

    facets: Facets
    tasks: int
    score: float
    lower: float | None
    upper: float | None


class ScoredRow(Shape):
    """An entrant, on the tasks that it has answered. Every task weighs the same, however many samples it has."""

    model: str
    provenance: Provenance
    rank: int | None
    """Its place by score. Null where `unranked` says why."""
    score: float | None
    """Null until it has answered a task that counts, and while a sample waits for the board's judge."""
    lower: float | None
    upper: float | None
    """With `lower`, the score's 95% interval. Null if it rests on a single cluster of tasks."""
    samples: int
    repeats: int
    """The fewest samples that an answered task has."""
    coverage: float
    """The share of the suite's tasks on which it has a sample, failed or not."""
    outcomes: dict[Outcome, int]
    """Its samples by outcome. Every outcome is listed."""
    failure_rate: float | None
    cost_per_task_usd: float | None
    """The model's alone, without a judge's. Null if the cost of any sample is unknown."""
    on_frontier: bool
    """No other ranked model is at least as good on both score and cost, and better on one."""
    unranked: str | None
    measures: dict[str, float | None]
    """The mean of each of its track's measures, over the tasks that count."""
    slices: list[SliceScore]

    def badges(self) -> list[str]:
        """A few words each, to stand beside its name."""
        return []

    def more_cells(self) -> dict[str, Cell]:
        """Its figures under its board's `more_columns`."""
        return {}


class BoardPart(Shape):
    """Which of a leaderboard's rows are wanted. By default, all. Their ranks stay the same."""

    model_config = ConfigDict(extra="ignore")

    provenance: Provenance | None = None
    """Only these entrants."""
    model: str | None = None
    """Only this model, by its label."""
    ranked: bool | None = None
    """If true, only the entrants that have a rank."""
    offset: int = Field(default=0, ge=0, le=1_000_000)
    """How many rows to skip."""
    limit: int | None = Field(default=None, ge=1, le=MAX_LONG_LIMIT)
    """The most rows to give."""


class ScoredBoard(Shape):
    suite: str
    track: str
    description: str
    fingerprint: str
    private: bool
    demo: bool
    task_count: int
    score_name: str
    """What the score of this board is."""
    judge: JudgeName | None = None
    """Null if no judge has a part in these scores."""
    judges: list[JudgeName] = Field(default_factory=list)
    """All that have scored this suite's samples. Each has a board of its own."""
    rows: Sequence[ScoredRow]
    """Best first: those that have a score on every task, then the others."""
    entrant_count: int = 0
    """How many rows there are without `offset` and `limit`."""
    submitted: list[Submission] = Field(default_factory=list)
    """Each team's published entries. Those that are only reported are here alone, and are never ranked."""

    csv_columns: ClassVar[str] = "model provenance rank score lower upper samples coverage outcomes suite fingerprint"
    """The fields of a row, or else of the board, that its CSV starts with. Programs rely on their order."""

    def notes(self) -> list[str]:
        """Sentences that say how to read this track's table."""
        return []

    def more_columns(self) -> list[Column]:
        """For figures of a whole row that are not the mean of a measure."""
        return []

    def baseline_rows(self) -> Sequence[ScoredRow]:
        """What simple methods score, to show at the foot of the table. They are not entrants."""
        return []

    def published_table(self) -> Table | None:
        """Another project's results, to show beneath ours."""
        return None
