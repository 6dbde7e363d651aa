"""The scene leaderboard's page."""

from flask import render_template, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.scene.boards import SceneRow
from cubemark_schema.suites import Suite
from cubemark_web.charts.cost import Point
from cubemark_web.charts.scales import linear_scale
from cubemark_web.provenance import chosen_provenance
from cubemark_web.visitor import api

MAIN_SUITE, DEMO_SUITE = "scene-research", "scene-quick"


def page(name: str | None) -> str:
    judge = request.args.get("judge") or None
    board = api(ScoringClient).scene_leaderboard(name or default_suite(), judge, chosen_provenance())
    return render_template(
        "tracks/scene/leaderboard.html",
        board=board,
        names=[suite.name for suite in scene_suites()],
        scale=linear_scale([0, 1], steps=2),
        cost_points=[point for row in board.rows if row.rank and (point := _cost_point(row))],
    )


def scene_suites() -> list[Suite]:
    return [suite for suite in api(GenerationClient).suites() if suite.track == "scene"]


def default_suite() -> str:
    """The main one, unless only the one with the demo's entries has anything to show."""
    entered = (name for name in (MAIN_SUITE, DEMO_SUITE) if api(ScoringClient).scene_leaderboard(name).rows)
    return next(entered, MAIN_SUITE)


def _cost_point(row: SceneRow) -> Point | None:
    if row.score is None or row.cost_per_task_usd is None:
        return None
    lower, upper = (row.score if end is None else end for end in (row.lower, row.upper))
    return Point(row.model, row.cost_per_task_usd, row.score, lower, upper, row.on_frontier)
