"""The generation service's routes."""

import base64
import secrets
from typing import Any

from flask import Response, url_for
from pydantic import BaseModel, Field

from cubemark_generation.jobs import plan_request
from cubemark_generation.runs.blinding import without_blind_builds
from cubemark_generation.runs.entrant_clients import EntrantClients
from cubemark_generation.runs.entrants import official_names
from cubemark_generation.runs.estimates import estimate
from cubemark_generation.runs.plans import enrol
from cubemark_generation.runs.reports import Reports
from cubemark_generation.runs.run_states import cancel
from cubemark_generation.runs.tool_results import tool_results
from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.tracks import generation_part
from cubemark_models.errors import ModelUnusable
from cubemark_models.providers import HEADER_VARIABLE
from cubemark_runtime.auth.access import is_operator, presented_key, require_key
from cubemark_runtime.auth.keys import check_allowed, is_allowed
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
from cubemark_schema.errors import BadInput, NotFound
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
from cubemark_schema.suites import (
    BriefedTask,
    PictureLink,
    PublicTask,
    Suite,
    SuiteList,
    SuiteWithTasks,
    Task,
    TaskPage,
)

suites = public_api("suites", __name__)
runs = public_api("runs", __name__)
internal = internal_api(__name__)

_PICTURE_RESPONSE: dict[Any, Any] = {
    200: {"description": "The picture.", "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}
}


class SuitePath(BaseModel):
    name: str


class IdPath(BaseModel):
    id: str


class TaskQuery(Paging):
    briefs: bool | None = Field(default=None, description="Add to each task the first message that a run sends.")


class PictureQuery(BaseModel):
    task: str = Field(description="The task's id.")
    number: int = Field(ge=1, description="Which of its pictures, from 1.")


class RunQuery(Paging):
    suite: str | None = None
    model: str | None = None


@suites.get("/suites", responses={200: SuiteList})
def list_suites(query: Paging) -> Response:
    """List the suites"""
    return respond_with_page(SuiteList(suites=[suite.in_public() for suite in _catalog().all()]), "suites", query)


@suites.get("/suites/<name>", responses={200: Suite}, security=OPTIONAL_KEY)
def show_suite(path: SuitePath) -> Response:
    """Show a suite

    A private suite's conditions need a key that it allows.
    """
    suite = _catalog().describe(path.name)
    key = presented_key() if suite.private else None
    return respond(suite if is_allowed(key, suite) else suite.in_public())


@suites.get("/suites/<name>/tasks", responses={200: TaskPage}, security=OPTIONAL_KEY)
def list_tasks(path: SuitePath, query: TaskQuery) -> Response:
    """List a suite's tasks

    A private suite's need a key that it allows.
    """
    found = _allowed_suite(path.name)
    tasks = [
        _briefed(found.suite, task) if query.briefs else PublicTask(id=task.id, prompt=task.prompt)
        for task in found.tasks[query.offset : query.end]
    ]
    following = next_url(query, more=query.end < len(found.tasks))
    return respond(TaskPage(fingerprint=found.suite.fingerprint, tasks=tasks, next=following))


@suites.get("/suites/<name>/picture", responses=_PICTURE_RESPONSE, security=OPTIONAL_KEY)
def show_picture(path: SuitePath, query: PictureQuery) -> Response:
    """Get one of a task's pictures

    Listing the tasks with `briefs` gives their addresses. A private suite's need a key that it allows.
    """
    found = _allowed_suite(path.name)
    task = next((task for task in found.tasks if task.id == query.task), None)
    pictures = generation_part(found.suite.track).first_prompt(found.suite.conditions, task).pictures if task else ()
    if query.number > len(pictures):
        raise NotFound(
            f"{path.name} has no picture {query.number} for a task {query.task[:80]!r}. "
            "List its tasks with `briefs` for their pictures."
        )
    picture = pictures[query.number - 1]
    return Response(base64.b64decode(picture.base64), mimetype=picture.media_type)


@internal.get("/suites/<name>")
def show_suite_with_tasks(path: SuitePath) -> Response:
    return respond(_catalog().get(path.name))


@internal.get("/suites/<name>/heading")
def show_suite_heading(path: SuitePath) -> Response:
    return respond(_catalog().describe(path.name))


@internal.get("/official-names")
def list_official_names() -> Response:
    return respond(OfficialNames(names=official_names(current_runtime())))


@runs.post("/runs", responses={200: Estimate, 202: RunPage, 404: None, 409: None}, security=NEEDS_ADMIN_KEY)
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


@runs.get("/runs", responses={200: RunPage}, security=OPTIONAL_KEY)
def list_runs(query: RunQuery) -> Response:
    """List runs, newest first"""
    found = _reports().runs(query.suite, query.model, query.offset, query.limit + 1)
    return respond(RunPage(runs=found[: query.limit], next=next_url(query, more=len(found) > query.limit)))


@runs.get("/runs/<id>", responses={200: RunDetail}, security=OPTIONAL_KEY)
def show_run(path: IdPath) -> Response:
    """Show a run with its samples

    Without an `admin` key, a build that the arena still keeps blind has no `result`.
    """
    detail = _reports().detail(path.id)
    return respond(detail if is_operator() else without_blind_builds(current_runtime(), detail))


@runs.post("/runs/<id>/cancel", responses={200: Run, 404: None}, security=NEEDS_ADMIN_KEY)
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


@runs.get("/samples/<id>/attempts", responses={200: AttemptList}, security=NEEDS_ADMIN_KEY)
def list_attempts(path: IdPath, query: Paging) -> Response:
    """List a sample's prompts and raw replies

    Needs an `admin` key.
    """
    require_key("admin")
    found = AttemptList(attempts=_reports().attempts(path.id), unanswered=_reports().unanswered(path.id))
    return respond_with_page(found, "attempts", query)


@runs.get("/samples/<id>/tool-results", responses={200: ToolResultList, 404: None}, security=NEEDS_ADMIN_KEY)
def list_tool_results(path: IdPath, query: Paging) -> Response:
    """List what an agent's tools told it, with their pictures

    Needs an `admin` key.
    """
    require_key("admin")
    return respond_with_page(ToolResultList(results=tool_results(current_runtime(), path.id)), "results", query)


def _catalog() -> SuiteCatalog:
    return SuiteCatalog(current_runtime().database)


def _allowed_suite(name: str) -> SuiteWithTasks:
    if (suite := _catalog().describe(name)).private:
        check_allowed(require_key("submit"), suite)
    return _catalog().get(name)


def _briefed(suite: Suite, task: Task) -> BriefedTask:
    part = generation_part(suite.track)
    pictures = [
        PictureLink(caption=caption, url=url_for(".show_picture", name=suite.name, task=task.id, number=number))
        for number, caption in enumerate(part.captions(task), 1)
    ]
    brief = task.prompt if pictures else part.first_prompt(suite.conditions, task).user
    return BriefedTask(id=task.id, prompt=task.prompt, brief=brief, pictures=pictures)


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
