"""A model judge's verdicts, and the calls by which the generation service gets pairs and hands in verdicts."""

from flask import Response

from cubemark_runtime.http.paging import next_url
from cubemark_runtime.http.service import current_runtime, public_api, respond
from cubemark_schema.arena.judging import NewVerdict, PairsRequest, VerdictPage, VerdictQuery
from cubemark_schema.errors import NotFound
from cubemark_voting.operator_routes import internal
from cubemark_voting.routes import current_arena

api = public_api("verdicts", __name__)


@api.get("/arena/verdicts", responses={200: VerdictPage})
def list_verdicts(query: VerdictQuery) -> Response:
    """List a model judge's verdicts on a public suite, with their reasons and the pictures that it saw."""
    arena, needed = current_arena(), current_runtime().settings.blind_votes
    board = arena.board(query.suite)
    if board.suite.suite.private:
        raise NotFound(f"{query.suite} is a private suite, so only its leaderboard is public.")
    judge = arena.judged.find(board.suite, query.judge)
    found = [
        verdict
        for verdict in arena.judged.verdicts(board.suite, judge)
        if query.task in (None, verdict.task_id)
        and query.model in (None, verdict.left.model, verdict.right.model)
        and all(board.can_show_name(side.model, side.build_id, needed) for side in (verdict.left, verdict.right))
    ]
    page = found[query.offset : query.end]
    more = next_url(query, more=query.end < len(found))
    return respond(VerdictPage(suite=query.suite, judge=judge, verdicts=page, total=len(found), next=more))


@internal.post("/arena/pairs-to-judge")
def choose_pairs(body: PairsRequest) -> Response:
    return respond(current_arena().judged.next_pairs(current_arena().suite(body.suite), body))


@internal.post("/arena/verdicts")
def add_verdict(body: NewVerdict) -> Response:
    current_arena().judged.add(body)
    return Response(status=204)
