"""Two entrants on the grid tasks that both have answered."""

from collections.abc import Callable, Sequence
from statistics import fmean

from cubemark_schema.comparisons import Measure
from cubemark_schema.grid.boards import GridResult
from cubemark_schema.grid.scores import Difference, GridScore
from cubemark_scoring.grid.leaderboard import Tasks, equal_repeats
from cubemark_scoring.store import Result
from cubemark_tracks.bootstrap import Interval
from cubemark_tracks.grid.summaries import compare, grouped, pooled_scores
from cubemark_tracks.paired import Pair, paired_measure


def compare_results(tasks: Tasks, first: Sequence[Result], second: Sequence[Result]) -> list[Measure]:
    """Both hold results on the same tasks. The samples that count are those that a leaderboard counts."""

    def scores(results: Sequence[Result]) -> list[GridScore]:
        counted = (result for repeats in equal_repeats(tasks, results) for result in repeats)
        return [tasks[result.task_hash].place(GridResult.model_validate(result.result).score) for result in counted]

    return compare_scores(scores(first), scores(second))


def compare_scores(first: Sequence[GridScore], second: Sequence[GridScore]) -> list[Measure]:
    """The headline, then two measures that still part models which seldom solve a long history."""
    found = compare(first, second)
    others = dict(grouped(second, lambda score: score.public_id))

    def measure(
        name: str, scores: Sequence[GridScore], figure: Callable[[GridScore], float], known: Difference | None = None
    ) -> Measure:
        pairs = [
            Pair(fmean(map(figure, samples)), fmean(map(figure, others[task])), *_place(samples[0]))
            for task, samples in grouped(scores, lambda score: score.public_id)
        ]
        interval = Interval(**known.model_dump(include=set(Interval._fields))) if known else None
        return paired_measure(name, "share", pairs, "trajectories", interval)

    def exact(score: GridScore) -> float:
        return score.em

    if found.pooled:
        measures = [measure("exact match, T = 8 to 64", pooled_scores(first), exact, found.pooled)]
    else:
        measures = [measure("exact match", first, exact, found.overall)]
    if one_event := next((each for each in found.by_history_length if each.history_length == 1), None):
        scores = [score for score in first if score.history_length == 1]
        measures.append(measure("exact match, T = 1", scores, exact, one_event))
    # An invalid answer scores 0. Leaving it out would favour a model that answers only what is easy.
    if changed := [score for score in first if score.changed_cells]:
        measures.append(measure("changed-cell accuracy", changed, lambda score: score.changed_cell_accuracy or 0))
    return measures


def _place(score: GridScore) -> tuple[str, str]:
    return score.public_trajectory_id, f"{score.family} {score.dimension} {score.workload}"
