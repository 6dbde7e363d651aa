"""A model's wrong answers on a scored suite, and stepping from one to the next."""

from typing import NamedTuple

from flask import Blueprint, g, render_template, request, url_for

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.boards import ScoredSample
from cubemark_schema.errors import NotFound
from cubemark_schema.tracks import Track, track_named
from cubemark_web.paging import chosen_offset
from cubemark_web.tracks import web_part
from cubemark_web.visitor import api

blueprint = Blueprint("mistakes", __name__)

PER_PAGE = 100


class Steps(NamedTuple):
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
    samples = api(ScoringClient).samples(suite, model).samples
    wrong, offset = [sample for sample in samples if _is_wrong(sample)], chosen_offset()
    return render_template(
        "mistakes.html",
        track=track,
        suite=suite,
        model=model,
        answered=len(samples),
        wrong=wrong,
        shown=[(sample, _address(track, suite, sample)) for sample in wrong[offset : offset + PER_PAGE]],
        offset=offset,
        page_size=PER_PAGE,
    )


def has_task_pages(track: Track) -> bool:
    return web_part(track).task_page is not None


def steps(track: Track, suite: str, model: str, task: str) -> Steps | None:
    """For a task's own page. None if the model has no wrong answer in the suite."""
    try:
        samples = api(ScoringClient).samples(suite, model).samples
    except NotFound:
        return None
    repeat = request.args.get("repeat", type=int)
    here = next((at for at, each in enumerate(samples) if each.task_id == task and repeat in (None, each.repeat)), -1)
    if not (wrong := [at for at, sample in enumerate(samples) if _is_wrong(sample)]):
        return None
    before, after = [at for at in wrong if at < here], [at for at in wrong if at > here]
    previous, following = (_address(track, suite, samples[at[0]]) if at else None for at in (before[-1:], after))
    return Steps(len(before) + 1 if here in wrong else None, len(wrong), previous, following)


def _is_wrong(sample: ScoredSample) -> bool:
    return sample.score is not None and sample.score < 1


def _address(track: Track, suite: str, sample: ScoredSample) -> str:
    endpoint = web_part(track).task_page or ""
    return url_for(endpoint, suite=suite, task=sample.task_id, model=sample.model, repeat=sample.repeat or None)
