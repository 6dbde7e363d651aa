"""A model's wrong answers on a scored suite, and stepping from one to the next."""

from typing import NamedTuple

from flask import Blueprint, g, render_template, request, url_for

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.boards import Mistake, Mistakes
from cubemark_schema.errors import NotFound
from cubemark_schema.tracks import Track, track_named
from cubemark_web.choices import chosen_offset
from cubemark_web.tracks import web_part
from cubemark_web.visitor import api

blueprint = Blueprint("mistakes", __name__)

PER_PAGE = 100


class PlaceAmongMistakes(NamedTuple):
    """Where a task stands among a model's wrong answers, with the addresses of its neighbours."""

    number: int | None
    """Counted from 1. None if the model got this task right."""
    total: int
    previous: str | None
    next: str | None


@blueprint.get("/mistakes")
def show() -> str:
    suite, model = request.args.get("suite"), request.args.get("model")
    if not suite or not model:
        raise NotFound("This address needs a suite and a model. Each row of a leaderboard links to its wrong answers.")
    track = track_named(api(GenerationClient).describe(suite).track)
    if not has_task_pages(track):
        raise NotFound(f"{suite} is a {track.name} suite, whose answers are not simply right or wrong.")
    g.track = track.name
    offset = chosen_offset()
    found = _mistakes(suite, model, offset=offset, limit=PER_PAGE)
    shown = [(mistake, _address(track, found, mistake)) for mistake in found.mistakes]
    return render_template("mistakes.html", track=track, found=found, shown=shown, offset=offset, page_size=PER_PAGE)


def has_task_pages(track: Track) -> bool:
    return web_part(track).task_page is not None


def place_among_mistakes(track: Track, suite: str, model: str, task: str) -> PlaceAmongMistakes | None:
    """Return None if the model has no wrong answer in the suite."""
    try:
        found = _mistakes(suite, model, task=task, repeat=max(0, request.args.get("repeat", 0, int)), limit=1)
    except NotFound:
        return None
    previous, following = (_address(track, found, each) if each else None for each in (found.previous, found.following))
    return PlaceAmongMistakes(found.number, found.wrong, previous, following) if found.wrong else None


def _mistakes(suite: str, model: str, **query: str | int) -> Mistakes:
    return api(ScoringClient).fetch(Mistakes, "/api/v1/results/mistakes", suite=suite, model=model, **query)


def _address(track: Track, found: Mistakes, mistake: Mistake) -> str:
    endpoint = web_part(track).task_page or ""
    return url_for(endpoint, suite=found.suite, task=mistake.task_id, model=found.model, repeat=mistake.repeat or None)
