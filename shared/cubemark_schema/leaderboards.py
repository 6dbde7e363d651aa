"""Ratings and leaderboards."""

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


class VoxelRow(RatingRow):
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


class VoxelLeaderboard(Shape):
    suite: str
    description: str
    fingerprint: str
    demo: bool
    task_count: int
    rows: list[VoxelRow]
    """Group by group, best first, and then the entrants that have no vote."""
    vote_count: int
    """The votes stored, before any weighting."""
    group_count: int
