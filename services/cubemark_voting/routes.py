"""The public routes of the arena and its leaderboards."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from flask import Response, current_app, request
from pydantic import Field

from cubemark_runtime.http.blueprints import FrequentQuery
from cubemark_runtime.http.downloads import CSV_RESPONSE, download_leaderboard
from cubemark_runtime.http.load_shedding import shed_after
from cubemark_runtime.http.paging import next_url, respond_with_page
from cubemark_runtime.http.service import (
    caller_hash,
    current_runtime,
    public_api,
    respond,
)
from cubemark_schema.arena.entries import BuiltPrompts, EntryPage, EntryQuery, ModelRecord
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.votes import ArenaSuites, Matchup, Reveal, Vote
from cubemark_schema.base import Provenance
from cubemark_schema.errors import NotFound, TooLarge, Unavailable
from cubemark_schema.paging import LongPaging, Paging
from cubemark_schema.tracks import VOXEL
from cubemark_voting.arena import DEFAULT_TRACK, Arena, Visitor
from cubemark_voting.boards import counted_votes
from cubemark_voting.breakdowns import model_record
from cubemark_voting.gallery import built_prompts, find_entries, withheld_entries
from cubemark_voting.limits import ADDRESS_EXPORTS
from cubemark_voting.rating.export import export_votes
from cubemark_voting.tokens import new_id, seal_voter

VOTER_COOKIE = "cubemark_voter"
LAST_VOTE_COOKIE = "cubemark_last_vote"
VOTER_LIFETIME = timedelta(days=365)
# Under overload matchups are refused first: that slows the crowd, and loses nobody's judgement.
MATCHUP_WAIT_SECONDS = 0.5
VOTE_WAIT_SECONDS = 1
MAX_EXPORTED_VOTES = 1_000_000

api = public_api("arena", __name__)

# This is several times quicker than parsing every cookie.
_COOKIES = re.compile(rf"(?:^|;)\s*({VOTER_COOKIE}|{LAST_VOTE_COOKIE})=([\w-]{{1,64}})", re.ASCII)
_reading_whole_log = threading.Lock()


class SuiteQuery(FrequentQuery):
    suite: str | None = Field(default=None, description="A rated suite's name. The arena's default if left out.")


class TrackQuery(Paging):
    track: str = Field(default=DEFAULT_TRACK, description="A rated track's name, or `all`.")


class MatchupQuery(SuiteQuery):
    after: str | None = Field(
        default=None,
        max_length=512,
        description="When fetching ahead, the token of the matchup on show. Its pair is taken as seen.",
    )


class PromptsQuery(SuiteQuery, LongPaging):
    pass


class RatedModelQuery(SuiteQuery):
    model: str


@api.get("/arena/suites", responses={200: ArenaSuites, 404: None})
def list_arena_suites(query: TrackQuery) -> Response:
    """List the suites that can be voted on."""
    return respond_with_page(current_arena().suites(None if query.track == "all" else query.track), "suites", query)


@api.get("/arena/matchup", responses={200: Matchup, 429: None})
def draw_matchup(query: MatchupQuery) -> Response:
    """Get two builds or scenes of one prompt, blind.

    Pairs that the voter has not voted on come first. The first matchup also sets the voter's cookie, which a vote must
    carry.
    """
    shed_after(MATCHUP_WAIT_SECONDS)
    visitor = _visitor()
    voter = new_id() if visitor.voter is None else visitor.voter
    visitor = visitor._replace(voter=voter, is_new=visitor.voter is None)
    response = respond(current_arena().matchup(query.suite, visitor, query.after))
    if visitor.is_new:
        _set_cookie(response, VOTER_COOKIE, seal_voter(current_runtime().sealer, voter))
    return response


@api.post(
    "/arena/votes",
    responses={201: Reveal, 200: Reveal, 403: None, 404: None, 410: None, 429: None},
    security=[{"voter": []}],
)
def cast_vote(body: Vote) -> Response:
    """Vote on a matchup, and learn who built what.

    A token that was used before is answered with 200 and its first choice. A vote on a pair that the voter has seen in
    an earlier matchup is stored, but has no weight.
    """
    shed_after(VOTE_WAIT_SECONDS)
    receipt = current_arena().vote(body, _visitor())
    response = respond(receipt.reveal, 201 if receipt.first else 200)
    _set_cookie(response, LAST_VOTE_COOKIE, receipt.mark)
    return response


class RatedBoardQuery(SuiteQuery):
    judge: str | None = Field(default=None, description="A model judge's name or id, for its board and not people's.")
    provenance: Provenance | None = Field(default=None, description="Only these entrants. Their ranks stay the same.")


@api.get("/arena/leaderboard", responses={200: RatedLeaderboard})
def show_arena_leaderboard(query: RatedBoardQuery) -> Response:
    """Rank the entrants of any suite in the arena by their votes."""
    return respond(_board(query))


@api.get("/arena/leaderboard.csv", responses=CSV_RESPONSE)
def download_arena_leaderboard(query: RatedBoardQuery) -> Response:
    """Download the rows of an arena's leaderboard."""
    return download_leaderboard(_board(query))


@api.get("/leaderboards/voxel", responses={200: RatedLeaderboard})
def show_voxel_leaderboard(query: RatedBoardQuery) -> Response:
    """Rank a voxel suite's entrants by their votes."""
    _check_voxel(query.suite)
    return respond(_board(query))


@api.get("/leaderboards/voxel.csv", responses=CSV_RESPONSE)
def download_voxel_leaderboard(query: RatedBoardQuery) -> Response:
    """Download a voxel leaderboard's rows."""
    _check_voxel(query.suite)
    return download_leaderboard(_board(query))


@api.get("/arena/entries", responses={200: EntryPage})
def list_entries(query: EntryQuery) -> Response:
    """List what each model built of each prompt of a public suite."""
    board = current_arena().board(query.suite)
    withheld = withheld_entries(board, current_runtime().settings.blind_votes)
    entries, total = find_entries(board, withheld, query)
    page = EntryPage(
        suite=board.leaderboard.suite,
        entries=entries,
        total=total,
        withheld=len(withheld),
        build_withheld=any(entry.build_id == query.build for entry in withheld),
        next=next_url(query.model_copy(update={"suite": board.leaderboard.suite}), more=query.end < total),
    )
    return respond(page)


@api.get("/arena/prompts", responses={200: BuiltPrompts})
def list_built_prompts(query: PromptsQuery) -> Response:
    """List the prompts of a public suite that have entries."""
    board = current_arena().board(query.suite)
    withheld = withheld_entries(board, current_runtime().settings.blind_votes)
    return respond_with_page(built_prompts(board, withheld), "prompts", query)


@api.get("/arena/record", responses={200: ModelRecord})
def show_model_record(query: RatedModelQuery) -> Response:
    """Show a model's strength by prompt, and its results against each opponent."""
    board = current_arena().board(query.suite)
    return respond(model_record(board.suite, board.leaderboard, board.snapshot.breakdowns, query.model))


@api.get("/arena/votes.csv", responses=CSV_RESPONSE | {413: None, 429: None})
def download_votes(query: SuiteQuery) -> Response:
    """Download the votes behind a leaderboard, anonymised.

    `cubemark rate` gives the board's ratings from this file.
    """
    runtime, board = current_runtime(), current_arena().board(query.suite)
    name = board.leaderboard.suite
    if board.suite.suite.private:
        raise NotFound(f"{name} is a private suite, so only its leaderboard is public.")
    if board.leaderboard.vote_count > MAX_EXPORTED_VOTES:
        raise TooLarge(
            f"{name} has over {MAX_EXPORTED_VOTES:,} votes. Ask the operator for `cubemark arena export {name}`."
        )
    runtime.limiter.spend(ADDRESS_EXPORTS, caller_hash())
    with reading_whole_log():
        votes = counted_votes(runtime, board)
    headers = {"Content-Disposition": f'attachment; filename="{name}-votes.csv"'}
    return Response(export_votes(votes), mimetype="text/csv", headers=headers)


@api.after_request
def forbid_caching(response: Response) -> Response:
    # A cache that shared one matchup would also share its token and its voter's cookie.
    response.headers["Cache-Control"] = "no-store"
    return response


@contextmanager
def reading_whole_log() -> Iterator[None]:
    """Reading all of a board's votes takes much memory, so each process does it for one request at a time."""
    if not _reading_whole_log.acquire(timeout=1):
        raise Unavailable("The votes are being read for someone else. Try again shortly.", 5)
    try:
        yield
    finally:
        _reading_whole_log.release()


def current_arena() -> Arena:
    arena: Arena = current_app.extensions["arena"]
    return arena


def _board(query: RatedBoardQuery) -> RatedLeaderboard:
    board = current_arena().leaderboard(query.suite, query.judge)
    return board.model_copy(update={"rows": [row for row in board.rows if query.provenance in (None, row.provenance)]})


def _check_voxel(suite: str | None) -> None:
    if (found := current_arena().suite(suite).suite).track != VOXEL.name:
        raise NotFound(f"{found.name} is a {found.track} suite. Its votes are at /api/v1/arena/leaderboard.")


def _visitor() -> Visitor:
    cookies = dict(reversed(_COOKIES.findall(request.environ.get("HTTP_COOKIE", ""))))
    voter = current_arena().voter_of(cookies.get(VOTER_COOKIE, ""))
    return Visitor(voter, request.remote_addr, cookies.get(LAST_VOTE_COOKIE))


def _set_cookie(response: Response, name: str, value: str) -> None:
    response.set_cookie(name, value, max_age=VOTER_LIFETIME, secure=request.is_secure, httponly=True, samesite="Lax")
