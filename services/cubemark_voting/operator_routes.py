"""The routes for an operator, and for other services."""

from flask import Response

from cubemark_runtime.auth.access import require_key
from cubemark_runtime.http.service import (
    NEEDS_ADMIN_KEY,
    current_runtime,
    internal_api,
    public_api,
    respond,
)
from cubemark_schema.arena.entries import NamedBuilds
from cubemark_schema.arena.rulings import Ruling, RulingRequest, VoterReport
from cubemark_voting.boards import voter_report
from cubemark_voting.comparison import compare_entrants, list_entrants
from cubemark_voting.routes import RatedModelQuery, SuiteQuery, current_arena, forbid_caching, reading_whole_log
from cubemark_voting.rulings import Rulings

api = public_api("voters", __name__)
api.after_request(forbid_caching)
internal = internal_api(__name__)


@api.get("/arena/voters", responses={200: VoterReport}, security=NEEDS_ADMIN_KEY)
def show_voter_report(query: SuiteQuery) -> Response:
    """Show a suite's suspicious and busiest voters and addresses, and the rulings in force.

    Needs an `admin` key.
    """
    require_key("admin")
    rulings = Rulings(current_runtime().database).in_force()
    return respond(voter_report(current_arena().board(query.suite), rulings))


@api.post("/arena/rulings", responses={200: Ruling, 404: None}, security=NEEDS_ADMIN_KEY)
def make_ruling(body: RulingRequest) -> Response:
    """Exclude a voter or an address, retire a model, withdraw an imported archive, or restore one of them.

    Needs an `admin` key. No vote is changed, and a repeat gives the ruling that already stands.
    """
    return respond(current_arena().rule(body, operator=require_key("admin").name))


@internal.get("/arena/named-builds")
def list_named_builds(query: RatedModelQuery) -> Response:
    board, needed = current_arena().board(query.suite), current_runtime().settings.blind_votes
    voted_on = board.snapshot.build_votes.get(query.model, {})
    return respond(NamedBuilds(build_ids=[each for each in voted_on if board.can_show_name(query.model, each, needed)]))


class RatedEntrantsQuery(SuiteQuery):
    a: str | None = None
    b: str | None = None


@internal.get("/arena/entrants")
def list_rated_entrants(query: RatedEntrantsQuery) -> Response:
    arena = current_arena()
    return respond(
        list_entrants(arena.entries(arena.suite(query.suite)), [name for name in (query.a, query.b) if name])
    )


class RatedComparisonQuery(SuiteQuery):
    a: str
    b: str
    blind_pass: bool = False
    judge: str | None = None


@internal.get("/arena/comparison")
def compare_rated_entrants(query: RatedComparisonQuery) -> Response:
    if query.judge:
        arena = current_arena()
        return respond(arena.judged.compare(arena.suite(query.suite), query.judge, query.a, query.b))
    # Only the command asks for the blind pass, and it may have no worker to bring a large board up to date.
    runtime, board = current_runtime(), current_arena().board(query.suite, current=query.blind_pass)
    with reading_whole_log():
        return respond(compare_entrants(runtime, board, query.a, query.b, blind_pass=query.blind_pass))
