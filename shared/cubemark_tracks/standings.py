"""What scored and rated leaderboards have in common: coverage, failures, cost, ranks and the frontier."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple, Protocol, TypedDict

from cubemark_schema.samples import Outcome, count_outcomes


class Attempted(Protocol):
    """A sample, as far as a tally needs it."""

    @property
    def task_hash(self) -> str: ...
    @property
    def outcome(self) -> Outcome: ...
    @property
    def cost_usd(self) -> float | None: ...


class Tally(TypedDict):
    """The fields of the same names in a leaderboard's row."""

    samples: int
    coverage: float
    outcomes: dict[Outcome, int]
    failure_rate: float | None
    cost_per_task_usd: float | None


def tally(samples: Sequence[Attempted], task_count: int) -> Tally:
    """Count one entrant's samples on a suite. If any sample's cost is unknown, so is the mean."""
    outcomes = count_outcomes(sample.outcome for sample in samples)
    costs = [sample.cost_usd for sample in samples if sample.cost_usd is not None]
    return Tally(
        samples=len(samples),
        coverage=len({sample.task_hash for sample in samples}) / task_count if samples else 0,
        outcomes=outcomes,
        failure_rate=(len(samples) - outcomes["succeeded"]) / len(samples) if samples else None,
        cost_per_task_usd=fmean(costs) if samples and len(costs) == len(samples) else None,
    )


def ranks(scores: Sequence[float]) -> list[int]:
    """Each score's place, counted from 1. Equal scores share the better place."""
    return [1 + sum(other > score + 1e-12 for other in scores) for score in scores]


class Point(NamedTuple):
    model: str
    score: float | None
    cost: float | None


def frontier(points: Iterable[Point]) -> list[str]:
    """The models that no other beats on score or cost without being worse on the other, cheapest first.

    A model whose score or cost is unknown is not on the frontier, and keeps no other off it.
    """
    known = [(cost, score, model) for model, score, cost in points if score is not None and cost is not None]
    models = []
    best_score, its_cost = -math.inf, math.inf
    for cost, score, model in sorted(known, key=lambda point: (point[0], -point[1], point[2])):
        if score > best_score or (score, cost) == (best_score, its_cost):
            models.append(model)
            best_score, its_cost = score, cost
    return models
