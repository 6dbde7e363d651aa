"""The routes that describe suites and hand out their tasks."""

import base64
from typing import Any

from flask import Response, url_for
from pydantic import BaseModel, Field

from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.tracks import generation_part
from cubemark_runtime.auth.access import presented_key, require_key
from cubemark_runtime.auth.keys import check_allowed, is_allowed
from cubemark_runtime.http.paging import next_url, respond_with_page
from cubemark_runtime.http.service import (
    OPTIONAL_KEY,
    current_runtime,
    internal_api,
    public_api,
    respond,
)
from cubemark_schema.errors import NotFound
from cubemark_schema.paging import Paging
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

api = public_api("suites", __name__)
internal = internal_api(__name__)

_PICTURE_RESPONSE: dict[Any, Any] = {
    200: {"description": "The picture.", "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}
}


class SuitePath(BaseModel):
    name: str


class TaskQuery(Paging):
    briefs: bool | None = Field(default=None, description="Add to each task the first message that a run sends.")


class PictureQuery(BaseModel):
    task: str = Field(description="The task's id.")
    number: int = Field(ge=1, description="Which of its pictures, from 1.")


@api.get("/suites", responses={200: SuiteList})
def list_suites(query: Paging) -> Response:
    """List the suites"""
    return respond_with_page(SuiteList(suites=[suite.in_public() for suite in _catalog().all()]), "suites", query)


@api.get("/suites/<name>", responses={200: Suite}, security=OPTIONAL_KEY)
def show_suite(path: SuitePath) -> Response:
    """Show a suite

    A private suite's conditions need a key that it allows.
    """
    suite = _catalog().describe(path.name)
    key = presented_key() if suite.private else None
    return respond(suite if is_allowed(key, suite) else suite.in_public())


@api.get("/suites/<name>/tasks", responses={200: TaskPage}, security=OPTIONAL_KEY)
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


@api.get("/suites/<name>/picture", responses=_PICTURE_RESPONSE, security=OPTIONAL_KEY)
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
