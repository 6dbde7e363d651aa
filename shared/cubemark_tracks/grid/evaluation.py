"""Evaluating a file of predictions: Grid-Bench's own documents, and what Cubemark adds beside them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_schema.grid.scores import Diagnosis, GridScore
from cubemark_tracks.grid.dataset import DatasetRow, View
from cubemark_tracks.grid.diagnosis import Search, search_cost
from cubemark_tracks.grid.summaries import Scores, figures, grouped
from cubemark_tracks.grid.worlds import State

QUICK_SEARCH_EVENTS = 5_000
"""Enough for well over a hundred histories of 8 events, in under a tenth of a second."""

OUR_SCORE_KEYS = {"forgiving_em", "cut_off"}
_SUMMARY_KEYS = {
    *("n_instances", "n_trajectories", "n_submitted", "n_missing", "n_empty", "n_invalid", "n_valid", "n_exact"),
    *("em", "strict_em", "valid_state_rate", "cell_accuracy_valid_only", "valid_incorrect"),
}


class Miss(NamedTuple):
    """A valid but wrong answer."""

    row: DatasetRow
    diagnosis: Diagnosis


def grid_bench_summary(scores: Scores, view: View, n_ignored_outside_view: int) -> dict[str, Any]:
    """Grid-Bench's `summary.json`."""

    def summary(group: Scores) -> dict[str, Any]:
        return figures(group, with_interval=False).model_dump(include=_SUMMARY_KEYS)

    def by(key: str) -> list[dict[str, Any]]:
        return [{key: value} | summary(group) for value, group in grouped(scores, lambda score: getattr(score, key))]

    return {
        "format": "grid-bench-evaluation/1",
        "scoring_version": "spatial-worlds-scoring/1.0",
        "view": view,
        "n_ignored_outside_view": n_ignored_outside_view,
        "summary": summary(scores),
        **{f"by_{key}": by(key) for key in ("history_length", "family", "dimension")},
    }


def score_rows(rows: Sequence[DatasetRow], responses: Mapping[str, str]) -> tuple[list[GridScore], dict[str, State]]:
    """Each row's score, and the answers that are valid but wrong, by public id."""
    scores, wrong = [], {}
    for row in rows:
        score, state = row.score(responses.get(row.public_id))
        scores.append(score)
        if state is not None and not score.em:
            wrong[row.public_id] = state
    return scores, wrong


def diagnose_rows(rows: Sequence[DatasetRow], wrong: Mapping[str, State], event_budget: float) -> Iterator[Miss]:
    """Every wrong answer gets its wrong cells and earlier prefixes.

    Skips are tried from the shortest history up, while the budget of replayed events lasts.
    """
    missed = sorted((row for row in rows if row.public_id in wrong), key=lambda row: len(row.events))
    depths, search = _search_depths(missed, event_budget), None
    for row in sorted(missed, key=lambda row: row.public_trajectory_id):
        start, deep_enough = (row.family, row.world, row.initial), len(row.events) <= depths[row.public_trajectory_id]
        if search is None or not search.continues_into(start, row.events):
            search = Search(*start)
        try:
            yield Miss(row, search.diagnose(row.events, wrong[row.public_id], try_skips=deep_enough))
        except BadInput as error:
            raise BadInput(f"The history of {row.public_id} is not valid. {error}") from None


def _search_depths(missed: Sequence[DatasetRow], event_budget: float) -> Counter[str]:
    """How far into each trajectory skips are tried. A row pays only for what lies beyond the one before it."""
    depths: Counter[str] = Counter()
    for row in missed:
        if (cost := search_cost(len(row.events)) - search_cost(depths[row.public_trajectory_id])) <= event_budget:
            event_budget -= cost
            depths[row.public_trajectory_id] = len(row.events)
    return depths


def seems_for_another_set(scores: Sequence[GridScore]) -> bool:
    """Ids name no seed, so every set of one design has the same ones, and only the answers can tell sets apart.

    An answer for another world gets fewer cells right than an empty grid does. After the shortest history, even a weak
    model's answer for this world gets more.
    """
    valid = [score for score in scores if score.valid_state]
    shortest = min((score.history_length for score in valid), default=0)
    easiest = [score for score in valid if score.history_length == shortest]
    lead = sum(score.cell_accuracy - score.zero_baseline_cell_accuracy for score in easiest)
    return lead < 0 and not any(score.em for score in valid)
