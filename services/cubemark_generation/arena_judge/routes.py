"""Asking for a model judge's work over HTTP."""

from contextlib import closing

from flask import Response
from pydantic import BaseModel

from cubemark_generation.arena_judge.judging import ArenaJudging, load_report, save_report
from cubemark_generation.runs.routes import refuse_secrets
from cubemark_models.errors import ModelUnusable
from cubemark_runtime.auth.access import require_key
from cubemark_runtime.http.service import NEEDS_ADMIN_KEY, current_runtime, public_api, respond
from cubemark_schema.arena.judging import (
    ARENA_JUDGE_REQUESTED,
    ArenaJudgeEstimate,
    ArenaJudgeReport,
    ArenaJudgeRequest,
    ArenaJudgeRequested,
)
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.models import ModelSpec

api = public_api("judging", __name__)


class RequestPath(BaseModel):
    id: str


@api.post(
    "/runs/arena-judge", responses={200: ArenaJudgeEstimate, 202: ArenaJudgeReport, 404: None}, security=NEEDS_ADMIN_KEY
)
def start_arena_judge(body: ArenaJudgeRequest) -> Response:
    """Have a vision model compare a suite's builds or scenes

    Needs an `admin` key, and spends the server's provider keys. Poll the request until it is no longer `running`.
    A dry run answers 200 with an estimate.
    """
    require_key("admin")
    runtime = current_runtime()
    if isinstance(body.judge, ModelSpec):
        refuse_secrets(body.judge)
    judging = ArenaJudging(runtime, body)
    if body.dry_run:
        return respond(judging.estimate())
    try:
        with closing(judging.pair_judge):
            judging.pair_judge.check_usable(body.budget_usd)
    except ModelUnusable as error:
        raise BadInput(str(error)) from error
    with runtime.database.begin() as transaction:
        save_report(runtime, transaction, judging.report)
        runtime.queue.enqueue(
            transaction, ARENA_JUDGE_REQUESTED, ArenaJudgeRequested(id=judging.report.id, request=body)
        )
    return respond(judging.report, 202)


@api.get("/runs/arena-judge/<id>", responses={200: ArenaJudgeReport}, security=NEEDS_ADMIN_KEY)
def show_arena_judge_request(path: RequestPath) -> Response:
    """Show how far a model judge has got

    Needs an `admin` key.
    """
    require_key("admin")
    if (report := load_report(current_runtime(), path.id)) is None:
        raise NotFound("There is no such request. Give the `id` that starting it answered with.")
    return respond(report)
