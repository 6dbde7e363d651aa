"""The routes of the scenes behind a leaderboard, and judging for other services."""

from typing import TypeVar

from flask import Response, current_app
from pydantic import BaseModel, Field

from cubemark_runtime.auth.access import is_operator
from cubemark_runtime.clients.voting import VotingClient
from cubemark_runtime.http.paging import next_url, respond_with_page
from cubemark_runtime.http.service import (
    OPTIONAL_KEY,
    current_runtime,
    internal_api,
    public_api,
    respond,
)
from cubemark_schema.errors import BadInput
from cubemark_schema.paging import MAX_LONG_LIMIT, LongPaging
from cubemark_schema.scene.boards import BestScene, BestScenes, SceneCaseResults, SceneEntry, SceneResults
from cubemark_schema.scene.runs import JudgeQuoteRequest, JudgeRequest
from cubemark_schema.suites import Suite
from cubemark_schema.tracks import SCENE
from cubemark_scoring.current import JUDGE_FIELD, current_boards, guarded_suite
from cubemark_scoring.tracks.scene.boards import SceneBoardRules, scene_task
from cubemark_scoring.tracks.scene.cases import scene_rules, summarise_cases
from cubemark_scoring.tracks.scene.judging.requests import JudgeRequests
from cubemark_scoring.tracks.scene.scores import SceneTask
from cubemark_tracks.scene.rules import RULE_SET

api = public_api("scene results", __name__)
internal = internal_api(__name__)

EntryT = TypeVar("EntryT", bound=SceneEntry)


class SceneSuiteQuery(BaseModel):
    suite: str = Field(default=SCENE.main_suite, description="A scene suite's name.")
    judge: str | None = JUDGE_FIELD


class SceneResultsQuery(SceneSuiteQuery, LongPaging):
    model: str | None = Field(default=None, description="Only this model's, by its label on the leaderboard.")


class SceneCaseQuery(SceneSuiteQuery):
    task: str = Field(description="A case's id.")
    offset: int = Field(default=0, ge=0, le=1_000_000, description="How many scenes to skip.")
    limit: int | None = Field(default=None, ge=1, le=MAX_LONG_LIMIT, description="The most scenes. By default, all.")


class BestScenesQuery(SceneSuiteQuery, LongPaging):
    pass


class IdPath(BaseModel):
    id: str


@api.get("/results/scene", responses={200: SceneResults}, security=OPTIONAL_KEY)
def list_scene_results(query: SceneResultsQuery) -> Response:
    """List a scene suite's scenes with their scores, case by case

    A private suite's need an `admin` key.
    """
    boards, suite, judge = guarded_suite(query.suite or SCENE.main_suite, SCENE, judge=query.judge)
    results, more = boards.page_of_results(suite, query.model, query)
    entries = _blinded(suite, [scene.summary() for scene in _rules().scenes(boards.tasks(suite), results, judge)])
    following = next_url(query, more=more)
    return respond(SceneResults(suite=suite.name, rule_set=RULE_SET, judge=judge, entries=entries, next=following))


@api.get("/results/scene/best", responses={200: BestScenes}, security=OPTIONAL_KEY)
def list_best_scenes(query: BestScenesQuery) -> Response:
    """List the best scene of each case of a suite

    A private suite's need an `admin` key.
    """
    boards, suite, judge = guarded_suite(query.suite or SCENE.main_suite, SCENE, judge=query.judge)
    found = summarise_cases(boards, suite, judge)
    best = [case.best for placed in boards.tasks(suite).values() if (case := found.get(placed.task.id)) and case.best]
    cases = [
        BestScene(task_id=entry.task_id, scene_count=found[entry.task_id].scene_count, best=entry)
        for entry in _blinded(suite, best)
    ]
    return respond_with_page(BestScenes(suite=suite.name, judge=judge, cases=cases), "cases", query)


@api.get("/results/scene/case", responses={200: SceneCaseResults}, security=OPTIONAL_KEY)
def show_scene_case(query: SceneCaseQuery) -> Response:
    """Show every agent's scene for a case, with its faults and the steps that built it

    Requirements are shown only to an `admin` key, which a private suite's cases need.
    """
    boards, suite, judge = guarded_suite(query.suite or SCENE.main_suite, SCENE, judge=query.judge)
    task, operator = boards.task(suite, query.task), is_operator()
    case = summarise_cases(boards, suite, judge).get(task.task.id)
    results = {(*each.entrant, each.repeat): each for each in boards.results_of_task(suite, task)}
    ordered = [results[key] for key in (case.order if case else []) if key in results]
    scenes = _rules().scenes(boards.tasks(suite), ordered[query.offset :][: query.limit], judge)
    return respond(
        SceneCaseResults(
            suite=suite.name,
            task_id=task.task.id,
            description=scene_task(task).case.description,
            rule_set=RULE_SET,
            judge=judge,
            entries=_blinded(suite, [scene.detail(operator=operator) for scene in scenes]),
            total=len(ordered),
        )
    )


@internal.post("/scene/judgings")
def start_judging(body: JudgeRequest) -> Response:
    if not body.probe and not (body.task and body.scene_id):
        raise BadInput("Give a task and a scene_id, or a probe.")
    return respond(_requests().start(body))


@internal.get("/scene/judgings/<id>")
def show_judging(path: IdPath) -> Response:
    return respond(_requests().report(path.id))


@internal.post("/scene/judgings/<id>/stop")
def stop_judging(path: IdPath) -> Response:
    return respond(_requests().stop(path.id))


@internal.get("/scene/judge-bills/<id>")
def show_judge_bill(path: IdPath) -> Response:
    return respond(_requests().bill_of_run(path.id))


@internal.post("/scene/quotes")
def quote_judging(body: JudgeQuoteRequest) -> Response:
    return respond(_rules().scores.quote(zip(map(SceneTask.read, body.tasks), body.scene_ids, strict=True)))


def _requests() -> JudgeRequests:
    requests: JudgeRequests = current_app.extensions.setdefault(
        "judge_requests", JudgeRequests(current_runtime(), _rules().scores)
    )
    return requests


def _blinded(suite: Suite, entries: list[EntryT]) -> list[EntryT]:
    """Unless the caller is the operator, remove all that would show a scene which has had too few votes."""
    runtime = current_runtime()
    if not runtime.settings.blind_votes or is_operator():
        return entries
    voting = runtime.client(VotingClient)
    named = {model: voting.named_builds(suite.name, model) for model in {entry.model for entry in entries}}
    hidden: dict[str, object] = {"withheld": True, "scene_id": None, "steps": [], "measurement": None}
    return [
        entry.model_copy(update={name: value for name, value in hidden.items() if hasattr(entry, name)})
        if entry.scene_id and entry.scene_id not in named[entry.model]
        else entry
        for entry in entries
    ]


def _rules() -> SceneBoardRules:
    return scene_rules(current_boards())
