"""A grid leaderboard of any size, from simulated samples."""

import numpy as np

from cubemark_schema.boards import ScoredBoard, ScoredSample
from cubemark_schema.tracks import GRID
from cubemark_tracks.grid.families import FAMILIES
from cubemark_tracks.scored_board import ranked, score_row, slices_of

TASKS = [
    {"family": family, "dimension": dimension, "history_length": length}
    for family in FAMILIES
    for dimension in (2, 3)
    for length in (1, 8, 16, 32)
]


def simulated_board(names):
    """Later names are better, and cost more by and large. The first is free."""
    random, rows = np.random.default_rng(0), []
    for number, name in enumerate(names):
        skill, cost = (
            0.3 + 0.65 * (number + 1) / len(names),
            number and 10 ** (2.5 * number / len(names) - 4 + random.random()),
        )
        samples = [
            ScoredSample(
                task_id=str(at),
                task_hash=str(at),
                cluster=str(at // 4),
                stratum="",
                counted=True,
                model=name,
                provenance="official",
                repeat=0,
                outcome="succeeded",
                cost_usd=cost,
                score=random.random() < skill ** (1 + facets["history_length"] / 12),
                measures={},
                facets=facets,
            )
            for at, facets in enumerate(TASKS)
        ]
        rows.append(score_row(samples, len(TASKS), slices_of(TASKS, GRID.breakdowns)))
    return ScoredBoard(
        suite="simulated",
        track="grid",
        description="",
        fingerprint="f" * 64,
        score_name="Exact match",
        private=False,
        demo=False,
        task_count=len(TASKS),
        rows=ranked(rows),
    )
