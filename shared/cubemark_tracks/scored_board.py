"""From scored samples to a leaderboard's rows, and to the comparison of two entrants, for any scored track."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, TypeVar

from cubemark_schema.boards import Facets, ScoredRow, ScoredSample, SliceScore
from cubemark_tracks.bootstrap import Observation
from cubemark_tracks.intervals import score_interval
from cubemark_tracks.paired import Pair
from cubemark_tracks.standings import Point, frontier, ranks, tally

RowT = TypeVar("RowT", bound=ScoredRow)
Figure = Callable[[ScoredSample], float | None]

INCOMPLETE = "Not ranked until every task is answered. Scores cover the answered tasks only."
DEMO = "Baselines and examples that ship with Cubemark. They are not language models."


def score_of(sample: ScoredSample) -> float | None:
    return sample.score


def measure_of(key: str) -> Figure:
    return lambda sample: sample.measures.get(key)


def by_task(samples: Iterable[ScoredSample], figure: Figure) -> dict[str, Observation]:
    """Each task's mean figure, by the task's hash. A sample that lacks the figure is left out."""
    values: dict[str, list[float]] = defaultdict(list)
    first: dict[str, ScoredSample] = {}
    for sample in samples:
        if (value := figure(sample)) is not None:
            values[sample.task_hash].append(value)
            first.setdefault(sample.task_hash, sample)
    return {task: Observation(fmean(values[task]), each.cluster, each.stratum) for task, each in first.items()}


def mean(samples: Iterable[ScoredSample], figure: Figure) -> float | None:
    tasks = by_task(samples, figure)
    return fmean(task.value for task in tasks.values()) if tasks else None


def pairs(first: Iterable[ScoredSample], second: Iterable[ScoredSample], figure: Figure) -> list[Pair]:
    """Two entrants' figures on the tasks for which both have one."""
    ours, theirs = by_task(first, figure), by_task(second, figure)
    return [
        Pair(own.value, theirs[task].value, own.cluster, own.stratum) for task, own in ours.items() if task in theirs
    ]


def slices_of(tasks: Sequence[Mapping[str, Any]], breakdowns: Iterable[Sequence[str]]) -> list[Facets]:
    """The slices that a suite's tasks fall into, given their facets. A facet that divides nothing makes no slice."""
    slices = []
    for keys in breakdowns:
        values = sorted({tuple(task[key] for key in keys) for task in tasks if task.keys() >= set(keys)})
        siblings = Counter(each[:-1] for each in values)
        slices += [dict(zip(keys, each, strict=True)) for each in values if siblings[each[:-1]] > 1]
    return slices


def score_row(samples: Sequence[ScoredSample], task_count: int, slices: Sequence[Facets]) -> ScoredRow:
    """One entrant's row, not yet ranked. It takes at least one sample."""
    counted = [sample for sample in samples if sample.counted]
    is_scored = all(sample.score is not None for sample in samples)
    whole = _slice_score({}, counted) if is_scored and counted else None
    totals = tally(samples, task_count)
    keys = dict.fromkeys(key for sample in samples for key in sample.measures)
    return ScoredRow(
        model=samples[0].model,
        provenance=samples[0].provenance,
        rank=None,
        score=whole.score if whole else None,
        lower=whole.lower if whole else None,
        upper=whole.upper if whole else None,
        **totals,
        repeats=min(Counter(sample.task_hash for sample in samples).values()),
        on_frontier=False,
        unranked=INCOMPLETE if totals["coverage"] < 1 else DEMO if samples[0].provenance == "demo" else None,
        measures={key: mean(counted, measure_of(key)) for key in keys},
        slices=_slice_scores(samples, slices) if is_scored else [],
    )


def ranked(rows: Iterable[RowT]) -> list[RowT]:
    """Put rows in order, and give a rank and a place on the frontier to each that has no reason to go without."""
    ordered = sorted(
        rows, key=lambda row: (row.score is None, row.coverage < 1, -(row.score or 0), row.model, row.provenance)
    )
    # Keyed by position, since one model may stand under two provenances.
    scores = {at: row.score for at, row in enumerate(ordered) if row.score is not None and not row.unranked}
    best_value = frontier(Point(str(at), score, ordered[at].cost_per_task_usd) for at, score in scores.items())
    for at, rank in zip(scores, ranks(list(scores.values())), strict=True):
        ordered[at] = ordered[at].model_copy(update={"rank": rank, "on_frontier": str(at) in best_value})
    return ordered


def _slice_scores(samples: Sequence[ScoredSample], slices: Sequence[Facets]) -> list[SliceScore]:
    """A slice is scored on its tasks that count. One that has none, such as the shortest histories, takes all."""
    members = defaultdict(list)
    for keys in {tuple(facets) for facets in slices}:
        for sample in samples:
            members[tuple((key, sample.facets.get(key)) for key in keys)].append(sample)
    found = [(facets, members[tuple(facets.items())]) for facets in slices]
    return [_slice_score(facets, [each for each in own if each.counted] or own) for facets, own in found if own]


def _slice_score(facets: Facets, samples: Sequence[ScoredSample]) -> SliceScore:
    tasks = by_task(samples, score_of).values()
    lower, upper = score_interval(tasks) or (None, None)
    return SliceScore(
        facets=facets, tasks=len(tasks), score=fmean(task.value for task in tasks), lower=lower, upper=upper
    )
