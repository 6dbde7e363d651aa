"""Fetching leaderboards for any track, and finding a model on them."""

from dataclasses import dataclass

from flask import request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.leaderboards import RatedLeaderboard, RatedRow
from cubemark_schema.boards import BoardPart, ScoredBoard, ScoredRow
from cubemark_schema.display.boards import BoardView, Leaderboard, describe
from cubemark_schema.errors import NotFound
from cubemark_schema.suites import Suite
from cubemark_schema.tables import Row
from cubemark_schema.tracks import Track
from cubemark_web.choices import chosen_judge
from cubemark_web.tracks import web_part
from cubemark_web.visitor import api, is_operator

LEADERS = 3


@dataclass(frozen=True)
class Standing:
    """A model on one leaderboard."""

    board: Leaderboard
    row: ScoredRow | RatedRow
    view: BoardView
    drawn: Row
    """Its row in `view.table`."""
    details: object
    """From its track's `model_details`."""


def suites_of(track: Track) -> list[Suite]:
    return [suite for suite in api(GenerationClient).suites() if suite.track == track.name]


def visible_suite(track: Track, name: str) -> tuple[Suite, list[str]]:
    """Return the suite of this name, and the names of all the track's suites whose tasks the visitor may see."""
    suites = {suite.name: suite for suite in suites_of(track) if is_operator() or not suite.private}
    if name not in suites:
        raise NotFound(f"There is no public {track.name} suite named {name[:80]!r}. Choose from {', '.join(suites)}.")
    return suites[name], list(suites)


def default_board(track: Track) -> Leaderboard:
    """Fetch the leaderboard that a track shows when no suite is chosen.

    For a rated track, that is the arena's default suite. For a scored track it is the main suite, unless the quick
    suite has more to show, and only the first few rows are fetched.
    """
    if not track.score:
        return api(VotingClient).leaderboard()

    def leaders(suite: str) -> ScoredBoard:
        board = api(ScoringClient).leaderboard(track, suite, part=BoardPart(ranked=True, limit=LEADERS))
        return board if board.rows else api(ScoringClient).leaderboard(track, suite, part=BoardPart(limit=LEADERS))

    def fullness(board: ScoredBoard) -> tuple[bool, bool, bool]:
        return any(row.rank for row in board.rows), any(row.coverage == 1 for row in board.rows), bool(board.rows)

    main = leaders(track.main_suite)
    return main if all(fullness(main)) else max(main, leaders(track.quick_suite), key=fullness)


def standings(track: Track, model: str) -> list[Standing]:
    """Find a model on each of a track's leaderboards. The first is the one to sum the model up by."""
    found = _scored_rows(track, model) if track.score else _rated_rows(track, model)
    result = []
    for board, row in found:
        view = describe(board)
        drawn = next(
            each for each in view.table.rows if (each.cells["model"].value, each.provenance) == (model, row.provenance)
        )
        result.append(Standing(board, row, view, drawn, web_part(track).model_details(board, row)))
    return result


def arena_records(track: Track, model: str) -> list[tuple[RatedLeaderboard, RatedRow]]:
    """Find the ratings that `standings` leaves out: those of model judges and, in a scored track, those of people."""
    if not track.rated:
        return []
    voting = api(VotingClient)
    people = [voting.leaderboard(suite.name) for suite in voting.arena_suites(track.name).suites if suite.entrant_count]
    entered = [board for board in people if any(row.model == model for row in board.rows)]
    judged = [voting.leaderboard(board.suite, judge=judge.id) for board in entered for judge in board.judges]
    boards = [*(entered if track.score else ()), *judged]
    return [(board, row) for board in boards for row in board.rows if row.model == model and row.votes]


def _scored_rows(track: Track, model: str) -> list[tuple[ScoredBoard, ScoredRow]]:
    """Suites share tasks, so take only the suites that the model has finished, or else its most complete suite."""
    boards = [
        _own_rows(track, suite, model) for suite in api(ScoringClient).suites_of(model) if suite.track == track.name
    ]
    entered = [(board, row) for board in boards for row in board.rows if row.model == model]
    entered.sort(key=lambda found: (-found[1].coverage, -found[1].samples))
    return [(board, row) for board, row in entered if row.coverage == 1] or entered[:1]


def _own_rows(track: Track, suite: Suite, model: str) -> ScoredBoard:
    own = BoardPart(model=model)
    try:
        return api(ScoringClient).leaderboard(track, suite.name, chosen_judge(track), part=own)
    except NotFound:  # That judge has not scored this suite.
        return api(ScoringClient).leaderboard(track, suite.name, part=own)


def _rated_rows(track: Track, model: str) -> list[tuple[RatedLeaderboard, RatedRow]]:
    """The suite that the address names comes first, and then those on which the model has most votes."""
    boards = [api(VotingClient).leaderboard(suite.name) for suite in suites_of(track)]
    entered = [(board, row) for board in boards for row in board.rows if row.model == model]
    asked = request.args.get("suite")
    return sorted(entered, key=lambda found: (found[0].suite != asked, -found[1].votes, -found[1].samples))
