"""What the generator knows when it chooses an event."""

from collections import deque
from collections.abc import Sequence

from cubemark_tracks.draws import Draws
from cubemark_tracks.grid.worlds import World

PUBLISHED_EVENTS = 128
"""The length that the published method generates and judges. A shorter history is the start of one this long."""
REMEMBERED_STATES = 8
_LARGE_CHANGE = 4


class Situation:
    """A world part of the way through a history."""

    def __init__(self, world: World, initial: Sequence[int], workload: int, draws: Draws) -> None:
        self.world, self.workload, self.draws = world, workload, draws
        self.cells = list(initial)
        self.occupied = world.size - self.cells.count(0)
        self.elapsed = 0
        # Each earlier state is kept as the cells in which it differs from the present one.
        self._earlier: deque[dict[int, int]] = deque(maxlen=REMEMBERED_STATES)

    @property
    def density(self) -> float:
        return self.occupied / self.world.size

    @property
    def prolonged(self) -> bool:
        """Whether the history has outlasted the published method, which needs help to keep going."""
        return self.elapsed >= PUBLISHED_EVENTS

    def occupied_cells(self) -> list[int]:
        return [cell for cell, value in enumerate(self.cells) if value]

    def empty_cells(self) -> list[int]:
        return [cell for cell, value in enumerate(self.cells) if not value]

    def occupied_after(self, changes: dict[int, int]) -> int:
        filled = [self.cells[cell] for cell in changes].count(0)
        return self.occupied + filled - list(changes.values()).count(0)

    def would_return(self, changes: dict[int, int]) -> bool:
        """Whether the changes bring back a recent state or, if they are many, all of one but a cell."""
        slack = 1 if len(changes) >= _LARGE_CHANGE else 0
        return bool(changes) and any(
            abs(len(earlier) - len(changes)) <= slack
            and sum(earlier.get(cell) != changes.get(cell) for cell in earlier.keys() | changes.keys()) <= slack
            for earlier in self._earlier
        )

    def apply(self, changes: dict[int, int]) -> None:
        self.occupied = self.occupied_after(changes)
        self.elapsed += 1
        self._earlier.append({})
        for earlier in self._earlier:
            for cell, value in changes.items():
                if earlier.setdefault(cell, self.cells[cell]) == value:
                    del earlier[cell]
        for cell, value in changes.items():
            self.cells[cell] = value
