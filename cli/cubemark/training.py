"""Endless streams of fresh tasks to train on. No task in one is in any suite."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import cast

from cubemark.suites import SuiteTask, TaskSource
from cubemark_generation import local as generation
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.puzzle.puzzles import FamilyName
from cubemark_schema.suites import Task
from cubemark_simulation import local as simulation
from cubemark_tracks.grid.families import FAMILIES as GRID_FAMILIES
from cubemark_tracks.puzzle.families import FAMILIES as PUZZLE_FAMILIES
from cubemark_tracks.puzzle.generator import generate

_REMEMBERED_TASKS = 4096
_MOST_ID_CHARACTERS = 200


@dataclass(frozen=True)
class _Generator:
    make: Callable[[str, int, int, int], Task]
    """Takes the family, the difficulty, the seed and how many tasks of that family came before."""
    families: Sequence[str]
    usual_families: Sequence[str]


def _grid_task(family: str, events: int, seed: int, number: int) -> Task:
    return generation.instance_task(simulation.training_instance(family, events, seed, number))


def _puzzle_task(family: str, level: int, seed: int, number: int) -> Task:
    puzzles = generate(f"{seed}/{number}", cast(FamilyName, family), level, training=True)
    return generation.puzzle_task(family, next(puzzles))


_GENERATORS = {
    "grid": _Generator(_grid_task, [*GRID_FAMILIES], [*GRID_FAMILIES]),
    "puzzle": _Generator(_puzzle_task, [*PUZZLE_FAMILIES], ["pack", "pipes"]),
}


class TrainingStream(TaskSource):
    """Tasks without end. A task's id says how to make it, so any stream of its track can reward it, in any process."""

    def __init__(self, track: str, difficulty: int, seed: int, families: Sequence[str]) -> None:
        self.name, self.track, self.conditions = f"The {track} stream", track, {}
        self._difficulty, self._seed, self._families = difficulty, seed, families

    def __repr__(self) -> str:
        return f"<{self.track} training stream, difficulty {self._difficulty}, seed {self._seed}>"

    def __iter__(self) -> Iterator[SuiteTask]:
        """Families take turns. Each iteration starts from the beginning."""
        for number in count():
            for family in self._families:
                yield self[f"train/{family}/{self._difficulty}/{self._seed}/{number}"]

    def __getitem__(self, task_id: str) -> SuiteTask:
        assert self._rule
        place = self._rule.place(self.stored_task(task_id))
        return SuiteTask(task_id, dict(place.facets), task_id, True, self)

    def rows(self) -> Iterator[JsonObject]:
        """The tasks as rows of a TRL data set, with `prompt` and `task_id`."""
        return ({"prompt": [*task.messages], "task_id": task.id} for task in self)

    def stored_task(self, task_id: str) -> Task:
        return _task_named(self.track, str(task_id)[:_MOST_ID_CHARACTERS])


def training_stream(
    track: str, difficulty: int, *, seed: int = 0, families: Sequence[str] | None = None
) -> TrainingStream:
    """An endless stream of fresh tasks, with `score`, `reward` and `partial_reward` as a suite has them.

    A hash puts every possible starting state or puzzle in either training or testing, so no seed gives a test task.

    Args:
        track: `grid` or `puzzle`.
        difficulty: The number of events in a grid task's history, or a puzzle's level.
        seed: The same seed gives the same tasks on every machine.
        families: By default, all that need no pictures.

    Raises:
        BadInput: The track has no such family or difficulty.
    """
    if track not in _GENERATORS:
        raise BadInput(f"There is no stream of {track!r} tasks. Choose from {', '.join(_GENERATORS)}.")
    if not all(type(number) is int and 0 <= number < 2**64 for number in (difficulty, seed)):
        raise BadInput("Give `difficulty` and `seed` as whole numbers, from 0 up to 2**64.")
    generator = _GENERATORS[track]
    chosen = [families] if isinstance(families, str) else [*dict.fromkeys(families or generator.usual_families)]
    for family in chosen:
        if family not in generator.families:
            raise BadInput(f"There is no {track} family {family!r}. Choose from {', '.join(generator.families)}.")
    stream = TrainingStream(track, difficulty, seed, chosen)
    for _ in zip(chosen, stream, strict=False):  # A difficulty that some family lacks is refused now, not in training.
        pass
    return stream


@lru_cache(_REMEMBERED_TASKS)
def _task_named(track: str, task_id: str) -> Task:
    generator = _GENERATORS[track]
    match task_id.split("/"):
        case ["train", family, *numbers] if (
            family in generator.families and len(numbers) == 3 and all(map(str.isdecimal, numbers))
        ):
            return generator.make(family, *map(int, numbers)).model_copy(update={"id": task_id})
    raise BadInput(f"{task_id!r} is no task of a {track} stream. Give the `task_id` of one of its rows.")
