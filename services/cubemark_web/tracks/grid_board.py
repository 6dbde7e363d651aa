"""The grid leaderboard's page."""

from flask import render_template

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.grid.boards import GridRow
from cubemark_web.charts.cost import Point
from cubemark_web.charts.scales import linear_scale
from cubemark_web.provenance import chosen_provenance
from cubemark_web.visitor import api


def page(name: str | None) -> str:
    board = api(ScoringClient).grid_leaderboard(name, chosen_provenance())
    return render_template(
        "tracks/grid/leaderboard.html",
        board=board,
        names=[suite.name for suite in api(GenerationClient).suites() if suite.track == "grid"],
        scale=linear_scale([0, 100], steps=2),
        cost_points=[point for row in board.rows if row.rank and (point := _cost_point(row))],
    )


def _cost_point(row: GridRow) -> Point | None:
    if row.score is None or row.cost_per_task_usd is None:
        return None
    lower, upper = (100 * (row.score if end is None else end) for end in (row.lower, row.upper))
    return Point(row.model, row.cost_per_task_usd, 100 * row.score, lower, upper, row.on_frontier)
