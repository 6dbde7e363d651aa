"""One model: its results in each track, and the runs behind them."""

from flask import Blueprint, render_template

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_schema.errors import NotFound
from cubemark_schema.tracks import TRACKS
from cubemark_web.boards import arena_records, standings
from cubemark_web.visitor import api

blueprint = Blueprint("models", __name__)


@blueprint.get("/models/<path:name>")
def show(name: str) -> str:
    by_track = {track.name: standings(track, name) for track in TRACKS.values()}
    page = api(GenerationClient).runs(model=name)
    if not any(by_track.values()) and not page.runs:
        raise NotFound(f"No model named {name[:80]!r} has results here. The leaderboard lists those that do.")
    votes = {track.name: arena_records(track, name) for track in TRACKS.values() if by_track[track.name]}
    return render_template("model.html", model=name, by_track=by_track, votes=votes, page=page)
