"""PAINT: replace one value by another within a ball."""

from collections.abc import Sequence

from cubemark_tracks.grid.events import CELL, DISTANCE, VALUE, Operation, Outcome
from cubemark_tracks.grid.families.base import Example, Family
from cubemark_tracks.grid.worlds import World


def paint(world: World, cells: Sequence[int], a: int, r: int, u: int, v: int) -> Outcome:
    ball = world.geometry.ball(a, r)
    return {} if u == v else {cell: v for cell in ball if cells[cell] == u}, len(ball)


FAMILY = Family(
    id="metric_paint",
    summary="Within a distance of a centre, every cell that holds one value takes another.",
    operation=Operation("PAINT", {"a": CELL, "r": DISTANCE, "u": VALUE, "v": VALUE}, paint),
    wording=(
        "PAINT has a centre a, a radius r and two values, u and v. Take every cell whose Manhattan distance from a "
        "(the sum, over all axes, of the absolute differences of the coordinates) is at most r, a included. Those "
        "that hold u become v. Either value may be 0, so empty cells can be filled and filled cells emptied. "
        "Nothing blocks the paint, and a need not hold u."
    ),
    example=Example(((1, 0, 1, 1), (1, 2, 1, 0), (0, 1, 0, 1)), {"op": "PAINT", "a": [1, 1], "r": 1, "u": 1, "v": 3}),
)
