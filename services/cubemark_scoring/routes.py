"""The routes that every scored track has, and the comparison of two models."""

from pkgutil import resolve_name
from typing import Any

from flask import Response
from flask_openapi import APIBlueprint
from pydantic import BaseModel, Field, create_model

from cubemark_runtime.auth.access import is_operator
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.blueprints import FrequentQuery
from cubemark_runtime.http.downloads import CSV_RESPONSE, download_leaderboard
from cubemark_runtime.http.paging import next_url, respond_with_page
from cubemark_runtime.http.service import OPTIONAL_KEY, current_runtime, public_api, respond
from cubemark_schema.boards import BoardPart, Mistakes, MistakesQuery, ScoredBoard, ScoredSamples
from cubemark_schema.comparisons import Comparison
from cubemark_schema.paging import LongPaging, Paging
from cubemark_schema.suites import SuiteList
from cubemark_schema.tracks import Track
from cubemark_scoring import comparisons
from cubemark_scoring.current import JUDGE_FIELD, current_boards, guarded_suite
from cubemark_scoring.mistakes import find_mistakes

MOST_SUITES_COMPARED = 50

api = public_api("results", __name__)


class ModelQuery(Paging):
    model: str = Field(description="A model's label, as leaderboards give it.")


class SamplesQuery(LongPaging):
    suite: str = Field(description="A scored suite's name.")
    model: str | None = Field(default=None, description="Only this model's, by its label on the leaderboard.")
    judge: str | None = JUDGE_FIELD


class ComparisonQuery(BaseModel):
    a: str = Field(description="A model's label, as leaderboards give it.")
    b: str = Field(description="The label of the model to compare it with.")
    suite: list[str] = Field(
        default_factory=list, max_length=MOST_SUITES_COMPARED, description="Only these. By default, all that both ran."
    )
    judge: str | None = JUDGE_FIELD


class BoardQuery(BoardPart, FrequentQuery):
    suite: str


@api.get("/results/suites", responses={200: SuiteList})
def list_scored_suites(query: ModelQuery) -> Response:
    """List the scored suites on which a model may stand

    Those under whose conditions it has a result. Their leaderboards say how much of each it has covered.
    """
    entered = current_boards().store.conditions_of(query.model)
    suites = current_runtime().client(GenerationClient).suites()
    whole = SuiteList(suites=[suite for suite in suites if suite.conditions_hash in entered])
    return respond_with_page(whole, "suites", query)


@api.get("/results/samples", responses={200: ScoredSamples}, security=OPTIONAL_KEY)
def list_scored_samples(query: SamplesQuery) -> Response:
    """List a suite's samples with their scores, measures and facets

    Every scored track's have the same shape. A private suite's need an `admin` key.
    """
    boards, suite, judge = guarded_suite(query.suite, judge=query.judge)
    results, more = boards.page_of_results(suite, query.model, query)
    # One at a time, so that a sample which waits for the judge does not hide the scores of the others.
    samples = [sample for result in results for sample in boards.samples(suite, [result], judge)]
    return respond(ScoredSamples(suite=suite.name, judge=judge, samples=samples, next=next_url(query, more=more)))


@api.get("/results/mistakes", responses={200: Mistakes}, security=OPTIONAL_KEY)
def list_mistakes(query: MistakesQuery) -> Response:
    """List a model's wrong answers on a suite

    A private suite's need an `admin` key.
    """
    boards, suite, _ = guarded_suite(query.suite)
    found = find_mistakes(boards, suite, query)
    return respond(found.model_copy(update={"next": next_url(query, more=query.end < found.wrong)}))


@api.get("/results/comparison", responses={200: Comparison}, security=OPTIONAL_KEY)
def compare_models(query: ComparisonQuery) -> Response:
    """Say whether one model is better than another, suite by suite

    Only tasks that both have are paired. With an `admin` key, the operator's own blind votes are included.
    """
    suites = [name for name in query.suite if name]
    return respond(comparisons.compare(current_boards(), query.a, query.b, suites, query.judge, operator=is_operator()))


def leaderboard_routes(tracks: list[Track]) -> APIBlueprint:
    blueprint = public_api("leaderboards", __name__)
    for track in tracks:
        _add_leaderboard(blueprint, track)
    return blueprint


def _add_leaderboard(blueprint: APIBlueprint, track: Track) -> None:
    suite = (str, Field(default=track.main_suite, description=f"A {track.name} suite's name."))
    fields: dict[str, Any] = {"suite": suite, "judge": (str | None, JUDGE_FIELD)} if track.judged else {"suite": suite}
    query_shape = create_model(f"{track.title}BoardQuery", __base__=BoardQuery, **fields)

    def board(query: BoardQuery) -> ScoredBoard:
        boards = current_boards()
        found = boards.suite(query.suite or track.main_suite, track)
        return boards.board(found, boards.judge(found, getattr(query, "judge", None)), query)

    def show(query: BoardQuery) -> Response:
        return respond(board(query))

    def download(query: BoardQuery) -> Response:
        return download_leaderboard(board(query))

    shape: dict[Any, Any] = {200: resolve_name(track.board_shape)}
    for view, suffix, responses, summary in (
        (show, "", shape, f"Rank a {track.name} suite's entrants"),
        (download, ".csv", CSV_RESPONSE, f"Download a {track.name} leaderboard's rows"),
    ):
        # The OpenAPI document is made from a view's name, annotations and docstring.
        view.__name__ = f"{view.__name__}_{track.name}_leaderboard"
        view.__annotations__["query"], view.__doc__ = query_shape, summary
        blueprint.get(f"/leaderboards/{track.name}{suffix}", responses=responses)(view)
