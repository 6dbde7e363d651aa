"""Giving a leaderboard's rows their ranks, and their places on the frontier of score against cost."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cubemark_schema.grid.boards import GridRow
from cubemark_schema.scene.boards import SceneRow
from cubemark_tracks.standings import Point, frontier

RowT = TypeVar("RowT", GridRow, SceneRow)


def ranked(rows: Sequence[RowT], qualifies: Callable[[RowT], bool] = lambda _row: True) -> list[RowT]:
    """`rows` are in order, best first. A rank needs every task, and demo entrants have none."""
    contenders = {
        place: row
        for place, row in enumerate(rows)
        if row.coverage == 1 and row.provenance != "demo" and qualifies(row)
    }
    scores = [row.score for row in contenders.values()]
    # By place, since one model may stand under two provenances.
    best_value = frontier(Point(str(place), row.score, row.cost_per_task_usd) for place, row in contenders.items())
    return [
        row.model_copy(update={"rank": scores.index(row.score) + 1, "on_frontier": str(place) in best_value})
        if place in contenders
        else row
        for place, row in enumerate(rows)
    ]
