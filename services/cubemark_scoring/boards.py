"""Keeping a track's leaderboards, so that a row is worked out again only when its entrant has a new result."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import NotFound, Unavailable
from cubemark_schema.suites import Suite, Task
from cubemark_scoring.store import Entrant, Result, Store

TaskT = TypeVar("TaskT")
RowT = TypeVar("RowT")
BoardT = TypeVar("BoardT")

KEPT_SUITES = 32


@dataclass(frozen=True)
class Rules(Generic[TaskT, RowT, BoardT]):
    """A track's part in its leaderboards, as pure functions. Tasks are given by hash, in their suite's order."""

    track: str
    read_task: Callable[[Task], TaskT]
    """What is worth keeping of a task."""
    make_row: Callable[[Mapping[str, TaskT], Sequence[Result]], RowT]
    """From one entrant's results on the tasks, of which there is at least one."""
    make_board: Callable[[Suite, Mapping[str, TaskT], Sequence[RowT]], BoardT]


@dataclass
class _Kept(Generic[TaskT, RowT]):
    tasks: dict[str, TaskT] = field(default_factory=dict)
    rows: dict[Entrant, RowT] = field(default_factory=dict)
    revisions: dict[Entrant, int] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)
    """A crowd that asks at once causes one computation."""


class Boards(Generic[TaskT, RowT, BoardT]):
    def __init__(self, runtime: Runtime, rules: Rules[TaskT, RowT, BoardT]) -> None:
        self.store = Store(runtime.database)
        self._generation = runtime.client(GenerationClient)
        self._rules = rules
        self._kept: Callable[[str], _Kept[TaskT, RowT]] = lru_cache(KEPT_SUITES)(lambda _fingerprint: _Kept())

    def suite(self, name: str) -> Suite:
        """Asked for every time, so that a suite that turns private does so at once."""
        suite = self._generation.describe(name)
        if suite.track != self._rules.track:
            raise NotFound(f"{name} is a {suite.track} suite. Name a {self._rules.track} suite.")
        return suite

    def tasks(self, suite: Suite) -> Mapping[str, TaskT]:
        kept = self._kept(suite.fingerprint)
        with kept.lock:
            if not kept.tasks:
                found = self._generation.suite(suite.name)
                if found.suite.fingerprint != suite.fingerprint:
                    raise Unavailable(f"{suite.name} has just changed. Try again.")
                kept.tasks = {task.hash: self._rules.read_task(task) for task in found.tasks}
            return kept.tasks

    def results(self, suite: Suite, entrant: Entrant) -> list[Result]:
        tasks = self.tasks(suite)
        return [result for result in self.store.of_entrant(suite.conditions_hash, entrant) if result.task_hash in tasks]

    def board(self, suite: Suite) -> BoardT:
        tasks, kept = self.tasks(suite), self._kept(suite.fingerprint)
        with kept.lock:
            # Revisions are read before results: a result that lands in between costs a computation, and is not lost.
            for entrant, revision in self.store.revisions(suite.conditions_hash).items():
                if kept.revisions.get(entrant) != revision:
                    if results := self.results(suite, entrant):
                        kept.rows[entrant] = self._rules.make_row(tasks, results)
                    kept.revisions[entrant] = revision
            rows = list(kept.rows.values())
        return self._rules.make_board(suite, tasks, rows)
