"""The voxel leaderboard's page."""

from datetime import UTC, datetime

from flask import render_template, request

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.leaderboards import VoxelLeaderboard
from cubemark_web.standings import rated_groups
from cubemark_web.visitor import api


def page(name: str | None) -> str:
    voting = api(VotingClient)
    suites = voting.arena_suites().suites
    board = voting.leaderboard(name)
    equal_size = request.args.get("view") == "equal-size" and board.points_per_doubling is not None
    return render_template(
        "leaderboard.html",
        board=board,
        groups=rated_groups(_at_equal_size(board) if equal_size else board),
        equal_size=equal_size,
        age_seconds=max(0, (datetime.now(UTC) - board.fitted_at).total_seconds()) if board.fitted_at else 0,
        names=list(dict.fromkeys([*(suite.name for suite in suites), board.suite])),
        is_public=any(suite.name == board.suite for suite in suites),
        can_vote=any(suite.pair_count for suite in suites if suite.name == board.suite),
    )


def _at_equal_size(board: VoxelLeaderboard) -> VoxelLeaderboard:
    rows = [row.model_copy(update=dict(row.at_equal_size)) for row in board.rows if row.at_equal_size]
    return board.model_copy(update={"rows": sorted(rows, key=lambda row: (row.group, -(row.rating or 0)))})
