"""What is measured, the way into the arena, and who leads."""

from flask import Blueprint, render_template

from cubemark_runtime.clients.voting import VotingClient
from cubemark_web.standings import rated_groups
from cubemark_web.visitor import api

blueprint = Blueprint("home", __name__)

LEADERS = 5


@blueprint.get("/")
def show() -> str:
    voting = api(VotingClient)
    arena = voting.arena_suites()
    suite = next((suite for suite in arena.suites if suite.name == arena.default), None)
    board = voting.leaderboard(suite.name) if suite else None
    groups = rated_groups(board, LEADERS) if board else []
    return render_template("home.html", suite=suite, board=board, groups=groups)
