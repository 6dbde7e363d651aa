"""Replay and practice."""

from flask import Response, current_app
from pydantic import BaseModel

from cubemark_runtime.http.paging import respond_with_page
from cubemark_runtime.http.service import public_api, respond
from cubemark_schema.grid.play import FamilyCards, PracticeChoice, Replay, ReplayIndex
from cubemark_schema.paging import LongPaging, Paging
from cubemark_simulation.generator import practice_trajectory
from cubemark_simulation.public_suites import PublicSuites
from cubemark_simulation.replays import card_of, replay_of
from cubemark_tracks.grid.families import FAMILIES

api = public_api("grid", __name__)

PRACTICE_SHAPES = {2: (6, 6), 3: (3, 4, 4), 4: (2, 2, 3, 3)}
"""Small enough to work out by hand, and to paint on a phone."""


class ReplaySuiteQuery(BaseModel):
    suite: str


class ReplaysQuery(ReplaySuiteQuery, LongPaging):
    pass


class ReplayTaskQuery(ReplaySuiteQuery):
    task: str


@api.get("/grid/families", responses={200: FamilyCards})
def list_families(query: Paging) -> Response:
    """List the families of rules, each with a worked example"""
    return respond_with_page(FamilyCards(families=[card_of(family) for family in FAMILIES.values()]), "families", query)


@api.get("/grid/replays", responses={200: ReplayIndex, 403: None})
def list_replays(query: ReplaysQuery) -> Response:
    """List the tasks that can be replayed

    A private suite is refused, whoever asks.
    """
    return respond_with_page(_suites().index(query.suite), "entries", query)


@api.get("/grid/replay", responses={200: Replay, 403: None})
def show_replay(query: ReplayTaskQuery) -> Response:
    """Replay a task, event by event

    A private suite is refused, whoever asks.
    """
    return respond(replay_of(_suites().trajectory(query.suite, query.task)))


@api.get("/grid/practice", responses={200: Replay})
def show_practice(query: PracticeChoice) -> Response:
    """Make a small world to practise on

    It comes with its solution, and is never a test instance.
    """
    shape = PRACTICE_SHAPES[query.dimension]
    return respond(replay_of(practice_trajectory(query.family, shape, query.seed, query.length)))


def _suites() -> PublicSuites:
    suites: PublicSuites = current_app.extensions["public_suites"]
    return suites
