"""What the command does in the arena. A large board is refitted first, since no worker may be running."""

from collections.abc import Iterable, Iterator

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.rulings import Ruling, RulingRequest, VoterReport
from cubemark_voting.boards import Board, RatedBoards, counted_votes, voter_report
from cubemark_voting.judged.boards import JudgedBoards
from cubemark_voting.rating.export import export_votes
from cubemark_voting.rulings import Rulings


def leaderboard(runtime: Runtime, suite: str) -> RatedLeaderboard:
    board = _current_board(runtime, suite)
    return board.leaderboard.model_copy(update={"judges": JudgedBoards(runtime).judges(board.suite)})


def voters(runtime: Runtime, suite: str) -> VoterReport:
    return voter_report(_current_board(runtime, suite), Rulings(runtime.database).in_force())


def export(runtime: Runtime, suite: str) -> tuple[int, Iterator[str]]:
    """The number of votes behind a leaderboard, and their anonymised CSV file in pieces."""
    votes = counted_votes(runtime, _current_board(runtime, suite))
    return len(votes), export_votes(votes)


def make_rulings(runtime: Runtime, requests: Iterable[RulingRequest]) -> list[Ruling]:
    return Rulings(runtime.database).make(requests, operator="command line")


def _current_board(runtime: Runtime, suite: str) -> Board:
    boards = RatedBoards(runtime)
    return boards.get(boards.suite(suite), current=True)
