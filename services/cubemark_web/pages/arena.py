"""The arena. Its script fetches matchups and votes, so the page itself knows of no build or scene."""

from flask import Blueprint, abort, g, render_template, request, url_for

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.judging import VerdictQuery
from cubemark_schema.arena.votes import BLIND_PASS_PAGE
from cubemark_schema.base import checked
from cubemark_schema.tracks import TRACKS
from cubemark_web.choices import chosen_arena_suite, chosen_values
from cubemark_web.visitor import api

blueprint = Blueprint("arena", __name__)

VERDICTS_PER_PAGE = 10


@blueprint.get("/arena")
def show() -> str:
    """`?track=` says whose default suite is meant. The switcher offers the suites of every track."""
    voting = api(VotingClient)
    suites = voting.arena_suites("all")
    if not request.args.get("suite"):
        suites = suites.model_copy(update={"default": voting.arena_suites(request.args.get("track") or None).default})
    suite, offered = chosen_arena_suite(suites, lambda other: other.pair_count > 0)
    g.track = suite.track if suite else None
    if suite is None or not suite.pair_count:
        return render_template("no_builds.html", heading="Arena", suite=suite, names=offered)
    track = TRACKS[suite.track]
    board_url = url_for("leaderboard.show", suite=suite.name, by="votes" if track.score else None)
    return render_template("arena.html", suite=suite, names=offered, track=track, board_url=board_url)


@blueprint.get("/arena/verdicts")
def show_verdicts() -> str:
    given = chosen_values("suite", "judge", "model", "task", "offset")
    query = checked(VerdictQuery, **given, limit=VERDICTS_PER_PAGE)
    page = api(VotingClient).verdicts(query)
    g.track = api(GenerationClient).describe(page.suite).track
    return render_template("verdicts.html", page=page, query=query)


@blueprint.get("/blind-pass")
def show_blind_pass() -> str:
    """`cubemark compare --vote` serves this page at a secret address, beside the routes that its script calls."""
    if BLIND_PASS_PAGE not in request.environ:
        abort(404)
    return render_template("blind_pass.html", suite=None, names=[])
