"""The leaderboard of a suite, in any track."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from flask import Blueprint, g, render_template, request
from pydantic_core import to_json

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.submissions import SubmissionsClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.boards import BoardPart
from cubemark_schema.display.boards import describe
from cubemark_schema.errors import NotFound, Unavailable
from cubemark_schema.formats import counted
from cubemark_schema.submissions import Submission
from cubemark_schema.tracks import TRACKS, Track, track_named
from cubemark_web.boards import default_board, suites_of
from cubemark_web.choices import chosen_judge, chosen_offset, chosen_provenance
from cubemark_web.visitor import api, sign_in_token

blueprint = Blueprint("leaderboard", __name__)

ROWS_PER_PAGE = 50
"""On a scored leaderboard, where each entrant has a row in every breakdown."""


@dataclass(frozen=True)
class _Rendering:
    """What a page is rendered from. The cache compares only `key`, which holds the address and all the data."""

    key: bytes
    track: Track = field(compare=False)
    context: dict[str, Any] = field(compare=False)


@blueprint.get("/leaderboard")
def show() -> str:
    name = request.args.get("suite") or None
    track = track_named(request.args.get("track") or _track_of(name))
    g.track = track.name
    is_rated = track.rated and (not track.score or request.args.get("by") == "votes")
    context = _rated(track, name) if is_rated else _scored(track, name)
    g.is_private = not context["is_public"] if is_rated else context["board"].private
    page = _Rendering(to_json([request.url, context]), track, context | {"is_rated": is_rated})
    return _render(page) if sign_in_token() else _render_for_anyone(page)


def _track_of(suite: str | None) -> str:
    """An unknown suite is left for the first track's service to report."""
    with suppress(NotFound):
        if suite:
            return api(GenerationClient).describe(suite).track
    return next(iter(TRACKS))


def _scored(track: Track, name: str | None) -> dict[str, Any]:
    name = name or default_board(track).suite
    part = BoardPart(offset=chosen_offset(), limit=ROWS_PER_PAGE)
    board = api(ScoringClient).leaderboard(track, name, chosen_judge(track), chosen_provenance(), part)
    if part.offset and not board.rows:
        raise NotFound(f"This leaderboard has only {counted(board.entrant_count, 'entrant')}. Leave `offset` out.")
    names = [suite.name for suite in suites_of(track)]
    return {"board": board, "names": names, "submitted": board.submitted, "part": part}


def _rated(track: Track, name: str | None) -> dict[str, Any]:
    voting = api(VotingClient)
    arena = voting.arena_suites(track.name)
    board = voting.leaderboard(
        name or arena.default or track.main_suite, chosen_provenance(), request.args.get("judge") or None
    )
    public = {suite.name: suite for suite in arena.suites}
    equal_size = request.args.get("view") == "equal-size" and board.points_per_doubling is not None
    age = datetime.now(UTC) - board.fitted_at if board.fitted_at and not board.up_to_date else timedelta()
    return {
        "board": _at_equal_size(board) if equal_size else board,
        "names": list(dict.fromkeys([*public, board.suite])),
        "submitted": [entry for entry in _submitted(board.suite) if chosen_provenance() in (None, entry.provenance)],
        "equal_size": equal_size,
        "age_seconds": max(0, int(age.total_seconds())),
        "is_public": board.suite in public,
        "can_vote": board.suite in public and public[board.suite].pair_count > 0,
    }


def _submitted(suite: str) -> Sequence[Submission]:
    """Another service lists the submissions. If it is down, the ratings are still shown."""
    try:
        return api(SubmissionsClient).entries(suite).submissions
    except (NotFound, Unavailable):
        return []


def _at_equal_size(board: RatedLeaderboard) -> RatedLeaderboard:
    rows = [
        row.model_copy(update={**dict(row.at_equal_size), "on_frontier": False})
        for row in board.rows
        if row.at_equal_size
    ]
    return board.model_copy(update={"rows": sorted(rows, key=lambda row: (row.group, -(row.rating or 0)))})


def _render(page: _Rendering) -> str:
    return render_template("leaderboard.html", track=page.track, view=describe(page.context["board"]), **page.context)


# Drawing 200 models costs as much as hundreds of matchups, and a crowd asks for the same page.
_render_for_anyone = lru_cache(maxsize=8)(_render)
