"""Which trajectories make up a set. The defaults are Grid-Bench's design."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_simulation.generator import MAX_EVENTS, Condition, Split, generate
from cubemark_simulation.recipes import RECIPES, STANDARD_SHAPES
from cubemark_tracks.grid.families import FAMILIES, family_named
from cubemark_tracks.grid.instances import HISTORY_LENGTHS
from cubemark_tracks.grid.trajectories import Trajectory

MAX_REPEATS = 10_000

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""`map`, or one that works in other processes and keeps the order."""


class Group(NamedTuple):
    """The trajectories of one condition, and the views that they are in."""

    condition: Condition
    views: tuple[str, ...]


@dataclass(frozen=True)
class Design:
    seed: int = 0
    split: Split = "test"
    families: tuple[str, ...] = tuple(RECIPES)
    shapes: tuple[tuple[int, ...], ...] = STANDARD_SHAPES
    history_lengths: tuple[int, ...] = HISTORY_LENGTHS
    repeats: int = 8
    """Trajectories for each condition."""

    def __post_init__(self) -> None:
        if not self.history_lengths or not all(0 <= length <= MAX_EVENTS for length in self.history_lengths):
            raise BadInput(f"A history has 0 to {MAX_EVENTS:,} events. Choose lengths in that range.")
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise BadInput(f"A condition has 1 to {MAX_REPEATS:,} trajectories, not {self.repeats:,}.")
        self.groups()

    def groups(self, view: str = "all") -> list[Group]:
        main, extra = [], []
        for family in self.families:
            for shape in self.shapes:
                condition = Condition.of(family, shape)
                levels = RECIPES[family].extra_workloads if shape == STANDARD_SHAPES[0] else ()
                main.append(Group(condition, ("main", "workload") if levels else ("main",)))
                extra += [Group(Condition.of(family, shape, level), ("workload",)) for level in levels]
        return [group for group in main + extra if view in (*group.views, "all")]

    @property
    def trajectory_count(self) -> int:
        return len(self.groups()) * self.repeats

    def trajectories(self, view: str = "all", mapper: Mapper = map) -> Iterator[tuple[Trajectory, list[str]]]:
        """Each trajectory, with the filters that even its best try failed, as can happen in a tiny or thin world.

        Each has its own random stream, so it is the same whichever others the design asks for.
        """
        return mapper(self._trajectory, product(self.groups(view), range(self.repeats)))

    def _trajectory(self, which: tuple[Group, int]) -> tuple[Trajectory, list[str]]:
        (condition, views), number = which
        world, initial, events, faults = generate(condition, self.split, self.seed, number, max(self.history_lengths))
        name = f"{'main' if 'main' in views else 'rq2'}:{condition.name}/{self.split}/{number:04}"
        return Trajectory(name, condition.family, world, initial, events, condition.workload, views), faults


def families_named(given: Iterable[str]) -> tuple[str, ...]:
    """The ids of these families, in their usual order. A family may be named by its operation, as `paint` is."""
    by_operation = {family.operation.name.lower(): family.id for family in FAMILIES.values()}
    names = [name.strip().lower() for text in given for name in text.split(",")]
    chosen = {family_named(by_operation.get(name, name)).id for name in names}
    return tuple(name for name in FAMILIES if name in chosen)


def doubling_lengths(longest: int) -> tuple[int, ...]:
    """0, 1, 8, 16, 32 and so on, ending at `longest`."""
    ladder = [0, 1, *(2**power for power in range(3, MAX_EVENTS.bit_length()))]
    return (*(length for length in ladder if length < longest), longest)
