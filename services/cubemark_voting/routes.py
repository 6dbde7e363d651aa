"""The arena's and the voxel leaderboard's routes."""

from datetime import timedelta
from urllib.parse import urlencode

from flask import Response, current_app, request
from pydantic import BaseModel, Field

from cubemark_runtime.service import current_runtime, public_api, respond
from cubemark_schema.arena import ArenaSuites, Matchup, Reveal, Vote
from cubemark_schema.entries import BuiltPrompts, EntryPage, EntryQuery, ModelRecord
from cubemark_schema.leaderboards import VoxelLeaderboard
from cubemark_voting.arena import Arena
from cubemark_voting.breakdowns import model_record
from cubemark_voting.gallery import built_prompts, find_entries
from cubemark_voting.tokens import new_id, open_voter, seal_voter

VOTER_COOKIE = "cubemark_voter"
VOTER_LIFETIME = timedelta(days=365)

api = public_api("arena", __name__)


class SuiteQuery(BaseModel):
    suite: str | None = Field(default=None, description="A voxel suite's name. The arena's default if left out.")


class ModelQuery(SuiteQuery):
    model: str


@api.get("/arena/suites", responses={200: ArenaSuites})
def list_arena_suites() -> Response:
    """List the suites that can be voted on."""
    return respond(_arena().suites())


@api.get("/arena/matchup", responses={200: Matchup})
def draw_matchup(query: SuiteQuery) -> Response:
    """Get two builds of one prompt, blind.

    The first matchup also sets the voter's cookie, which a vote must carry.
    """
    known = _voter()
    voter = known or new_id()
    response = respond(_arena().matchup(query.suite, voter))
    if not known:
        cookie = seal_voter(current_runtime().sealer, voter)
        response.set_cookie(
            VOTER_COOKIE, cookie, max_age=VOTER_LIFETIME, secure=request.is_secure, httponly=True, samesite="Lax"
        )
    return response


@api.post("/arena/votes", responses={201: Reveal, 200: Reveal})
def cast_vote(body: Vote) -> Response:
    """Vote on a matchup, and learn who built what.

    A repeat is answered with 200 and the first choice, and counts once.
    """
    reveal, counted = _arena().vote(body, _voter())
    return respond(reveal, 201 if counted else 200)


@api.get("/leaderboards/voxel", responses={200: VoxelLeaderboard})
def show_voxel_leaderboard(query: SuiteQuery) -> Response:
    """Rank a voxel suite's entrants by their votes."""
    return respond(_arena().statistics(query.suite).board)


@api.get("/arena/entries", responses={200: EntryPage})
def list_entries(query: EntryQuery) -> Response:
    """List what each model built of each prompt of a public suite."""
    statistics = _arena().statistics(query.suite)
    entries, total = find_entries(statistics, query)
    rest = query.model_copy(update={"suite": statistics.board.suite, "offset": query.offset + query.limit})
    following = f"{request.base_url}?{urlencode(rest.model_dump(exclude_defaults=True))}"
    page = EntryPage(
        suite=statistics.board.suite, entries=entries, total=total, next=following if rest.offset < total else None
    )
    return respond(page)


@api.get("/arena/prompts", responses={200: BuiltPrompts})
def list_built_prompts(query: SuiteQuery) -> Response:
    """List the prompts of a public suite that have entries."""
    return respond(built_prompts(_arena().statistics(query.suite)))


@api.get("/arena/record", responses={200: ModelRecord})
def show_model_record(query: ModelQuery) -> Response:
    """Show a model's strength by prompt, and its results against each opponent."""
    return respond(model_record(_arena().statistics(query.suite), query.model))


@api.after_request
def forbid_caching(response: Response) -> Response:
    # A cache that shared one matchup would also share its token and its voter's cookie.
    response.cache_control.no_store = True
    return response


def _arena() -> Arena:
    arena: Arena = current_app.extensions["arena"]
    return arena


def _voter() -> str | None:
    return open_voter(current_runtime().sealer, request.cookies.get(VOTER_COOKIE, ""))
