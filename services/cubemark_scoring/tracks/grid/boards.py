"""What the grid track adds to a scored leaderboard: Grid-Bench's own figures."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from cubemark_schema.boards import JudgeName, ScoredRow, ScoredSample
from cubemark_schema.comparisons import SuiteFigures
from cubemark_schema.grid.boards import GridLeaderboard, GridResult, GridRow
from cubemark_schema.grid.scores import GridScore
from cubemark_schema.suites import Suite
from cubemark_scoring.board_rules import BoardRules, PlacedTask, Tasks
from cubemark_scoring.store import StoredResult
from cubemark_scoring.tracks.grid.published import PUBLISHED
from cubemark_tracks.grid.summaries import POOLED_LENGTHS, summarise
from cubemark_tracks.scored_board import measure_of, score_of


class GridBoardRules(BoardRules):
    def counted(self, results: Sequence[StoredResult]) -> Sequence[StoredResult]:
        """Each task's first samples: as many as every answered task has. Grid-Bench's figures count samples."""
        by_task = defaultdict(list)
        for result in results:
            by_task[result.task_hash].append(result)
        repeats = min(map(len, by_task.values()))
        return [result for own in by_task.values() for result in own[:repeats]]

    def extend_row(
        self, row: ScoredRow, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None
    ) -> GridRow:
        scores = [_grid_score(tasks[result.task_hash], result) for result in results]
        summary = summarise(scores)
        if row.repeats > 1:
            # With several tries at each prefix, one failure and one success would nearly always be found.
            summary = summary.model_copy(update={"recovery": summarise(scores[:: row.repeats]).recovery})
        return GridRow(**dict(row), forgiving_score=row.measures["forgiving_score"], summary=summary)

    def board(self, common: dict[str, Any], tasks: Tasks) -> GridLeaderboard:
        lengths = sorted({int(task.place.facets["history_length"]) for task in tasks.values()})
        pooled = [length for length in lengths if length in POOLED_LENGTHS] or lengths
        return GridLeaderboard(**common, history_lengths=lengths, pooled_lengths=pooled, published=PUBLISHED)

    def compare(
        self, suite: Suite, first: Sequence[ScoredSample], second: Sequence[ScoredSample], judge: JudgeName | None
    ) -> SuiteFigures:
        """The score, then two measures that still tell apart models which seldom solve a long history."""
        pooled = [sample for sample in first if sample.facets["history_length"] in POOLED_LENGTHS]
        one_event = [sample for sample in first if sample.facets["history_length"] == 1]
        wanted = (
            ("exact match, T = 8 to 64" if pooled else "exact match", pooled or first, score_of),
            ("exact match, T = 1", one_event, score_of),
            ("changed-cell accuracy", first, measure_of("changed_cell_accuracy")),
        )
        found = [self.paired(self.score_column, name, samples, second, figure) for name, samples, figure in wanted]
        return SuiteFigures(measures=[measure for measure in found if measure])


def _grid_score(placed: PlacedTask, result: StoredResult) -> GridScore:
    stored = GridResult.model_validate(result.result)
    score = stored.grid_bench_score or stored.score
    return GridScore.model_validate(
        {"workload": None, **vars(score), **placed.place.facets}
        | {"public_id": placed.task.id, "public_trajectory_id": placed.place.cluster}
        | {"missing": score.answer_status == "missing"}
    )
