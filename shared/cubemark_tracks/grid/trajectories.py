"""A trajectory is a starting state and a history. Files hold one on each line, with the state flat."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid import simulator
from cubemark_tracks.grid.events import Event
from cubemark_tracks.grid.families import family_for
from cubemark_tracks.grid.worlds import State, World, quoted

_KEYS = ("family", "shape", "values", "initial", "events")


@dataclass(frozen=True)
class Trajectory:
    id: str
    family: str
    world: World
    initial: State
    events: tuple[Event, ...]
    """Checked when they are simulated."""
    workload: int | None = None
    """The size that the generator aimed at for each event."""
    views: tuple[str, ...] = ("main",)

    @classmethod
    def from_json(cls, line: object) -> "Trajectory":
        """Read an untrusted line, or an instance in Grid-Bench's form. Keys that are not a trajectory's are ignored."""
        if not isinstance(line, dict):
            raise BadInput(f"A trajectory is a JSON object with the keys id, {', '.join(_KEYS)}.")
        if isinstance(line.get("world"), dict):
            line = line["world"] | line
        if missing := [key for key in _KEYS if key not in line]:
            raise BadInput(f"The trajectory lacks {', '.join(missing)}.")
        if not isinstance(line["events"], list):
            raise BadInput(f"events must be an array, not {quoted(line['events'])}.")
        world = World.of(line["shape"], line["values"])
        workload, views = line.get("workload"), line.get("views")
        return cls(
            str(line.get("id", "")),
            family_for(line["family"], world).id,
            world,
            (world.state_from_json if isinstance(line["initial"], dict) else world.state)(line["initial"]),
            tuple(line["events"]),
            workload if type(workload) is int else None,
            tuple(map(str, views)) if isinstance(views, list) else cls.views,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "family": self.family,
            **self.world.to_json(),
            "workload": self.workload,
            "views": list(self.views),
            "initial": list(self.initial),
            "events": list(self.events),
        }

    def final(self) -> State:
        return simulator.simulate(self.family, self.world, self.initial, self.events)

    def steps(self) -> Iterator[simulator.SimulationStep]:
        return simulator.steps(self.family, self.world, self.initial, self.events)
