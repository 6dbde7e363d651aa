"""Fetching leaderboards for any track, and finding a model on them."""

from dataclasses import dataclass
from typing import get_args

from flask import request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.leaderboards import RatedLeaderboard, RatedRow
from cubemark_schema.base import Provenance
from cubemark_schema.boards import BoardPart, ScoredBoard, ScoredRow
from cubemark_schema.display.boards import BoardView, Leaderboard, describe
from cubemark_schema.errors import NotFound
from cubemark_schema.suites import Suite
from cubemark_schema.tables import Row
from cubemark_schema.tracks import Track
from cubemark_web.tracks import web_part
from cubemark_web.visitor import api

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


def chosen_provenance() -> Provenance | None:
    return next((kind for kind in get_args(Provenance) if kind == request.args.get("provenance")), None)


def chosen_judge(track: Track) -> str | None:
    return request.args.get("judge") or None if track.judged else None


def suites_of(track: Track) -> list[Suite]:
    return [suite for suite in api(GenerationClient).suites() if suite.track == track.name]


def default_board(track: Track) -> Leaderboard:
    """The arena's default suite for a rated track. For a scored one, the main suite unless the quick one shows more.

    A scored board has only its first few ranked rows, or its first rows if none has a rank.
    """
    if not track.score:
        return api(VotingClient).leaderboard()

    def leaders(suite: str) -> ScoredBoard:
        board = api(ScoringClient).leaderboard(track, suite, part=BoardPart(ranked=True, limit=LEADERS))
        return board if board.rows else api(ScoringClient).leaderboard(track, suite, part=BoardPart(limit=LEADERS))

    def interest(board: ScoredBoard) -> tuple[bool, bool, bool]:
        return any(row.rank for row in board.rows), any(row.coverage == 1 for row in board.rows), bool(board.rows)

    main = leaders(track.main_suite)
    return main if all(interest(main)) else max(main, leaders(track.quick_suite), key=interest)


def standings(track: Track, model: str) -> list[Standing]:
    """Where a model stands in a track, most telling first."""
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
    """A model's ratings that its standings leave out: each model judge's, and people's in a track that has scores."""
    if not track.rated:
        return []
    voting = api(VotingClient)
    people = [voting.leaderboard(suite.name) for suite in voting.arena_suites(track.name).suites if suite.entrant_count]
    entered = [board for board in people if any(row.model == model for row in board.rows)]
    judged = [voting.leaderboard(board.suite, judge=judge.id) for board in entered for judge in board.judges]
    boards = [*(entered if track.score else ()), *judged]
    return [(board, row) for board in boards for row in board.rows if row.model == model and row.votes]


def _scored_rows(track: Track, model: str) -> list[tuple[ScoredBoard, ScoredRow]]:
    """Suites share tasks, so this takes those that the model has finished, or else the one that it is furthest in."""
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
