"""One model: its results in each track, and the runs behind them."""

from flask import Blueprint, render_template

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_schema.errors import NotFound
from cubemark_web.tracks import TRACKS, headline, model_sections
from cubemark_web.visitor import api

blueprint = Blueprint("models", __name__)


@blueprint.get("/models/<path:name>")
def show(name: str) -> str:
    sections = model_sections(name)
    page = api(GenerationClient).runs(model=name)
    if not sections and not page.runs:
        raise NotFound(f"No model named {name[:80]!r} has results here. The leaderboard lists those that do.")
    headlines = {track: headline(track, sections[track]) if track in sections else None for track in TRACKS}
    return render_template("model.html", model=name, headlines=headlines, sections=sections, page=page)
