"""The scene track's part of a model's page."""

from typing import NamedTuple

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.scene_boards import SceneEntry, SceneLeaderboard, SceneRow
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
