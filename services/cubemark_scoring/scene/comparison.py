"""Two entrants on the scene cases that both have tried, under one judge."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from cubemark_schema.comparisons import Measure
from cubemark_scoring.scene.entries import Entry
from cubemark_tracks.paired import Pair, paired_measure


def judged_measure(first: Sequence[Entry], second: Sequence[Entry]) -> Measure:
    """Every entry must have its full score. A failure's is 0."""
    return _measure("score", first, second, lambda entry: entry.best.score if entry.best else 0)


def partial_measure(first: Sequence[Entry], second: Sequence[Entry]) -> Measure:
    """For when any scene is unjudged: pairing only the others would keep every failure and drop successes."""
    return _measure(
        "partial score, by geometry", first, second, lambda entry: entry.structural.score if entry.structural else 0
    )


def _measure(name: str, first: Sequence[Entry], second: Sequence[Entry], figure: Callable[[Entry], float]) -> Measure:
    def by_case(entries: Sequence[Entry]) -> dict[str, float]:
        cases = defaultdict(list)
        for entry in entries:
            cases[entry.task.id].append(figure(entry))
        return {case: fmean(figures) for case, figures in cases.items()}

    a, b = by_case(first), by_case(second)
    return paired_measure(name, "score", [Pair(a[case], b[case], case) for case in sorted(a)], "cases")
