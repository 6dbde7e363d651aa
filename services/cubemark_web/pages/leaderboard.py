"""The leaderboard of a suite, in any track."""

from contextlib import suppress

from flask import Blueprint, g, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_schema.errors import NotFound
from cubemark_web.tracks import TRACKS, leaderboard_page
from cubemark_web.visitor import api

blueprint = Blueprint("leaderboard", __name__)


@blueprint.get("/leaderboard")
def show() -> str:
    suite = request.args.get("suite") or None
    track = request.args.get("track") or _track_of(suite)
    if track not in TRACKS:
        raise NotFound(f"There is no track {track[:40]!r}. Choose from {', '.join(TRACKS)}.")
    g.board_track = track
    return leaderboard_page(track, suite)


def _track_of(suite: str | None) -> str:
    """An unknown suite is left for the first track's service to report."""
    with suppress(NotFound):
        if suite:
            return api(GenerationClient).describe(suite).track
    return TRACKS[0]
