"""Applying a history of events to a state. `plain` does the same slowly, as a check."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.events import SET, Event, Outcome
from cubemark_tracks.grid.families import family_for
from cubemark_tracks.grid.worlds import State, World, quoted


class SimulationStep(NamedTuple):
    """What one event did."""

    state: State
    changes: dict[int, int]
    """The new value of each cell that changed, by its place in the state."""
    scan: int

    @property
    def workload(self) -> dict[str, int]:
        return {"scan": self.scan, "effect": len(self.changes)}


@dataclass(slots=True)
class Action:
    """An event that has been checked, so that it can be applied to many states."""

    number: int
    world: World
    rule: Callable[..., Outcome]
    arguments: list[int]

    def apply(self, cells: list[int]) -> Outcome:
        """Change the cells in place."""
        try:
            outcome = self.rule(self.world, cells, *self.arguments)
        except BadInput as error:
            raise BadInput(f"Event {self.number}: {error}") from None
        for cell, value in outcome[0].items():
            cells[cell] = value
        return outcome

    def after(self, state: State) -> State:
        cells = list(state)
        self.apply(cells)
        return tuple(cells)


def simulate(family: str, world: World, initial: Sequence[int], events: Iterable[Event]) -> State:
    """The state after all the events, or `BadInput` naming the first that is not valid."""
    cells = list(initial)
    for action in actions(family, world, events):
        action.apply(cells)
    return tuple(cells)


def steps(family: str, world: World, initial: Sequence[int], events: Iterable[Event]) -> Iterator[SimulationStep]:
    """As `simulate`, one event at a time."""
    cells = list(initial)
    for action in actions(family, world, events):
        changes, scan = action.apply(cells)
        yield SimulationStep(tuple(cells), changes, scan)


def actions(family: str, world: World, events: Iterable[Event], first_number: int = 1) -> Iterator[Action]:
    """Check each event as it is reached."""
    own = family_for(family, world).operation
    for number, event in enumerate(events, first_number):
        try:
            name = event.get("op") if isinstance(event, dict) else None
            if name != own.name and name != SET.name:
                raise BadInput(f"{quoted(event)} is not an object whose op is {own.name} or {SET.name}.")
            operation = own if name == own.name else SET
            arguments = operation.arguments(world, event)
        except BadInput as error:
            raise BadInput(f"Event {number}: {error}") from None
        yield Action(number, world, operation.rule, arguments)
