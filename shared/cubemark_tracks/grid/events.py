"""Operations, and how their events are read and written.

A rule is a function `(world, cells, *arguments) -> Outcome` that leaves `cells` alone. Its arguments are the event's
keys in alphabetical order, with each coordinate as its place in the flat state.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.worlds import World, quoted

Event = dict[str, Any]
Outcome = tuple[dict[int, int], int]
"""The new value of each cell that changes, and the event's `scan`: how many cells it had to look at."""

Reader = Callable[[World, object], int]
"""Checks one key of an untrusted event, and gives the rule's argument."""

CELL: Reader = World.index


def _integer(accepts: Callable[[World, int], bool], expected: str) -> Reader:
    def read(world: World, given: object) -> int:
        if type(given) is int and accepts(world, given):
            return given
        raise BadInput(f"{quoted(given)} is not {expected}.")

    return read


VALUE = _integer(lambda world, n: n in world.allowed, "one of the world's values")
NONZERO_VALUE = _integer(lambda world, n: n != 0 and n in world.allowed, "one of the world's nonzero values")
DISTANCE = _integer(lambda _, n: n >= 0, "an integer of 0 or more")
AXIS = _integer(lambda world, n: 0 <= n < len(world.shape), "one of the world's axes, which count from 0")
SIGN = _integer(lambda _, n: n in (1, -1), "1 or -1")


@dataclass(frozen=True)
class Operation:
    name: str
    keys: dict[str, Reader]
    rule: Callable[..., Outcome]

    def arguments(self, world: World, event: Event) -> list[int]:
        """Check an event whose `op` is this operation."""
        arguments = []
        try:
            for key, read in self.keys.items():
                arguments.append(read(world, event[key]))
        except KeyError:
            raise BadInput(f"{self.name} lacks the key {key}.") from None
        except BadInput as error:
            raise BadInput(f"{self.name}'s {key}: {error}") from None
        if len(event) > len(arguments) + 1:
            extra = [key for key in event if key != "op" and key not in self.keys]
            raise BadInput(f"{self.name} takes only {', '.join(self.keys)}. Remove {quoted(extra)}.")
        return arguments

    def event(self, world: World, arguments: Sequence[int]) -> Event:
        """The inverse of `arguments`."""
        event: Event = {"op": self.name}
        for (key, read), argument in zip(self.keys.items(), arguments, strict=True):
            event[key] = list(world.coordinate(argument)) if read is CELL else argument
        return event


def _set(world: World, cells: Sequence[int], p: int, v: int) -> Outcome:
    return {} if cells[p] == v else {p: v}, 1


SET = Operation("SET", {"p": CELL, "v": VALUE}, _set)
