"""Ratings and leaderboards."""

from typing import Literal

from pydantic import AwareDatetime, Field

from cubemark_schema.arena.judging import ArenaJudge, JudgeTrust
from cubemark_schema.base import Provenance, Shape
from cubemark_schema.samples import Outcome


class RatingRow(Shape):
    """A model's Bradley-Terry rating. The rating, its interval, ranks and group are null until it has a vote."""

    model: str
    rating: float | None = None
    """1000 is its group's mean, and a lead of 100 means an expected score of 64%."""
    lower: float | None = None
    upper: float | None = None
    """With `lower`, the 95% interval."""
    best_rank: int | None = None
    worst_rank: int | None = None
    """With `best_rank`, the places within its group that the intervals allow."""
    group: int | None = None
    """Models linked by a chain of votes share a group, and the largest is 1. Ratings compare only within a group."""
    votes: int = 0
    wins: int = 0
    losses: int = 0
    ties: int = 0
    both_bad: int = 0
    both_bad_rate: float | None = None
    """The share of its votes that found both builds bad."""


class Ratings(Shape):
    rows: list[RatingRow]
    """Group by group, best first."""
    vote_count: int
    group_count: int


class RatedRow(RatingRow):
    """An entrant. Its samples are those on the suite's present tasks; with none, their rates are null."""

    provenance: Provenance
    samples: int
    coverage: float
    """The share of the suite's tasks on which it has a sample, failed or not."""
    failure_rate: float | None
    outcomes: dict[Outcome, int]
    """Its samples by outcome. Every outcome is listed."""
    first_attempt_pass_rate: float | None
    forfeit_rating: float | None
    """A second rating, in which each prompt counts once and a failed sample loses. Null until it has a vote."""
    forfeit_lower: float | None
    forfeit_upper: float | None
    cost_per_task_usd: float | None
    """The mean cost of a sample, with repairs and failures. Null if the cost of any is unknown."""
    on_frontier: bool
    """No other model of its group is at least as good on both rating and cost, and better on one."""
    retired: bool = False
    """It is in no more matchups. Its votes still count."""
    at_equal_size: RatingRow | None = None
    """Its rating and ranks if every two builds had had as many blocks as each other. Null until it has a vote."""


class Interval(Shape):
    """Rating points, with their 95% interval."""

    rating: float
    lower: float
    upper: float


class PromptRow(Shape):
    """How well a prompt tells models apart."""

    task_id: str
    prompt: str
    votes: int
    tie_rate: float
    both_bad_rate: float
    spread: float
    """How far models' scores on it typically are from an even 0.5, beyond what chance explains."""
    verdict: Literal["separates", "flat", "undecided"]


class RatedLeaderboard(Shape):
    suite: str
    description: str
    fingerprint: str
    demo: bool
    task_count: int
    rows: list[RatedRow]
    """Group by group, best first, and then the entrants that have no vote."""
    vote_count: int
    """The votes stored, before any weighting or exclusion. Fresh within 10 seconds."""
    group_count: int
    fitted_at: AwareDatetime | None = None
    """When the ratings were worked out."""
    pending_votes: int = 0
    """Of `vote_count`, those cast since then."""
    up_to_date: bool = True
    """False while a large board awaits a refit for new votes, samples or rulings."""
    repeat_votes: int = 0
    """Of `vote_count`, those on a pair that the voter had voted on before. They were not blind, and have no weight."""
    excluded_votes: int = 0
    """Of `vote_count`, those by voters and addresses that the operator has excluded."""
    imported_votes: int = 0
    """Of `vote_count`, those that came from an archive and were not cast here."""
    points_per_doubling: Interval | None = None
    """What a build gains by having twice the blocks of its rival."""
    prompts: list[PromptRow] = Field(default_factory=list)
    """The present prompts that have votes, least separating first. Empty for a private suite."""
    judge: ArenaJudge | None = None
    """If it is set, the board is this model's opinion. Its counts are then of verdicts, and of no person's votes."""
    trust: JudgeTrust | None = None
    judges: list[ArenaJudge] = Field(default_factory=list)
    """Every model judge that has a board for this suite."""


class RatedEntrant(Shape):
    model: str
    provenance: Provenance
    task_hashes: list[str]
    """The suite's tasks on which it has a sample, failed or not."""


class RatedEntrants(Shape):
    entrants: list[RatedEntrant]
