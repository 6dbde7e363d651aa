"""Ways to fill `count` cells of an empty world, as the start of a trajectory."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from cubemark_tracks.draws import Draws
from cubemark_tracks.grid.worlds import World

Start = Callable[[World, int, int, Draws], list[int]]
"""Takes the world, the number of cells to fill, and the workload."""

_TRIAL_PATCHES = 32


def uniform(world: World, count: int, workload: int, draws: Draws) -> list[int]:
    return _scattered(world, count, draws, lambda: draws.choice(world.values[1:]))


def tiles(world: World, count: int, workload: int, draws: Draws) -> list[int]:
    return _scattered(world, count, draws, lambda: new_tile(draws))


def new_tile(draws: Draws) -> int:
    return 1 if draws.chance(0.9) else 2


def regions(world: World, count: int, workload: int, draws: Draws) -> list[int]:
    """Connected patches, each with a value that no patch beside it has, if there is one."""
    cells, typical = [0] * world.size, _patch_size(world, workload)
    while count:
        size = min(count, max(1, round(typical * draws.between(0.5, 1.5))))
        patch = list(islice(_growth(world, cells, draws), size))
        beside = {cells[other] for cell in patch for other in world.geometry.neighbours[cell]}
        value = draws.choice([value for value in world.values[1:] if value not in beside] or world.values[1:])
        for cell in patch:
            cells[cell] = value
        count -= len(patch)
    return cells


def _scattered(world: World, count: int, draws: Draws, value: Callable[[], int]) -> list[int]:
    cells = [0] * world.size
    for cell in islice(draws.shuffled(range(world.size)), count):
        cells[cell] = value()
    return cells


def _growth(world: World, cells: Sequence[int], draws: Draws) -> Iterator[int]:
    """Empty cells, each touching an earlier one, until there is no more room."""
    frontier = [draws.choice([cell for cell, value in enumerate(cells) if not value])]
    seen = set(frontier)
    while frontier:
        yield (cell := draws.take(frontier))
        fresh = [other for other in world.geometry.neighbours[cell] if not cells[other] and other not in seen]
        frontier += fresh
        seen.update(fresh)


@lru_cache(64)
def _patch_size(world: World, workload: int) -> int:
    """The mean size at which a growing patch and its boundary come to `workload` cells."""
    draws, total = Draws("patch size"), 0
    for _ in range(_TRIAL_PATCHES):
        covered: set[int] = set()
        for cell in _growth(world, [0] * world.size, draws):
            covered.update([cell], world.geometry.neighbours[cell])
            total += 1
            if len(covered) >= workload:
                break
    return round(total / _TRIAL_PATCHES)
