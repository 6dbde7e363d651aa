"""What the puzzle track adds to a scored leaderboard: the half-solved levels, and the baselines."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

from cubemark_runtime.runtime import Runtime
from cubemark_schema.boards import JudgeName, ScoredRow
from cubemark_schema.puzzle.boards import PuzzleLeaderboard, PuzzleRow
from cubemark_schema.tracks import Track
from cubemark_scoring.board_rules import BoardRules, PlacedTask, Tasks
from cubemark_scoring.boards import CACHED_SUITES, scored_samples
from cubemark_scoring.store import EntrantName, StoredResult
from cubemark_tracks.puzzle.answers import write_answer
from cubemark_tracks.puzzle.half_solved import half_solved_level
from cubemark_tracks.puzzle.solving import BASELINES
from cubemark_tracks.puzzle.track import puzzle_of
from cubemark_tracks.scored_board import score_row, slices_of

_BASELINES_NOTE = "What simple methods score, for comparison."


class PuzzleBoardRules(BoardRules):
    def __init__(self, runtime: Runtime, track: Track) -> None:
        super().__init__(runtime, track)
        self._baseline = lru_cache(CACHED_SUITES * len(BASELINES))(self._score_baseline)

    def extend_row(
        self, row: ScoredRow, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None
    ) -> PuzzleRow:
        scores = defaultdict(list)
        for result, figures in zip(results, self.figures(tasks, results, judge), strict=True):
            scores[result.task_hash].append(figures["score"] or 0)
        half_solved = {
            family: half_solved_level({level: [fmean(scores[task]) for task in own] for level, own in levels.items()})
            for family, levels in _by_family_and_level({task: tasks[task] for task in scores}).items()
        }
        return PuzzleRow(**dict(row), half_solved=half_solved)

    def board(self, common: dict[str, Any], tasks: Tasks) -> PuzzleLeaderboard:
        levels = {family: sorted(levels) for family, levels in _by_family_and_level(tasks).items()}
        baselines = [self._baseline(name, *tasks.values()) for name in reversed(BASELINES) if common["rows"]]
        return PuzzleLeaderboard(**common, levels=levels, baselines=baselines)

    def _score_baseline(self, name: str, *suite: PlacedTask) -> PuzzleRow:
        """Its answers are checked and tallied exactly as an entrant's are."""
        tasks = {placed.task.hash: placed for placed in suite}
        entrant, results = EntrantName(f"{name} baseline", "demo"), []
        for task_hash, placed in tasks.items():
            checked = self.rule.check(placed.task, write_answer(BASELINES[name](puzzle_of(placed.task))), False)
            results.append(StoredResult(entrant, task_hash, 0, "succeeded", 0, checked.result.model_dump()))
        slices = slices_of([placed.place.facets for placed in tasks.values()], self.track.breakdowns)
        row = score_row(scored_samples(self, tasks, results, None), len(tasks), slices)
        return self.extend_row(row.model_copy(update={"unranked": _BASELINES_NOTE}), tasks, results, None)


def _by_family_and_level(tasks: Tasks) -> dict[Any, dict[int, list[str]]]:
    """The hashes of the tasks that have a level."""
    found: dict[Any, dict[int, list[str]]] = {}
    for task_hash, task in tasks.items():
        if level := task.place.facets.get("level"):
            found.setdefault(task.place.facets["family"], {}).setdefault(int(level), []).append(task_hash)
    return found
