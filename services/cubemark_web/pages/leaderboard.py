"""The voxel leaderboard."""

from flask import Blueprint, render_template, request

from cubemark_runtime.clients.voting import VotingClient
from cubemark_web.standings import rated_groups
from cubemark_web.visitor import api

blueprint = Blueprint("leaderboard", __name__)


@blueprint.get("/leaderboard")
def show() -> str:
    voting = api(VotingClient)
    suites = voting.arena_suites().suites
    board = voting.leaderboard(request.args.get("suite") or None)
    return render_template(
        "leaderboard.html",
        board=board,
        groups=rated_groups(board),
        names=list(dict.fromkeys([*(suite.name for suite in suites), board.suite])),
        can_vote=any(suite.pair_count for suite in suites if suite.name == board.suite),
    )
