"""For the operator: voters, exclusions, retired models and withdrawn archives."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.rulings import RulingRequest
from cubemark_schema.base import checked
from cubemark_web.visitor import api, require_operator

blueprint = Blueprint("voters", __name__)

_CONFIRMATIONS = {
    "excluded": "Excluded. Their votes move no rating.",
    "retired": "The model is retired, and is in no more matchups.",
    "withdrawn": "The archive is withdrawn, with every vote on its builds.",
    "restored": "Restored. The ruling no longer holds.",
}


@blueprint.before_request
def refuse_visitors() -> None:
    require_operator("This page is for the operator.")


@blueprint.get("/voters")
def show() -> str:
    voting = api(VotingClient)
    report = voting.voters(request.args.get("suite") or voting.arena_suites(request.args.get("track") or None).default)
    suite = api(GenerationClient).describe(report.suite)
    g.track, g.is_private = suite.track, suite.private
    retired = {ruling.subject for ruling in report.rulings if ruling.kind == "model"}
    return render_template(
        "voters.html",
        report=report,
        confirmation=_CONFIRMATIONS.get(request.args.get("done", "")),
        names=list(dict.fromkeys([*(each.name for each in voting.arena_suites("all").suites), report.suite])),
        models=sorted({row.model for row in voting.leaderboard(report.suite).rows} - retired),
    )


@blueprint.post("/voters")
def rule() -> ResponseReturnValue:
    given = {name: request.form[name] for name in RulingRequest.model_fields if name in request.form}
    ruling = api(VotingClient).rule(checked(RulingRequest, **given))
    return redirect(url_for(".show", suite=request.args.get("suite"), done=ruling.verdict), 303)
