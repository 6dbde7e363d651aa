"""The arena. Its script fetches matchups and votes, so the page itself knows of no build."""

from flask import Blueprint, render_template

from cubemark_runtime.clients.voting import VotingClient
from cubemark_web.suite_choice import choose_suite
from cubemark_web.visitor import api

blueprint = Blueprint("arena", __name__)


@blueprint.get("/arena")
def show() -> str:
    suite, offered = choose_suite(api(VotingClient).arena_suites(), lambda other: other.pair_count > 0)
    if suite is None or not suite.pair_count:
        return render_template("no_builds.html", heading="Arena", suite=suite, names=offered)
    return render_template("arena.html", suite=suite, names=offered)
