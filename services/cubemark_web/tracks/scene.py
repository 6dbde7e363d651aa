"""The scene track's parts of the home page and of a model's page."""

from typing import NamedTuple

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.scene.boards import SceneEntry, SceneLeaderboard, SceneRow
from cubemark_web.formats import percent
from cubemark_web.tracks.headlines import MOST_LEADERS, Headline, Overview
from cubemark_web.tracks.scene_board import DEMO_SUITE, MAIN_SUITE
from cubemark_web.visitor import api


class Standing(NamedTuple):
    board: SceneLeaderboard
    row: SceneRow
    entries: list[SceneEntry]


def model_section(model: str) -> list[Standing]:
    """Suites share cases, so this takes those that the model has finished, or else the one that it is furthest in."""
    scoring = api(ScoringClient)
    boards = (scoring.scene_leaderboard(suite.name) for suite in scoring.suites_of(model) if suite.track == "scene")
    found = [Standing(board, row, []) for board in boards for row in board.rows if row.model == model]
    shown = [each for each in found if each.row.coverage == 1] or sorted(found, key=lambda each: each.row.coverage)[-1:]
    for board, row, entries in shown:
        if not board.private:
            results = scoring.scene_results(board.suite, model).entries
            entries += [entry for entry in results if entry.provenance == row.provenance]
    return shown


def headline(section: list[Standing]) -> Headline:
    return _headline(section[0].board.suite, section[0].row)


def overview() -> Overview:
    """Of the main suite, unless the quick one has more to show. The example is its best scene."""
    scoring = api(ScoringClient)
    boards = map(scoring.scene_leaderboard, (MAIN_SUITE, DEMO_SUITE))
    board = max(boards, key=lambda each: (any(row.rank for row in each.rows), bool(each.rows)))
    leaders = [_headline(board.suite, row) for row in board.rows if row.rank][:MOST_LEADERS]
    entries = scoring.scene_results(board.suite, board.rows[0].model).entries if board.rows else []
    best = max((entry for entry in entries if entry.scene_id), key=lambda entry: entry.score, default=None)
    if best is None:
        return Overview(board.suite, leaders, len(board.rows))
    return Overview(board.suite, leaders, len(board.rows), best.provenance == "demo", best.scene_id)


def _headline(suite: str, row: SceneRow) -> Headline:
    if row.score is None:
        return Headline(suite, row.model, row.provenance, None, "–", "not judged yet")
    if row.coverage < 1:
        detail = f"on {percent(row.coverage)} of the cases"
    else:
        detail = "no interval" if row.lower is None else f"{row.lower:.3f} to {row.upper:.3f}"
    return Headline(suite, row.model, row.provenance, str(row.rank) if row.rank else None, f"{row.score:.3f}", detail)
