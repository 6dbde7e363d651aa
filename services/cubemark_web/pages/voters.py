"""For the operator: suspicious voters, exclusions and retired models."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.rulings import RulingRequest
from cubemark_schema.base import checked
from cubemark_schema.errors import Unauthorized
from cubemark_web.visitor import api, is_operator

blueprint = Blueprint("voters", __name__)


@blueprint.before_request
def require_operator() -> None:
    if not is_operator():
        raise Unauthorized("This page is for the operator. Sign in with an admin key to see it.")


@blueprint.get("/voters")
def show() -> str:
    voting = api(VotingClient)
    report = voting.voters(request.args.get("suite") or None)
    retired = {ruling.subject for ruling in report.rulings if ruling.kind == "model"}
    return render_template(
        "voters.html",
        report=report,
        names=list(dict.fromkeys([*(suite.name for suite in voting.arena_suites().suites), report.suite])),
        models=sorted({row.model for row in voting.leaderboard(report.suite).rows} - retired),
    )


@blueprint.post("/voters")
def rule() -> ResponseReturnValue:
    given = {name: request.form[name] for name in RulingRequest.model_fields if name in request.form}
    api(VotingClient).rule(checked(RulingRequest, **given))
    return redirect(url_for(".show", suite=request.args.get("suite")), 303)
