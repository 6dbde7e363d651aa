"""How a track's stored results become scored samples, rows and comparisons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cubemark_runtime.runtime import Runtime
from cubemark_schema import formats
from cubemark_schema.boards import JudgeName, ScoredBoard, ScoredRow, ScoredSample
from cubemark_schema.comparisons import Measure, SuiteFigures
from cubemark_schema.suites import Suite, Task
from cubemark_schema.tables import Column
from cubemark_schema.tracks import Track
from cubemark_scoring.store import StoredResult
from cubemark_tracks.paired import paired_measure
from cubemark_tracks.scored_board import Figure, measure_of, pairs, score_of
from cubemark_tracks.scoring_rule import Figures, ScoringRule, TaskPlace


@dataclass(frozen=True, eq=False)
class PlacedTask:
    task: Task
    """The task without its prompt, which scoring does not need."""
    place: TaskPlace


Tasks = Mapping[str, PlacedTask]
"""A suite's tasks by hash, in the suite's order."""


class BoardRules:
    """Everything here follows from a track's scoring rule. A track overrides what it does differently."""

    def __init__(self, runtime: Runtime, track: Track) -> None:
        assert track.score, f"the {track.name} track is not scored"
        self.runtime = runtime
        self.track = track
        self.score_column = track.score

    @property
    def rule(self) -> ScoringRule:
        rule: ScoringRule = self.track.part("rule")
        return rule

    def place(self, task: Task) -> TaskPlace:
        return self.rule.place(task)

    def judges(self, tasks: Tasks) -> list[JudgeName]:
        """The judges that have scored samples of these tasks, with the one that has scored most first."""
        return []

    def score_name(self, judge: JudgeName | None) -> str:
        return self.score_column.label

    def counted(self, results: Sequence[StoredResult]) -> Sequence[StoredResult]:
        """Which of an entrant's results its row and its comparisons rest on."""
        return results

    def figures(self, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None) -> list[Figures]:
        """For each result, its `score` and measures. They are figures of one kind, so they can be averaged."""
        read = self.rule.figures
        return [read(result.result) if result.result else {"score": 0} for result in results]

    def extend_row(
        self, row: ScoredRow, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None
    ) -> ScoredRow:
        return row

    def board(self, common: dict[str, Any], tasks: Tasks) -> ScoredBoard:
        """`common` has every field of `ScoredBoard`."""
        return ScoredBoard(**common)

    def compare(
        self, suite: Suite, first: Sequence[ScoredSample], second: Sequence[ScoredSample], judge: JudgeName | None
    ) -> SuiteFigures:
        """Two entrants, on the tasks that both have. The first measure gives the verdict."""
        figures = [(self.score_column, score_of), *((each, measure_of(each.key)) for each in self.track.measures)]
        counted = [sample for sample in first if sample.counted] or first
        found = [self.paired(column, column.label.lower(), counted, second, figure) for column, figure in figures]
        return SuiteFigures(measures=[measure for measure in found if measure])

    def paired(
        self, column: Column, name: str, first: Sequence[ScoredSample], second: Sequence[ScoredSample], figure: Figure
    ) -> Measure | None:
        """Compare one figure task by task. Returns None if no task has the figure for both entrants."""
        if not (found := pairs(first, second, figure)):
            return None
        is_share = column.format in (formats.percent, formats.fine_percent)
        return paired_measure(name, "share" if is_share else "score", found, self.track.clusters)
