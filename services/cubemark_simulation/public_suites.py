"""The trajectories of public grid suites. Generation owns them; this is the only way by which they reach a replay."""

from functools import lru_cache

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_schema.errors import Forbidden, NotFound
from cubemark_schema.grid.boards import GridReference
from cubemark_schema.grid.play import ReplayEntry, ReplayIndex
from cubemark_schema.suites import Suite
from cubemark_tracks.grid.families import FAMILIES
from cubemark_tracks.grid.trajectories import Trajectory

SUITES_KEPT = 4


class PublicSuites:
    """Tasks are kept by fingerprint, but whether a suite is public is asked every time."""

    def __init__(self, generation: GenerationClient) -> None:
        self._generation = generation
        self._kept = lru_cache(SUITES_KEPT)(self._fetch)

    def index(self, suite: str) -> ReplayIndex:
        entries = [
            ReplayEntry(
                task_id=task,
                family=reference.family,
                dimension=len(reference.shape),
                trajectory=reference.trajectory,
                history_length=len(reference.events),
            )
            for task, reference in sorted(self._references(suite).items())
        ]
        families = list(FAMILIES)
        entries.sort(key=lambda entry: families.index(entry.family))
        return ReplayIndex(suite=suite, entries=entries)

    def trajectory(self, suite: str, task: str) -> Trajectory:
        reference = self._references(suite).get(task)
        if reference is None:
            raise NotFound(f"{suite} has no task {task[:120]!r}. /api/v1/grid/replays?suite={suite} lists them.")
        return Trajectory.from_json(reference.model_dump())

    def _references(self, name: str) -> dict[str, GridReference]:
        suite = self._generation.describe(name)
        _require_public_grid(suite)
        return self._kept(name, suite.fingerprint)

    def _fetch(self, name: str, _fingerprint: str) -> dict[str, GridReference]:
        found = self._generation.suite(name)
        # It may have been replaced since it was described.
        _require_public_grid(found.suite)
        return {task.id: GridReference.model_validate(task.reference) for task in found.tasks}


def _require_public_grid(suite: Suite) -> None:
    if suite.track != "grid":
        raise NotFound(f"{suite.name} is a {suite.track} suite. Only grid suites can be replayed.")
    if suite.private:
        raise Forbidden(f"{suite.name} is private, so its tasks are not shown. Its leaderboard has its results.")
