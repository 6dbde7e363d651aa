"""An instance is one question: a trajectory cut after its first T events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid import prompts
from cubemark_tracks.grid.events import Event
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.grid.worlds import State

SCHEMA_VERSION = "spatial-worlds/0.2"
HISTORY_LENGTHS = (0, 1, 8, 16, 32, 64)


@dataclass(frozen=True)
class Instance:
    trajectory: Trajectory
    history_length: int
    final: State
    workloads: tuple[dict[str, int], ...]

    @property
    def id(self) -> str:
        """The public id, such as `main:metric_paint/M/d2/w100/test/0003/t016`."""
        return f"{self.trajectory.id}/t{self.history_length:03}"

    @property
    def events(self) -> tuple[Event, ...]:
        return self.trajectory.events[: self.history_length]

    @property
    def prompt(self) -> str:
        return prompts.prompt(self.trajectory.family, self.trajectory.world, self.trajectory.initial, self.events)

    @property
    def answer(self) -> str:
        """The perfect response."""
        return self.trajectory.world.state_text(self.final)

    def instance_json(self) -> dict[str, Any]:
        """The question, as Grid-Bench's release writes it."""
        trajectory = self.trajectory
        return {
            "schema_version": SCHEMA_VERSION,
            "id": _without_source(self.id),
            "family": trajectory.family,
            "world": trajectory.world.to_json(),
            "initial": trajectory.world.state_to_json(trajectory.initial),
            "events": list(self.events),
            "metadata": {"prefix_of": _without_source(trajectory.id), "nominal_scan_workload": trajectory.workload},
        }

    def reference_json(self) -> dict[str, Any]:
        """The answer, as Grid-Bench's release writes it."""
        return {
            "schema_version": SCHEMA_VERSION,
            "instance_id": _without_source(self.id),
            "family": self.trajectory.family,
            "world": self.trajectory.world.to_json(),
            "final_state": self.trajectory.world.state_to_json(self.final),
            "workloads": list(self.workloads),
        }


def instances(trajectory: Trajectory, history_lengths: Iterable[int] = HISTORY_LENGTHS) -> Iterator[Instance]:
    """Cut a trajectory at each length, shortest first. It is simulated once; prompts are written when asked for."""
    steps, state = trajectory.steps(), trajectory.initial
    workloads: list[dict[str, int]] = []
    for length in sorted(set(history_lengths)):
        if not 0 <= length <= len(trajectory.events):
            raise BadInput(f"{trajectory.id} has {len(trajectory.events)} events, so it cannot be cut at {length}.")
        for step in islice(steps, length - len(workloads)):
            state = step.state
            workloads.append(step.workload)
        yield Instance(trajectory, length, state, tuple(workloads))


def _without_source(public_id: str) -> str:
    return public_id.split(":", 1)[-1]
