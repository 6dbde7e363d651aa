"""Grid tasks: from the shipped trajectories or a data set, narrowed down, and in the order that they are asked."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, field_validator

from cubemark_generation.datasets import read_dataset
from cubemark_generation.suites.making import make_task
from cubemark_schema.base import Shape
from cubemark_schema.errors import BadInput
from cubemark_schema.grid.boards import GridReference
from cubemark_schema.suites import Task
from cubemark_tracks.grid.dataset import DatasetRow, View, in_view
from cubemark_tracks.grid.families import FAMILIES
from cubemark_tracks.grid.instances import HISTORY_LENGTHS, Instance, instances
from cubemark_tracks.grid.simulator import simulate
from cubemark_tracks.grid.trajectories import Trajectory

DATA = Path(__file__).with_name("data")


class Selection(Shape):
    """Which instances of a set to take. What is left out narrows nothing."""

    view: View = "main"
    families: list[str] | None = None
    dimensions: list[int] | None = None
    history_lengths: list[int] | None = None
    trajectories: int | None = Field(default=None, ge=1)
    """The first so many of each family, shape and workload."""

    @field_validator("view", mode="before")
    @classmethod
    def _in_any_case(cls, view: Any) -> Any:
        return view.lower() if isinstance(view, str) else view

    @field_validator("families", "dimensions", "history_lengths", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return given if given is None or isinstance(given, list) else [given]

    @field_validator("families")
    @classmethod
    def _known(cls, families: list[str] | None) -> list[str] | None:
        if families and not {family.lower() for family in families} <= FAMILIES.keys():
            raise ValueError(f"choose from {', '.join(FAMILIES)}")
        return families and [family.lower() for family in families]


class GridQuestion(NamedTuple):
    """What an instance is selected by. Its prompt and its answer are worked out only if it is selected."""

    trajectory: str
    family: str
    shape: tuple[int, ...]
    workload: int | float | None
    history_length: int
    make_task: Callable[[str], Task]
    """Takes the task's stratum."""


def shipped_questions(view: View) -> list[GridQuestion]:
    return [
        question for trajectory in _shipped() if view in (*trajectory.views, "all") for question in cuts(trajectory)
    ]


def dataset_questions(path: Path, view: View) -> list[GridQuestion]:
    """Every reference is replayed first, since answers are about to be paid for."""
    return [_ask_row(path, row) for row in in_view(read_dataset(path), view)]


def select_tasks(questions: Sequence[GridQuestion], selection: Selection) -> list[Task]:
    """Strata are history lengths, so that `--limit` takes whole trajectories."""
    for key, wanted, of in (
        ("families", selection.families, lambda question: question.family),
        ("dimensions", selection.dimensions, lambda question: len(question.shape)),
        ("history_lengths", selection.history_lengths, lambda question: question.history_length),
    ):
        if wanted is not None:
            present = sorted(set(map(of, questions)))
            if not wanted or not set(wanted) <= set(present):
                raise BadInput(f"{key}: these instances have only {', '.join(map(str, present))}. Choose from those.")
            questions = [question for question in questions if of(question) in wanted]
    return [
        question.make_task(f"T={question.history_length}")
        for prefixes in _in_turns(questions, selection.trajectories)
        for question in prefixes
    ]


def instance_task(instance: Instance, stratum: str = "") -> Task:
    trajectory = instance.trajectory
    reference = GridReference.model_construct(
        trajectory=trajectory.id,
        family=trajectory.family,
        workload=trajectory.workload,
        **trajectory.world.to_json(),
        initial=list(trajectory.initial),
        events=list(instance.events),
        final=list(instance.final),
    )
    return make_task(instance.id, instance.prompt, stratum, vars(reference))


def _in_turns(questions: Iterable[GridQuestion], most: int | None) -> list[list[GridQuestion]]:
    """Trajectories, with families taking turns and each starting at another of its shapes and workloads."""
    design: dict[str, dict[object, dict[str, list[GridQuestion]]]] = defaultdict(lambda: defaultdict(dict))
    for question in questions:
        design[question.family][question.shape, question.workload].setdefault(question.trajectory, []).append(question)
    turns = {
        (number, (level - family) % len(levels), family): prefixes
        for family, levels in enumerate(design.values())
        for level, trajectories in enumerate(levels.values())
        for number, prefixes in enumerate(list(trajectories.values())[:most])
    }
    return [turns[turn] for turn in sorted(turns)]


def _ask_row(path: Path, row: DatasetRow) -> GridQuestion:
    if not row.prompt:
        raise BadInput(
            f"{path} has no prompt for {row.public_id}. Give a set in the released layout, with its prompts."
        )
    if simulate(row.family, row.world, row.initial, row.events) != row.reference:
        raise BadInput(f"The reference of {row.public_id} is not what its history gives. Get {path} again.")
    reference = GridReference(
        trajectory=row.public_trajectory_id,
        family=row.family,
        workload=row.workload,
        **row.world.to_json(),
        initial=list(row.initial),
        events=list(row.events),
        final=list(row.reference),
    )
    task = partial(make_task, row.public_id, row.prompt, reference=vars(reference))
    return GridQuestion(row.public_trajectory_id, row.family, row.world.shape, row.workload, len(row.events), task)


@cache
def _shipped() -> list[Trajectory]:
    lines = gzip.decompress((DATA / "trajectories.jsonl.gz").read_bytes()).splitlines()
    return [Trajectory.from_json(json.loads(line)) for line in lines]


def cuts(trajectory: Trajectory, lengths: Sequence[int] = HISTORY_LENGTHS) -> list[GridQuestion]:
    """A question for each history length. The trajectory is simulated once, when the first of them is selected."""
    by_length = cache(lambda: {instance.history_length: instance for instance in instances(trajectory, lengths)})

    def task(length: int, stratum: str) -> Task:
        return instance_task(by_length()[length], stratum)

    common = trajectory.id, trajectory.family, trajectory.world.shape, trajectory.workload
    return [GridQuestion(*common, length, partial(task, length)) for length in sorted(set(lengths))]
