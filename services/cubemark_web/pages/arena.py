"""The arena. Its script fetches matchups and votes, so the page itself knows of no build."""

from flask import Blueprint, render_template, request

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.errors import NotFound
from cubemark_web.visitor import api

blueprint = Blueprint("arena", __name__)


@blueprint.get("/arena")
def show() -> str:
    arena = api(VotingClient).arena_suites()
    suites = {suite.name: suite for suite in arena.suites}
    name = request.args.get("suite") or arena.default
    if name and name not in suites:
        raise NotFound(f"There is no public voxel suite named {name[:80]!r}. The arena has: {', '.join(suites)}.")
    suite = suites[name] if name else None
    offered = [other.name for other in arena.suites if other.pair_count or other is suite]
    return render_template(
        "arena.html" if suite and suite.pair_count else "arena_empty.html", suite=suite, names=offered
    )
