"""STENCIL: add its neighbours to every cell of a ball."""

from collections.abc import Sequence

from cubemark_tracks.grid.events import CELL, DISTANCE, Operation, Outcome
from cubemark_tracks.grid.families.base import Example, Family
from cubemark_tracks.grid.worlds import World


def stencil(world: World, cells: Sequence[int], a: int, r: int) -> Outcome:
    return add_neighbours(world, cells, world.geometry.ball(a, r), lowest=0)


def add_neighbours(world: World, cells: Sequence[int], region: Sequence[int], lowest: int) -> Outcome:
    """Sum each cell of the region with its neighbours, and wrap the sum into the values from `lowest` upwards."""
    neighbours, modulus = world.geometry.neighbours, len(world.values) - lowest
    changes, scan = {}, len(region)
    for cell in region:
        total = old = cells[cell]
        around = neighbours[cell]
        for other in around:
            total += cells[other]
        scan += len(around)
        if (value := lowest + total % modulus) != old:
            changes[cell] = value
    return changes, scan


FAMILY = Family(
    id="local_stencil",
    summary="Every cell near a centre becomes the sum of itself and its neighbours, wrapped round.",
    operation=Operation("STENCIL", {"a": CELL, "r": DISTANCE}, stencil),
    wording=(
        "STENCIL has a centre a and a radius r. Its region is every cell, empty or not, whose Manhattan distance "
        "from a (the sum, over all axes, of the absolute differences of the coordinates) is at most r, a included. "
        "For each cell of the region, let s be its own value plus the values of all its neighbours, including "
        "neighbours outside the region. The cell becomes s mod $count. Every sum uses the values from before the "
        "event; then all cells of the region change at once."
    ),
    example=Example(((1, 0, 2, 0), (3, 1, 0, 1), (0, 2, 1, 0)), {"op": "STENCIL", "a": [0, 1], "r": 1}),
)
