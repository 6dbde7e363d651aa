"""The grid leaderboard's routes, and those of the results behind it."""

from flask import Response, current_app
from pydantic import BaseModel, Field

from cubemark_runtime.http.downloads import CSV_RESPONSE, columns_of, leaderboard_csv
from cubemark_runtime.http.paging import respond_with_page
from cubemark_runtime.http.service import OPTIONAL_KEY, public_api, respond
from cubemark_schema.base import Provenance
from cubemark_schema.errors import NotFound
from cubemark_schema.grid.boards import GridAnswers, GridLeaderboard, GridRow, GridTaskResults
from cubemark_schema.paging import LongPaging, Paging
from cubemark_scoring.boards import Boards
from cubemark_scoring.grid.answers import diagnosed_answers, task_results
from cubemark_scoring.grid.tasks import GridTask
from cubemark_scoring.provenance import served
from cubemark_scoring.routes import guard_tasks

DEFAULT_SUITE = "grid-main"

api = public_api("grid results", __name__)


class GridSuiteQuery(BaseModel):
    suite: str = Field(default=DEFAULT_SUITE, description="A grid suite's name.")


class GridBoardQuery(GridSuiteQuery):
    provenance: Provenance | None = Field(default=None, description="Only these entrants. Their ranks stay the same.")


class GridResultsQuery(GridSuiteQuery, LongPaging):
    model: str = Field(description="A model's label, as the leaderboard gives it.")


class GridAnswersQuery(GridSuiteQuery, Paging):
    task: str = Field(description="A task's id.")
    model: str | None = Field(default=None, description="Only this model's answers.")


@api.get("/leaderboards/grid", responses={200: GridLeaderboard})
def show_grid_leaderboard(query: GridBoardQuery) -> Response:
    """Rank a grid suite's entrants by exact match"""
    return respond(_board(query))


@api.get("/leaderboards/grid.csv", responses=CSV_RESPONSE)
def download_grid_leaderboard(query: GridBoardQuery) -> Response:
    """Download a grid leaderboard's rows

    Each row's `summary`, and the entries that are only reported, are in the JSON alone.
    """
    board, columns = _board(query), columns_of(GridRow, without=["summary"])
    return leaderboard_csv(board.suite, board.rows, columns, {"fingerprint": board.fingerprint})


@api.get("/results/grid", responses={200: GridTaskResults}, security=OPTIONAL_KEY)
def list_grid_results(query: GridResultsQuery) -> Response:
    """List a model's results on a grid suite, task by task

    A private suite's need an `admin` key.
    """
    boards = _boards()
    suite = boards.suite(query.suite)
    guard_tasks(suite)
    entrants = [entrant for entrant in boards.store.revisions(suite.conditions_hash) if entrant.model == query.model]
    results = [result for entrant in entrants for result in boards.results(suite, entrant)]
    if not results:
        raise NotFound(f"{query.model[:80]!r} has no results on {suite.name}. Its leaderboard lists those that do.")
    whole = GridTaskResults(suite=suite.name, model=query.model, results=task_results(boards.tasks(suite), results))
    return respond_with_page(whole, "results", query)


@api.get("/results/grid/answers", responses={200: GridAnswers}, security=OPTIONAL_KEY)
def list_grid_answers(query: GridAnswersQuery) -> Response:
    """List models' answers to a grid task, with a diagnosis of each wrong one

    A private suite's need an `admin` key.
    """
    boards = _boards()
    suite = boards.suite(query.suite)
    guard_tasks(suite)
    for task_hash, task in boards.tasks(suite).items():
        if task.id == query.task:
            results = boards.store.of_task(suite.conditions_hash, task_hash)
            wanted = [result for result in results if query.model in (None, result.entrant.model)]
            return respond_with_page(diagnosed_answers(suite.name, task, wanted), "answers", query)
    raise NotFound(f"{suite.name} has no task {query.task[:120]!r}. /api/v1/suites/{suite.name}/tasks lists them.")


def _board(query: GridBoardQuery) -> GridLeaderboard:
    boards = _boards()
    suite = boards.suite(query.suite or DEFAULT_SUITE)
    return served(boards.board(suite), suite, query.provenance)


def _boards() -> Boards[GridTask, GridRow, GridLeaderboard]:
    boards: Boards[GridTask, GridRow, GridLeaderboard] = current_app.extensions["boards"]["grid"]
    return boards
