"""A leaderboard as it is served: with its submitted entries, and narrowed to one provenance."""

from typing import TypeVar

from cubemark_runtime.http.service import current_runtime
from cubemark_schema.base import Provenance
from cubemark_schema.grid.boards import GridLeaderboard
from cubemark_schema.scene.boards import SceneLeaderboard
from cubemark_schema.suites import Suite
from cubemark_scoring.submissions.store import Submissions

BoardT = TypeVar("BoardT", GridLeaderboard, SceneLeaderboard)


def served(board: BoardT, suite: Suite, provenance: Provenance | None) -> BoardT:
    labels = [row.model for row in board.rows if row.provenance == "rescored"]
    submitted = Submissions(current_runtime().database).standing(suite.name, suite.conditions_hash, labels)
    return board.model_copy(
        update={
            "rows": [row for row in board.rows if provenance in (None, row.provenance)],
            "submitted": [entry for entry in submitted if provenance in (None, entry.provenance)],
        }
    )
