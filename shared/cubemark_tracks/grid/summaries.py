"""From the scores of single answers to a model's figures, and to the paired comparison of two models.

An interval's last digits depend on the order of the scores, so pass them in their dataset's order.
"""

import functools
import json
import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from cubemark_schema.errors import BadInput
from cubemark_schema.grid.scores import (
    Curve,
    Difference,
    Figures,
    GridComparison,
    GridScore,
    GridSummary,
    LengthDifference,
    LengthFigures,
    LengthRate,
    MissBand,
    Misses,
    Rate,
    Recovery,
)
from cubemark_tracks.bootstrap import BootstrapInterval, Observation, bootstrap_interval

POOLED_LENGTHS = range(8, 65)
_MISS_BANDS = ((1, 1), (2, 4), (5, 16), (17, 64), (65, None))

Scores = Sequence[GridScore]
Key = TypeVar("Key", bound=Any)


def summarise(scores: Scores) -> GridSummary:
    """Takes at least one score. Give an instance that has no answer a `missing` score, to keep it in the count."""
    pooled = pooled_scores(scores)
    by_family = grouped(scores, lambda score: score.family)
    by_dimension = grouped(scores, lambda score: score.dimension)
    return GridSummary(
        pooled=figures(pooled) if pooled else None,
        overall=figures(scores),
        by_history_length=[LengthFigures(history_length=t, **dict(figures(group))) for t, group in _by_length(scores)],
        by_family=[_curve(group, family=family) for family, group in by_family],
        by_dimension=[_curve(group, dimension=dimension) for dimension, group in by_dimension],
        by_workload=_workload_curves(scores),
        recovery=_recovery(scores),
    )


def compare(first: Scores, second: Scores) -> GridComparison:
    """The first model's lead over the second, on the instances that both were scored on.

    An instance with several samples counts once for each of the first's, against the mean of the second's.
    """
    others = {name: [score.em for score in group] for name, group in grouped(second, lambda score: score.public_id)}
    shared = [score for score in first if score.public_id in others]
    if not shared:
        raise BadInput("The two models have no instance in common. Score both on the same set.")

    def difference(scores: Scores) -> Difference:
        theirs = [statistics.fmean(others[score.public_id]) for score in scores]
        leads = [score.em - other for score, other in zip(scores, theirs, strict=True)]
        return Difference(
            n_instances=len(scores),
            em=statistics.fmean([score.em for score in scores]),
            other_em=statistics.fmean(theirs),
            difference=statistics.fmean(leads),
            n_only_first=leads.count(1),
            n_only_second=leads.count(-1),
            **_interval(scores, leads)._asdict(),
        )

    pooled = pooled_scores(shared)
    return GridComparison(
        pooled=difference(pooled) if pooled else None,
        overall=difference(shared),
        by_history_length=[LengthDifference(history_length=t, **dict(difference(g))) for t, g in _by_length(shared)],
    )


def pooled_scores(scores: Scores) -> Scores:
    return [score for score in scores if score.history_length in POOLED_LENGTHS]


def grouped(scores: Scores, key: Callable[[GridScore], Key]) -> list[tuple[Key, list[GridScore]]]:
    """In increasing order of key."""
    groups: dict[Key, list[GridScore]] = {}
    for score in scores:
        groups.setdefault(key(score), []).append(score)
    return sorted(groups.items(), key=lambda item: item[0])


def rate(scores: Scores, *, with_interval: bool = True) -> Rate:
    exact = [score.em for score in scores]
    interval = _interval(scores, exact) if with_interval else BootstrapInterval(None, None)
    return Rate(n_instances=len(exact), n_exact=sum(exact), em=sum(exact) / len(exact), **interval._asdict())


def figures(scores: Scores, *, with_interval: bool = True) -> Figures:
    statuses = Counter(score.answer_status for score in scores)
    valid = [score for score in scores if score.valid_state]
    wrong = [score for score in valid if not score.em]
    distances = [score.wrong_cells or 0 for score in wrong]
    return Figures(
        **dict(rate(scores, with_interval=with_interval)),
        n_trajectories=len({score.public_trajectory_id for score in scores}),
        n_submitted=len(scores) - statuses["missing"],
        n_missing=statuses["missing"],
        n_empty=statuses["empty"],
        n_invalid=statuses["invalid"],
        n_valid=len(valid),
        n_cut_off=sum(score.cut_off for score in scores),
        strict_em=statistics.fmean([score.strict_em for score in scores]),
        forgiving_em=statistics.fmean([score.forgiving_em for score in scores]),
        valid_state_rate=len(valid) / len(scores),
        cell_accuracy_valid_only=_mean(score.cell_accuracy for score in valid),
        changed_cell_accuracy_valid_only=_mean(score.changed_cell_accuracy for score in valid),
        unchanged_cell_accuracy_valid_only=_mean(score.unchanged_cell_accuracy for score in valid),
        copy_cell_accuracy_valid_only=_mean(score.copy_baseline_cell_accuracy for score in valid),
        copy_baseline_em=statistics.fmean([score.copy_baseline_em for score in scores]),
        copy_baseline_cell_accuracy=statistics.fmean([score.copy_baseline_cell_accuracy for score in scores]),
        zero_baseline_em=statistics.fmean([score.zero_baseline_em for score in scores]),
        zero_baseline_cell_accuracy=statistics.fmean([score.zero_baseline_cell_accuracy for score in scores]),
        valid_incorrect=Misses(
            n=len(wrong),
            median_wrong_cells=statistics.median(distances) if wrong else None,
            mean_wrong_cells=_mean(distances),
            update_only=sum(not score.wrong_unchanged_cells for score in wrong),
            retention_only=sum(not score.wrong_changed_cells for score in wrong),
            both=sum(bool(score.wrong_changed_cells and score.wrong_unchanged_cells) for score in wrong),
        ),
        miss_bands=[
            MissBand(fewest=fewest, most=most, n=sum(fewest <= cells <= (most or math.inf) for cells in distances))
            for fewest, most in _MISS_BANDS
        ],
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def _by_length(scores: Scores) -> list[tuple[int, list[GridScore]]]:
    return grouped(scores, lambda score: score.history_length)


def _interval(scores: Scores, values: Sequence[float]) -> BootstrapInterval:
    return bootstrap_interval(
        Observation(value, score.public_trajectory_id, _stratum(score.family, score.dimension, score.workload))
        for score, value in zip(scores, values, strict=True)
    )


@functools.lru_cache(maxsize=1024, typed=True)
def _stratum(family: str, dimension: int, workload: float | None) -> str:
    """Grid-Bench orders its strata by this text."""
    return json.dumps([family, dimension, workload])


def _curve(scores: Scores, **keys: Any) -> Curve:
    pooled = pooled_scores(scores)
    points = [LengthRate(history_length=length, **dict(rate(group))) for length, group in _by_length(scores)]
    return Curve(pooled=rate(pooled) if pooled else None, points=points, **keys)


def _workload_curves(scores: Scores) -> list[Curve]:
    known = [score for score in scores if score.workload is not None]
    conditions = grouped(known, lambda score: (score.family, score.dimension, score.workload))
    levels = Counter((family, dimension) for (family, dimension, _), _ in conditions)
    return [
        _curve(group, family=family, dimension=dimension, workload=workload)
        for (family, dimension, workload), group in conditions
        if levels[family, dimension] > 1
    ]


def _recovery(scores: Scores) -> Recovery:
    answered = [score for score in scores if not score.missing]
    failed = recovered = 0
    for _, prefixes in grouped(answered, lambda score: score.public_trajectory_id):
        first_failure = min((score.history_length for score in prefixes if not score.em), default=math.inf)
        longer = [score.em for score in prefixes if score.history_length > first_failure]
        failed += bool(longer)
        recovered += any(longer)
    return Recovery(n_failed=failed, n_recovered=recovered, rate=recovered / failed if failed else None)
