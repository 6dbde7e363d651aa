"""Evaluating a file of predictions: Grid-Bench's own documents, and what Cubemark adds beside them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_schema.grid import Diagnosis, GridScore
from cubemark_tracks.grid.dataset import Row, View
from cubemark_tracks.grid.diagnosis import diagnose, search_cost, wrong_cells
from cubemark_tracks.grid.scores import answered_state
from cubemark_tracks.grid.summaries import Scores, figures, grouped

QUICK_SEARCH_EVENTS = 5_000
"""Enough for over a hundred short histories, in a tenth of a second."""

OUR_SCORE_KEYS = {"forgiving_em", "cut_off"}
_SUMMARY_KEYS = {
    *("n_instances", "n_trajectories", "n_submitted", "n_missing", "n_empty", "n_invalid", "n_valid", "n_exact"),
    *("em", "strict_em", "valid_state_rate", "cell_accuracy_valid_only", "valid_incorrect"),
}


class Miss(NamedTuple):
    """A valid but wrong answer."""

    row: Row
    diagnosis: Diagnosis


def grid_bench_summary(scores: Scores, view: View, n_ignored_outside_view: int) -> dict[str, Any]:
    """Grid-Bench's `summary.json`."""

    def summary(group: Scores) -> dict[str, Any]:
        return figures(group).model_dump(include=_SUMMARY_KEYS)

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


def missed_rows(rows: Sequence[Row], scores: Sequence[GridScore]) -> list[Row]:
    """Those with a valid but wrong answer, shortest history first."""
    missed = [row for row, score in zip(rows, scores, strict=True) if score.valid_state and not score.em]
    return sorted(missed, key=lambda row: len(row.events))


def diagnose_rows(missed: Sequence[Row], responses: Mapping[str, str], event_budget: float) -> Iterator[Miss]:
    """All get their wrong cells. Causes are sought until the budget of replayed events is spent."""
    for row in missed:
        answer = answered_state(row.world, responses[row.public_id])
        assert answer is not None
        event_budget -= search_cost(len(row.events))
        if event_budget < 0:
            cells = wrong_cells(row.world, row.initial, row.reference, answer)
            yield Miss(row, Diagnosis(cause="not_searched", earlier_prefixes=[], skipped_events=[], wrong_cells=cells))
            continue
        try:
            yield Miss(row, diagnose(row.family, row.world, row.initial, row.events, answer))
        except BadInput as error:
            raise BadInput(f"The history of {row.public_id} is not valid. {error}") from None
