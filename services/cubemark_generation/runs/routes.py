"""The routes that start, show and cancel runs."""

import secrets

from flask import Response
from pydantic import BaseModel

from cubemark_generation.jobs import plan_request
from cubemark_generation.runs.blinding import without_blind_builds
from cubemark_generation.runs.entrant_clients import EntrantClients
from cubemark_generation.runs.entrants import official_names
from cubemark_generation.runs.estimates import estimate
from cubemark_generation.runs.plans import enrol
from cubemark_generation.runs.reports import Reports
from cubemark_generation.runs.run_states import cancel
from cubemark_generation.runs.tool_results import tool_results
from cubemark_models.errors import ModelUnusable
from cubemark_models.providers import HEADER_VARIABLE
from cubemark_runtime.auth.access import is_operator, require_key
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.http.paging import next_url, respond_with_page
from cubemark_runtime.http.service import (
    NEEDS_ADMIN_KEY,
    OPTIONAL_KEY,
    current_runtime,
    internal_api,
    public_api,
    respond,
)
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from cubemark_schema.paging import Paging
from cubemark_schema.runs import (
    RUN_CANCELLED,
    RUN_REQUESTED,
    AttemptList,
    Estimate,
    Run,
    RunCancelled,
    RunDetail,
    RunPage,
    RunRequest,
    RunRequested,
    ToolResultList,
)
from cubemark_schema.submissions import OfficialNames

api = public_api("runs", __name__)
internal = internal_api(__name__)


class IdPath(BaseModel):
    id: str


class RunQuery(Paging):
    suite: str | None = None
    model: str | None = None


@api.post("/runs", responses={200: Estimate, 202: RunPage, 404: None, 409: None}, security=NEEDS_ADMIN_KEY)
def start_runs(body: RunRequest) -> Response:
    """Start or continue runs

    Needs an `admin` key, and spends the server's provider keys. Poll each run until it is no longer `running`.
    A dry run answers 200 with an estimate.
    """
    require_key("admin")
    runtime = current_runtime()
    for model in body.models:
        if isinstance(model, ModelSpec):
            refuse_secrets(model)
    plan = plan_request(runtime, body)
    if body.dry_run:
        return respond(estimate(runtime, plan))
    try:
        EntrantClients(plan.entrants, runtime.environ).close()
    except ModelUnusable as error:
        raise BadInput(str(error)) from error
    plan = enrol(runtime, plan)
    # The fresh draw now exists, so the job only has to continue it, however often it is delivered.
    job = RunRequested(
        batch_id=secrets.token_hex(8),
        request=body.model_copy(update={"fresh": False}),
        run_ids=[run.id for run in plan.runs],
        asked_at=plan.asked_at,
    )
    with runtime.database.begin() as transaction:
        runtime.queue.enqueue(transaction, RUN_REQUESTED, job)
    return respond(RunPage(runs=_reports().of_plan(plan), next=None), 202)


@api.get("/runs", responses={200: RunPage}, security=OPTIONAL_KEY)
def list_runs(query: RunQuery) -> Response:
    """List runs, newest first"""
    found = _reports().runs(query.suite, query.model, query.offset, query.limit + 1)
    return respond(RunPage(runs=found[: query.limit], next=next_url(query, more=len(found) > query.limit)))


@api.get("/runs/<id>", responses={200: RunDetail}, security=OPTIONAL_KEY)
def show_run(path: IdPath) -> Response:
    """Show a run with its samples

    Without an `admin` key, a build that the arena still keeps blind has no `result`.
    """
    detail = _reports().detail(path.id)
    return respond(detail if is_operator() else without_blind_builds(current_runtime(), detail))


@api.post("/runs/<id>/cancel", responses={200: Run, 404: None}, security=NEEDS_ADMIN_KEY)
def cancel_run(path: IdPath) -> Response:
    """Cancel a run

    Needs an `admin` key. No new call is made, and calls in flight finish and are kept. Starting it again continues it.
    Its batches are cancelled at the provider, and `waiting` falls to 0 once what they had finished is collected.
    """
    require_key("admin")
    runtime = current_runtime()
    cancel(runtime.database, path.id)
    if (run := _reports().detail(path.id).run).waiting:
        with runtime.database.begin() as transaction:
            runtime.queue.enqueue(transaction, RUN_CANCELLED, RunCancelled(run_id=run.id))
    return respond(run)


@api.get("/samples/<id>/attempts", responses={200: AttemptList}, security=NEEDS_ADMIN_KEY)
def list_attempts(path: IdPath, query: Paging) -> Response:
    """List a sample's prompts and raw replies

    Needs an `admin` key.
    """
    require_key("admin")
    found = AttemptList(attempts=_reports().attempts(path.id), unanswered=_reports().unanswered(path.id))
    return respond_with_page(found, "attempts", query)


@api.get("/samples/<id>/tool-results", responses={200: ToolResultList, 404: None}, security=NEEDS_ADMIN_KEY)
def list_tool_results(path: IdPath, query: Paging) -> Response:
    """List what an agent's tools told it, with their pictures

    Needs an `admin` key.
    """
    require_key("admin")
    return respond_with_page(ToolResultList(results=tool_results(current_runtime(), path.id)), "results", query)


@internal.get("/official-names")
def list_official_names() -> Response:
    return respond(OfficialNames(names=official_names(current_runtime())))


def _reports() -> Reports:
    runtime = current_runtime()
    return Reports(runtime.database, operator=is_operator(), scoring=runtime.client(ScoringClient))


def refuse_secrets(model: ModelSpec) -> None:
    """A request is stored with its job, and may name any address: it must neither hold a secret nor fetch ours."""
    if model.key_variable and not model.key_variable.endswith("_API_KEY"):
        raise BadInput("Over HTTP, `key_variable` has to end in _API_KEY. Rename the server's variable.")
    if not all(
        name.endswith("_API_KEY") for value in model.headers.values() for name in HEADER_VARIABLE.findall(value)
    ):
        raise BadInput("Over HTTP, a variable in `headers` has to end in _API_KEY. Rename the server's variable.")
    if model.base_url and any(mark in model.base_url for mark in "@?"):
        raise BadInput("Over HTTP, `base_url` cannot hold credentials or a query. Use `key_variable`.")
