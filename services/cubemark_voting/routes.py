"""The arena's and the voxel leaderboard's routes."""

from datetime import timedelta

from flask import Response, current_app, request
from pydantic import BaseModel, Field

from cubemark_runtime.service import current_runtime, public_api, respond
from cubemark_schema.arena import ArenaSuites, Matchup, Reveal, Vote
from cubemark_schema.leaderboards import VoxelLeaderboard
from cubemark_voting.arena import Arena
from cubemark_voting.tokens import new_id, open_voter, seal_voter

VOTER_COOKIE = "cubemark_voter"
VOTER_LIFETIME = timedelta(days=365)

api = public_api("arena", __name__)


class SuiteQuery(BaseModel):
    suite: str | None = Field(default=None, description="A voxel suite's name. The arena's default if left out.")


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
    return respond(_arena().leaderboard(query.suite))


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
