"""The grid track's part of a model's page."""

from typing import NamedTuple

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.grid_boards import GridLeaderboard, GridRow, GridTaskResult
from cubemark_web.visitor import api


class Standing(NamedTuple):
    board: GridLeaderboard
    row: GridRow
    misses: list[GridTaskResult]


def model_section(model: str) -> list[Standing]:
    """Suites share tasks, so this takes those that the model has finished, or else the one that it is furthest in."""
    scoring = api(ScoringClient)
    boards = [scoring.grid_leaderboard(suite.name) for suite in scoring.suites_of(model) if suite.track == "grid"]
    entered = [(board, row) for board in boards for row in board.rows if row.model == model]
    entered.sort(key=lambda found: (-found[1].coverage, -found[1].samples))
    shown = [(board, row) for board, row in entered if row.coverage == 1] or entered[:1]
    return [Standing(board, row, _first_misses(scoring, board, row)) for board, row in shown]


def _first_misses(scoring: ScoringClient, board: GridLeaderboard, row: GridRow) -> list[GridTaskResult]:
    """The shortest history that it got wrong in each family, where a mistake is easiest to trace."""
    if board.private:
        return []
    results = scoring.grid_results(board.suite, row.model).results
    wrong = [result for result in results if result.wrong_cells and result.provenance == row.provenance]
    first: dict[str, GridTaskResult] = {}
    for result in sorted(wrong, key=lambda result: (result.history_length, result.dimension)):
        first.setdefault(result.family, result)
    return sorted(first.values(), key=lambda result: result.family)
