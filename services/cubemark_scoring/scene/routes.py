"""The scene leaderboard's routes, those of the results behind it, and judging for other services."""

from flask import Response, current_app
from pydantic import BaseModel, Field

from cubemark_runtime.auth.access import is_operator
from cubemark_runtime.http.downloads import CSV_RESPONSE, columns_of, leaderboard_csv
from cubemark_runtime.http.paging import respond_with_page
from cubemark_runtime.http.service import (
    OPTIONAL_KEY,
    internal_api,
    public_api,
    respond,
)
from cubemark_schema.base import Provenance
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.paging import LongPaging
from cubemark_schema.scene.boards import SceneCaseResults, SceneLeaderboard, SceneResults, SceneRow
from cubemark_schema.scene.runs import JudgeQuoteRequest, JudgeRequest
from cubemark_scoring.provenance import served
from cubemark_scoring.routes import guard_tasks
from cubemark_scoring.scene.boards import SceneBoards
from cubemark_scoring.scene.judging.allowance import Allowance
from cubemark_scoring.scene.scores import SceneTask
from cubemark_tracks.scene.rules import RULE_SET

DEFAULT_SUITE = "scene-research"

api = public_api("scene results", __name__)
internal = internal_api(__name__)


class SceneSuiteQuery(BaseModel):
    suite: str = Field(default=DEFAULT_SUITE, description="A scene suite's name.")
    judge: str | None = Field(default=None, description="A judge's id or name. By default the one that scored most.")


class SceneBoardQuery(SceneSuiteQuery):
    provenance: Provenance | None = Field(default=None, description="Only these entrants. Their ranks stay the same.")


class SceneResultsQuery(SceneSuiteQuery, LongPaging):
    model: str | None = Field(default=None, description="Only this model's, by its label on the leaderboard.")


class SceneCaseQuery(SceneSuiteQuery):
    task: str = Field(description="A case's id.")


@api.get("/leaderboards/scene", responses={200: SceneLeaderboard})
def show_scene_leaderboard(query: SceneBoardQuery) -> Response:
    """Rank a scene suite's entrants under one judge"""
    return respond(_board(query))


@api.get("/leaderboards/scene.csv", responses=CSV_RESPONSE)
def download_scene_leaderboard(query: SceneBoardQuery) -> Response:
    """Download a scene leaderboard's rows

    Entries that are only reported are in the JSON alone.
    """
    board = _board(query)
    judge = board.judge.name if board.judge else None
    conditions = {"fingerprint": board.fingerprint, "rule_set": board.rule_set, "judge": judge}
    return leaderboard_csv(board.suite, board.rows, columns_of(SceneRow), conditions)


@api.get("/results/scene", responses={200: SceneResults}, security=OPTIONAL_KEY)
def list_scene_results(query: SceneResultsQuery) -> Response:
    """List a scene suite's scenes with their scores, case by case

    A private suite's need an `admin` key.
    """
    boards = _boards()
    suite = boards.suite(query.suite or DEFAULT_SUITE)
    guard_tasks(suite)
    judge = boards.judge(suite, query.judge)
    entries = [
        boards.entry(task, sample, judge).summary() for task, sample in boards.samples(suite, query.model or None)
    ]
    whole = SceneResults(suite=suite.name, rule_set=RULE_SET, judge=judge, entries=entries)
    return respond_with_page(whole, "entries", query)


@api.get("/results/scene/case", responses={200: SceneCaseResults}, security=OPTIONAL_KEY)
def show_scene_case(query: SceneCaseQuery) -> Response:
    """Show every agent's scene for a case, with its faults and the steps that built it

    Requirements are shown only to an `admin` key, which a private suite's cases need.
    """
    boards = _boards()
    suite = boards.suite(query.suite or DEFAULT_SUITE)
    guard_tasks(suite)
    task = next((task for task in boards.tasks(suite).values() if task.id == query.task), None)
    if task is None:
        raise NotFound(f"{suite.name} has no case {query.task[:120]!r}. /api/v1/suites/{suite.name}/tasks lists them.")
    judge, operator = boards.judge(suite, query.judge), is_operator()
    entries = [
        boards.entry(task, each, judge).detail(operator=operator) for each in boards.samples_of_case(suite, task)
    ]
    return respond(
        SceneCaseResults(
            suite=suite.name,
            task_id=task.id,
            description=task.case.description,
            rule_set=RULE_SET,
            judge=judge,
            entries=sorted(entries, key=lambda entry: (entry.partial and judge is not None, -entry.score)),
        )
    )


@internal.post("/scene/judgements")
def judge_scene(body: JudgeRequest) -> Response:
    scores, allowance = _boards().scores, Allowance(body.allowance_usd)
    if body.probe:
        return respond(scores.probe(body.probe, allowance))
    if not body.task or not body.scene_id:
        raise BadInput("Give a task and a scene_id, or a probe.")
    return respond(scores.judge(SceneTask.read(body.task), body.scene_id, allowance))


@internal.post("/scene/quotes")
def quote_judging(body: JudgeQuoteRequest) -> Response:
    return respond(_boards().scores.quote(zip(map(SceneTask.read, body.tasks), body.scene_ids, strict=True)))


def _board(query: SceneBoardQuery) -> SceneLeaderboard:
    boards = _boards()
    suite = boards.suite(query.suite or DEFAULT_SUITE)
    return served(boards.board(suite, boards.judge(suite, query.judge)), suite, query.provenance)


def _boards() -> SceneBoards:
    boards: SceneBoards = current_app.extensions["boards"]["scene"]
    return boards
