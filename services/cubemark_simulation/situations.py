"""What the generator knows when it chooses an event."""

from collections import deque
from collections.abc import Sequence
from itertools import compress
from operator import countOf, ne

from cubemark_tracks.draws import Draws
from cubemark_tracks.grid.worlds import World

PUBLISHED_EVENTS = 128
"""The length that the published method generates and judges. A shorter history is the start of one this long."""
REMEMBERED_STATES = 8
_LARGE_CHANGE = 4

Component = tuple[list[int], list[int]]
"""The cells inside it, and the cells that touch them."""


class Situation:
    """A world part of the way through a history."""

    def __init__(self, world: World, initial: Sequence[int], workload: int, draws: Draws) -> None:
        self.world, self.workload, self.draws = world, workload, draws
        self.cells = list(initial)
        self.occupied = world.size - self.cells.count(0)
        self.elapsed = 0
        self._earlier: deque[list[int]] = deque(maxlen=REMEMBERED_STATES)
        self._components: dict[int, Component] = {}

    @property
    def density(self) -> float:
        return self.occupied / self.world.size

    @property
    def prolonged(self) -> bool:
        """Whether the history has outlasted the published method, which needs help to keep going."""
        return self.elapsed >= PUBLISHED_EVENTS

    def occupied_cells(self) -> list[int]:
        return list(compress(range(self.world.size), self.cells))

    def empty_cells(self) -> list[int]:
        return [cell for cell, value in enumerate(self.cells) if not value]

    def component(self, start: int) -> Component:
        """It is remembered until an event changes a cell in it or beside it."""
        if start not in self._components:
            self._components[start] = self.world.geometry.component(self.cells, start)
        return self._components[start]

    def occupied_after(self, changes: dict[int, int]) -> int:
        filled = countOf(map(self.cells.__getitem__, changes), 0)
        return self.occupied + filled - countOf(changes.values(), 0)

    def would_return(self, changes: dict[int, int]) -> bool:
        """Whether the changes bring back a recent state or, if they are many, all of one but a cell."""
        slack = 1 if len(changes) >= _LARGE_CHANGE else 0
        for earlier in self._earlier if changes else ():
            # Nearly always, the first few of the changed cells already tell the two apart.
            differences = 0
            for cell, value in changes.items():
                if earlier[cell] != value and (differences := differences + 1) > slack:
                    break
            else:
                if _nearly_equal(earlier, self._after(changes), slack):
                    return True
        return False

    def apply(self, changes: dict[int, int]) -> None:
        self.occupied = self.occupied_after(changes)
        self.elapsed += 1
        self._earlier.append(self.cells)
        self.cells = self._after(changes)
        changed = set(changes)
        for start, (inside, boundary) in list(self._components.items()):
            if not (changed.isdisjoint(inside) and changed.isdisjoint(boundary)):
                del self._components[start]

    def _after(self, changes: dict[int, int]) -> list[int]:
        cells = self.cells.copy()
        for cell, value in changes.items():
            cells[cell] = value
        return cells


def _nearly_equal(first: list[int], second: list[int], slack: int) -> bool:
    """`slack` is 0 or 1. One different cell leaves one half equal, which is far quicker to check than each cell."""
    half = len(first) // 2
    has_equal_half = first[:half] == second[:half] or first[half:] == second[half:]
    return has_equal_half and sum(map(ne, first, second)) <= slack
