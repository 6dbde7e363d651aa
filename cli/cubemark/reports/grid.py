"""The report of a grid evaluation."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from cubemark.reports.rendering import render
from cubemark_schema.grid.scores import GridComparison, GridSummary
from cubemark_scoring.local import Evaluation
from cubemark_tracks.grid.evaluation import Miss

CAUSES = {
    "earlier_prefix": "equal the world after an earlier prefix",
    "skipped_event": "equal the world with one event skipped",
    "unexplained": "equal neither an earlier world nor one with an event skipped",
    "not_searched": "equal no earlier world, and were not searched for a skipped event; --diagnose does that",
}
MOST_DRAWN = 24
LARGEST_DRAWN = 1024
"""Cells. A larger world's wrong cells are only listed."""


class DrawnCell(NamedTuple):
    expected: int
    answered: int
    changed: bool


class Plane(NamedTuple):
    """The cells that share all but their last two coordinates."""

    leading: tuple[int, ...]
    rows: list[list[DrawnCell]]


def grid_report(evaluation: Evaluation) -> str:
    return render(
        "grid.html",
        evaluation=evaluation,
        lengths=[figures.history_length for figures in evaluation.summary.by_history_length],
        drawn=[(miss, _planes(miss)) for miss in _examples(evaluation.misses)],
        unread=[score for score in evaluation.scores if score.answer_status == "invalid"][:MOST_DRAWN],
        labelled_rows=labelled_rows,
        meanings=CAUSES,
    )


def labelled_rows(results: GridSummary | GridComparison) -> list[tuple[str, Any]]:
    """A table's rows: each history length, then the pooled figure, then all."""
    by_length = [(str(row.history_length), row) for row in results.by_history_length]
    return [*by_length, *([("Pooled 8–64", results.pooled)] if results.pooled else []), ("All", results.overall)]


def _examples(misses: Sequence[Miss]) -> list[Miss]:
    """One of each cause and family in turn, so that a few show the variety."""
    kinds: dict[tuple[str, str], list[Miss]] = {}
    for miss in sorted(misses, key=lambda miss: list(CAUSES).index(miss.diagnosis.cause)):
        kinds.setdefault((miss.diagnosis.cause, miss.row.family), []).append(miss)
    return [miss for turn in zip_longest(*kinds.values()) for miss in turn if miss][:MOST_DRAWN]


def _planes(miss: Miss) -> list[Plane]:
    row, world = miss.row, miss.row.world
    if world.size > LARGEST_DRAWN:
        return []
    answered = {world.index(cell.coordinate): cell.answered for cell in miss.diagnosis.wrong_cells}
    cells = [DrawnCell(value, answered.get(i, value), value != row.initial[i]) for i, value in enumerate(row.reference)]
    width, area = world.shape[-1], math.prod(world.shape[-2:])
    return [
        Plane(world.coordinate(start)[:-2], [cells[i : i + width] for i in range(start, start + area, width)])
        for start in range(0, world.size, area)
    ]
