"""MIX: add its neighbours to every cell that a short path of occupied cells reaches."""

from collections.abc import Iterator, Sequence
from itertools import islice

from cubemark_tracks.grid.events import CELL, DISTANCE, Operation, Outcome
from cubemark_tracks.grid.families.base import Example, Family, counting
from cubemark_tracks.grid.families.stencil import add_neighbours
from cubemark_tracks.grid.worlds import World


def mix(world: World, cells: Sequence[int], p: int, r: int) -> Outcome:
    if not cells[p]:
        return {}, 1
    return add_neighbours(world, cells, region(world, cells, p, r), lowest=1)


def region(world: World, cells: Sequence[int], p: int, r: int) -> list[int]:
    reached = [p]
    for ring in islice(rings(world, cells, p), min(r, world.size)):
        reached += ring
    return reached


def rings(world: World, cells: Sequence[int], start: int) -> Iterator[list[int]]:
    """The cells that are 1, 2, 3... steps from `start` along paths of occupied cells."""
    neighbours, seen, ring = world.geometry.neighbours, {start}, [start]
    while True:
        previous, ring = ring, []
        for cell in previous:
            for other in neighbours[cell]:
                if cells[other] and other not in seen:
                    seen.add(other)
                    ring.append(other)
        if not ring:
            return
        yield ring


FAMILY = Family(
    id="occluded_mix",
    summary="Cells within a short walk over occupied cells are mixed with their neighbours; gaps block the way.",
    operation=Operation("MIX", {"p": CELL, "r": DISTANCE}, mix),
    alphabet=counting(3),
    wording=(
        "MIX has a cell p and a reach r. If p is empty, nothing happens. Otherwise its region is p and every cell "
        "that can be reached from p in at most r steps, where each step goes to a neighbour that is not empty. The "
        "values along the way may differ. Empty cells cannot be crossed, so it is the length of the path that "
        "counts, not the direct distance. For each cell of the region, let s be its own value plus the values of "
        "all its neighbours, including neighbours outside the region. The cell becomes 1 + (s mod $largest). Every "
        "sum uses the values from before the event; then all cells of the region change at once."
    ),
    example=Example(((1, 0, 2, 1), (2, 1, 2, 0), (0, 2, 0, 1)), {"op": "MIX", "p": [0, 0], "r": 2}),
)
