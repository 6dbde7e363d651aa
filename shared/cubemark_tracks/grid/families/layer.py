"""LAYER: grow or erode a component by one layer."""

from collections.abc import Sequence

from cubemark_tracks.grid.events import CELL, SIGN, Operation, Outcome
from cubemark_tracks.grid.families.base import Example, Family
from cubemark_tracks.grid.worlds import World


def layer(world: World, cells: Sequence[int], p: int, s: int) -> Outcome:
    if not (value := cells[p]):
        return {}, 1
    inside, boundary = world.geometry.component(cells, p)
    gaps = [cell for cell in boundary if not cells[cell]]
    if s == 1:
        changes = dict.fromkeys(gaps, value)
    else:
        neighbours, component = world.geometry.neighbours, set(inside)
        changes = {cell: 0 for gap in gaps for cell in neighbours[gap] if cell in component}
    return changes, len(inside) + len(boundary)


FAMILY = Family(
    id="boundary_layer",
    summary="A connected patch grows into the empty cells around it, or loses the cells that touch them.",
    operation=Operation("LAYER", {"p": CELL, "s": SIGN}, layer),
    wording=(
        "LAYER has a cell p and a sign s. If p is empty, nothing happens. Otherwise the component of p is p and "
        "every cell that can be reached from it by steps between neighbours, using only cells that hold the same "
        "value as p. If s is 1, every empty cell with a neighbour in the component takes p's value; cells that are "
        "not empty are never overwritten. If s is -1, every cell of the component with an empty neighbour becomes "
        "0; touching the edge of the grid or another nonzero value is not enough. The component and the empty "
        "cells are those from before the event and all changes happen at once, so one event adds or removes a "
        "single layer."
    ),
    example=Example(((1, 1, 1, 0), (1, 1, 2, 0), (2, 0, 0, 1)), {"op": "LAYER", "p": [0, 0], "s": -1}),
)
