"""A home's arena, with no server. A large board is refitted first, since no worker may be there to do it."""

from collections.abc import Iterable, Iterator

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.rulings import Ruling, RulingRequest, VoterReport
from cubemark_voting.archives.importing import ArchiveImport
from cubemark_voting.archives.layout import PROMPT_FILE, PromptFolder, prompt_folders, read_names
from cubemark_voting.blind_pass.passes import BlindPass
from cubemark_voting.blind_pass.site import serve_passes
from cubemark_voting.boards import Board, Boards, counted_votes, voter_report
from cubemark_voting.comparison import compare_entrants, tasks_by_entrant
from cubemark_voting.rating.export import export_votes
from cubemark_voting.rulings import Rulings

__all__ = [
    "PROMPT_FILE",
    "ArchiveImport",
    "BlindPass",
    "PromptFolder",
    "compare_entrants",
    "export",
    "leaderboard",
    "make_rulings",
    "prompt_folders",
    "read_names",
    "serve_passes",
    "tasks_by_entrant",
    "voters",
]


def leaderboard(runtime: Runtime, suite: str) -> RatedLeaderboard:
    return _current_board(runtime, suite).leaderboard


def voters(runtime: Runtime, suite: str) -> VoterReport:
    return voter_report(_current_board(runtime, suite), Rulings(runtime.database).in_force())


def export(runtime: Runtime, suite: str) -> tuple[int, Iterator[str]]:
    """The number of votes behind a leaderboard, and their anonymised CSV file in pieces."""
    votes = counted_votes(runtime, _current_board(runtime, suite))
    return len(votes), export_votes(votes)


def make_rulings(runtime: Runtime, requests: Iterable[RulingRequest]) -> list[Ruling]:
    return Rulings(runtime.database).make(requests, operator="command line")


def _current_board(runtime: Runtime, suite: str) -> Board:
    boards = Boards(runtime)
    return boards.get(boards.suite(suite), current=True)
