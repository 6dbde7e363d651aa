"""What is measured, a build from the arena, and who leads each track."""

from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, render_template

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.votes import ArenaSuite
from cubemark_schema.display.boards import describe
from cubemark_schema.errors import NotFound, Unavailable
from cubemark_schema.tables import Table
from cubemark_schema.tracks import TRACKS, Track
from cubemark_web.boards import default_board
from cubemark_web.tracks import HomeExample, web_part
from cubemark_web.visitor import api

blueprint = Blueprint("home", __name__)


class TrackCard(NamedTuple):
    track: Track
    invitation: tuple[str, str] | None
    suite: str | None = None
    table: Table | None = None
    example: HomeExample | None = None
    entrant_count: int = 0
    is_down: bool = False
    """A service that this track needs cannot be reached. The other tracks still show."""


@blueprint.get("/")
def show() -> str:
    return render_template("home.html", arena=_open_arena(), cards=[_card(track) for track in TRACKS.values()])


def _card(track: Track) -> TrackCard:
    part = web_part(track)
    try:
        board = default_board(track)
        entrants = max(len(board.rows), getattr(board, "entrant_count", 0))
        return TrackCard(track, part.invitation, board.suite, describe(board).table, part.example(board), entrants)
    except (NotFound, Unavailable) as error:
        return TrackCard(track, part.invitation, is_down=isinstance(error, Unavailable))


def _open_arena() -> ArenaSuite | None:
    """The default suite, if it has a pair to vote on."""
    with suppress(Unavailable):
        arena = api(VotingClient).arena_suites()
        return next((suite for suite in arena.suites if suite.name == arena.default and suite.pair_count), None)
    return None
