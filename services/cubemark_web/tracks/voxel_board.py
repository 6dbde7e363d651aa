"""The voxel leaderboard's page."""

from flask import render_template

from cubemark_runtime.clients.voting import VotingClient
from cubemark_web.standings import rated_groups
from cubemark_web.visitor import api


def page(name: str | None) -> str:
    voting = api(VotingClient)
    suites = voting.arena_suites().suites
    board = voting.leaderboard(name)
    return render_template(
        "leaderboard.html",
        board=board,
        groups=rated_groups(board),
        names=list(dict.fromkeys([*(suite.name for suite in suites), board.suite])),
        can_vote=any(suite.pair_count for suite in suites if suite.name == board.suite),
    )
