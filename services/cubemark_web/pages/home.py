"""What is measured, a build from the arena, and who leads each track."""

from contextlib import suppress

from flask import Blueprint, render_template

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.votes import ArenaSuite
from cubemark_schema.errors import Unavailable
from cubemark_web.tracks import TRACKS, overview
from cubemark_web.visitor import api

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def show() -> str:
    return render_template("home.html", arena=_open_arena(), overviews={track: overview(track) for track in TRACKS})


def _open_arena() -> ArenaSuite | None:
    """The default suite, if it has a pair to vote on."""
    with suppress(Unavailable):
        arena = api(VotingClient).arena_suites()
        return next((suite for suite in arena.suites if suite.name == arena.default and suite.pair_count), None)
    return None
