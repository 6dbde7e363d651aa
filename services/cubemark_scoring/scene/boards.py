"""The scene track's boards: one for each suite and judge."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import NotFound
from cubemark_schema.scene.boards import JudgeName, SceneLeaderboard, SceneRow
from cubemark_schema.suites import Suite
from cubemark_scoring.boards import Boards, Rules
from cubemark_scoring.scene.entries import Entry
from cubemark_scoring.scene.leaderboard import make_board, make_row
from cubemark_scoring.scene.scores import SceneScores, SceneTask
from cubemark_scoring.store import Result

KEPT_JUDGES = 8

_Boards = Boards[SceneTask, SceneRow, SceneLeaderboard]


class SceneBoards:
    def __init__(self, runtime: Runtime) -> None:
        self.scores = SceneScores(runtime)
        self._runtime = runtime
        self._under: Callable[[JudgeName | None], _Boards] = lru_cache(KEPT_JUDGES)(self._make_boards)
        self._unjudged = self._under(None)

    def suite(self, name: str) -> Suite:
        return self._unjudged.suite(name)

    def tasks(self, suite: Suite) -> Mapping[str, SceneTask]:
        return self._unjudged.tasks(suite)

    def judge(self, suite: Suite, wanted: str | None) -> JudgeName | None:
        """By its id or name. By default, the one that has scored most of the suite's scenes."""
        judges = self.scores.judges(list(self.tasks(suite)))
        found = next((judge for judge in judges if not wanted or wanted in (judge.id, judge.name)), None)
        if wanted and not found:
            known = ", ".join(judge.name for judge in judges) or "none"
            raise NotFound(f"No judge {wanted[:80]!r} has scored {suite.name}. Those that have: {known}.")
        return found

    def board(self, suite: Suite, judge: JudgeName | None) -> SceneLeaderboard:
        board = self._under(judge).board(suite)
        return board.model_copy(update={"judges": self.scores.judges(list(self.tasks(suite)))})

    def samples(self, suite: Suite, model: str | None = None) -> list[tuple[SceneTask, Result]]:
        """In the order of the suite's cases."""
        entrants = [
            each for each in self._unjudged.store.revisions(suite.conditions_hash) if model in (None, each.model)
        ]
        results = [result for entrant in sorted(entrants) for result in self._unjudged.results(suite, entrant)]
        if model and not results:
            raise NotFound(f"{model[:80]!r} has no results on {suite.name}. Its leaderboard lists those that do.")
        tasks = self.tasks(suite)
        places = {task_hash: place for place, task_hash in enumerate(tasks)}
        return [(tasks[result.task_hash], result) for result in sorted(results, key=lambda r: places[r.task_hash])]

    def samples_of_case(self, suite: Suite, task: SceneTask) -> list[Result]:
        return self._unjudged.store.of_task(suite.conditions_hash, task.hash)

    def entry(self, task: SceneTask, sample: Result, judge: JudgeName | None) -> Entry:
        return Entry.of(self.scores, task, sample, judge.id if judge else None)

    def _make_boards(self, judge: JudgeName | None) -> _Boards:
        def row(tasks: Mapping[str, SceneTask], results: Sequence[Result]) -> SceneRow:
            return make_row(len(tasks), [self.entry(tasks[result.task_hash], result, judge) for result in results])

        rules = Rules("scene", SceneTask.read, row, lambda suite, _tasks, rows: make_board(suite, judge, rows))
        return Boards(self._runtime, rules)
