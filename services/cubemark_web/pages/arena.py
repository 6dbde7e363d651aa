"""The arena. Its script fetches matchups and votes, so the page itself knows of no build."""

from flask import Blueprint, abort, render_template, request

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.votes import BLIND_PASS_PAGE
from cubemark_web.suite_choice import choose_suite
from cubemark_web.visitor import api

blueprint = Blueprint("arena", __name__)


@blueprint.get("/arena")
def show() -> str:
    suite, offered = choose_suite(api(VotingClient).arena_suites(), lambda other: other.pair_count > 0)
    if suite is None or not suite.pair_count:
        return render_template("no_builds.html", heading="Arena", suite=suite, names=offered)
    return render_template("arena.html", suite=suite, names=offered)


@blueprint.get("/blind-pass")
def show_blind_pass() -> str:
    """`cubemark compare --vote` serves this page at a secret address, beside the routes that its script calls."""
    if BLIND_PASS_PAGE not in request.environ:
        abort(404)
    return render_template("blind_pass.html", suite=None, names=[])
