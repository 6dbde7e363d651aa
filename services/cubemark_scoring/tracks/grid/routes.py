"""The routes of the answers behind a grid leaderboard."""

from flask import Response
from pydantic import BaseModel, Field

from cubemark_runtime.http.paging import next_url, respond_with_page
from cubemark_runtime.http.service import OPTIONAL_KEY, public_api, respond
from cubemark_schema.grid.boards import GridAnswers, GridTaskResults
from cubemark_schema.paging import LongPaging, Paging
from cubemark_schema.tracks import GRID
from cubemark_scoring.current import guarded_suite
from cubemark_scoring.tracks.grid.answers import diagnosed_answers, task_results

api = public_api("grid results", __name__)


class GridSuiteQuery(BaseModel):
    suite: str = Field(default=GRID.main_suite, description="A grid suite's name.")


class GridResultsQuery(GridSuiteQuery, LongPaging):
    model: str = Field(description="A model's label, as the leaderboard gives it.")


class GridAnswersQuery(GridSuiteQuery, Paging):
    task: str = Field(description="A task's id.")
    model: str | None = Field(default=None, description="Only this model's answers.")


@api.get("/results/grid", responses={200: GridTaskResults}, security=OPTIONAL_KEY)
def list_grid_results(query: GridResultsQuery) -> Response:
    """List a model's results on a grid suite, task by task

    A private suite's need an `admin` key.
    """
    boards, suite, _ = guarded_suite(query.suite, GRID)
    results = boards.results_of_model(suite, query.model)
    whole = GridTaskResults(suite=suite.name, model=query.model, results=task_results(boards.tasks(suite), results))
    return respond_with_page(whole, "results", query)


@api.get("/results/grid/answers", responses={200: GridAnswers}, security=OPTIONAL_KEY)
def list_grid_answers(query: GridAnswersQuery) -> Response:
    """List models' answers to a grid task, with a diagnosis of each wrong one

    A private suite's need an `admin` key.
    """
    boards, suite, _ = guarded_suite(query.suite, GRID)
    task = boards.task(suite, query.task)
    wanted = [result for result in boards.results_of_task(suite, task) if query.model in (None, result.entrant.model)]
    page = diagnosed_answers(suite.name, task, wanted[query.offset : query.end])
    return respond(
        page.model_copy(update={"total": len(wanted), "next": next_url(query, more=query.end < len(wanted))})
    )
