"""The voxel leaderboard's page."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

from flask import render_template, request

from cubemark_runtime.clients.submissions import SubmissionsClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.votes import ArenaSuites
from cubemark_schema.errors import NotFound, Unavailable
from cubemark_schema.submissions import SubmissionPage
from cubemark_web.provenance import chosen_provenance
from cubemark_web.standings import rated_groups
from cubemark_web.visitor import api, remembered_key


def page(name: str | None) -> str:
    voting = api(VotingClient)
    suites, board = voting.arena_suites(), voting.leaderboard(name, chosen_provenance())
    submitted = _submitted(board.suite).model_dump_json()
    lag = datetime.now(UTC) - board.fitted_at if board.fitted_at and board.pending_votes else timedelta()
    render = _render if remembered_key() else _render_for_anyone
    return render(
        request.url, suites.model_dump_json(), board.model_dump_json(), submitted, max(0, int(lag.total_seconds()))
    )


def _submitted(suite: str) -> SubmissionPage:
    """Another service lists them, and the ratings do not wait on it."""
    try:
        return api(SubmissionsClient).entries(suite)
    except (NotFound, Unavailable):
        return SubmissionPage(submissions=[], next=None)


def _render(_url: str, suites_json: str, board_json: str, submitted_json: str, age_seconds: int) -> str:
    suites, board = (
        ArenaSuites.model_validate_json(suites_json).suites,
        RatedLeaderboard.model_validate_json(board_json),
    )
    submitted = SubmissionPage.model_validate_json(submitted_json).submissions
    equal_size = request.args.get("view") == "equal-size" and board.points_per_doubling is not None
    return render_template(
        "tracks/voxel/leaderboard.html",
        board=board,
        groups=rated_groups(_at_equal_size(board) if equal_size else board),
        equal_size=equal_size,
        submitted_entries=[entry for entry in submitted if chosen_provenance() in (None, entry.provenance)],
        age_seconds=age_seconds,
        names=list(dict.fromkeys([*(suite.name for suite in suites), board.suite])),
        is_public=any(suite.name == board.suite for suite in suites),
        can_vote=any(suite.pair_count for suite in suites if suite.name == board.suite),
    )


# Drawing 200 models costs as much as hundreds of matchups, and a crowd asks for the same page.
_render_for_anyone = lru_cache(maxsize=8)(_render)


def _at_equal_size(board: RatedLeaderboard) -> RatedLeaderboard:
    rows = [row.model_copy(update=dict(row.at_equal_size)) for row in board.rows if row.at_equal_size]
    return board.model_copy(update={"rows": sorted(rows, key=lambda row: (row.group, -(row.rating or 0)))})
