"""RELABEL: flood a component with a value."""

from collections.abc import Sequence

from cubemark_tracks.grid.events import CELL, VALUE, Operation, Outcome
from cubemark_tracks.grid.families.base import Example, Family
from cubemark_tracks.grid.worlds import World


def relabel(world: World, cells: Sequence[int], p: int, v: int) -> Outcome:
    inside, boundary = world.geometry.component(cells, p)
    return {} if cells[p] == v else dict.fromkeys(inside, v), len(inside) + len(boundary)


FAMILY = Family(
    id="component_relabel",
    summary="A connected patch of one value takes a new value, like a flood fill.",
    operation=Operation("RELABEL", {"p": CELL, "v": VALUE}, relabel),
    wording=(
        "RELABEL has a cell p and a value v. The component of p is p and every cell that can be reached from it by "
        "steps between neighbours, using only cells that hold the same value as p just before the event. Every "
        "cell of the component becomes v. This also applies when p is empty: its component is then the connected "
        "empty cells. v may be 0, which empties the component."
    ),
    example=Example(((1, 1, 0, 1), (0, 1, 2, 1), (1, 0, 2, 0)), {"op": "RELABEL", "p": [0, 0], "v": 3}),
)
