"""The grid track's parts of the home page and of a model's page."""

from typing import NamedTuple

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.simulation import SimulationClient
from cubemark_schema.grid.boards import GridLeaderboard, GridRow, GridTaskResult
from cubemark_web.formats import fine_percent, percent
from cubemark_web.tracks.headlines import MOST_LEADERS, Headline, Overview
from cubemark_web.visitor import api

_HOME_SUITES = ("grid-main", "grid-quick")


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


def headline(section: list[Standing]) -> Headline:
    return _headline(section[0].board.suite, section[0].row)


def overview() -> Overview:
    """Of the main suite, unless only the quick one has ranked a model."""
    scoring = api(ScoringClient)
    board = max(map(scoring.grid_leaderboard, _HOME_SUITES), key=lambda each: any(row.rank for row in each.rows))
    leaders = [_headline(board.suite, row) for row in board.rows if row.rank][:MOST_LEADERS]
    example = api(SimulationClient).families()[0].example
    return Overview(board.suite, leaders, len(board.rows), example=example.model_dump_json())


def _headline(suite: str, row: GridRow) -> Headline:
    if row.coverage < 1:
        detail = f"on {percent(row.coverage)} of the tasks"
    else:
        detail = "no interval" if row.lower is None else f"{fine_percent(row.lower)} to {fine_percent(row.upper)}"
    rank = str(row.rank) if row.rank else None
    return Headline(suite, row.model, row.provenance, rank, fine_percent(row.score), detail)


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
