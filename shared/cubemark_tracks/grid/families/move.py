"""MOVE: slide every cell of one value until something stops it."""

from collections.abc import Sequence

from cubemark_tracks.grid.events import AXIS, DISTANCE, NONZERO_VALUE, SIGN, Operation, Outcome
from cubemark_tracks.grid.families.base import Example, Family
from cubemark_tracks.grid.worlds import World


def move(world: World, cells: Sequence[int], axis: int, direction: int, k: int, v: int) -> Outcome:
    stride, side = world.geometry.strides[axis], world.shape[axis]
    step, edge = stride * direction, side - 1 if direction == 1 else 0
    cell = -1
    movers = [cell := cells.index(v, cell + 1) for _ in range(cells.count(v))]
    now, scan = list(cells), len(movers)
    touched: list[int] = []
    # Flat order is also the order within every line, so this takes each line's frontmost mover first.
    for start in reversed(movers) if direction == 1 else movers:
        cell, room = start, (edge - start // stride % side) * direction
        farthest = start + step * (k if k < room else room)
        while cell != farthest:
            scan += 1
            if now[cell + step]:
                break
            cell += step
        if cell != start:
            now[start], now[cell] = 0, v
            touched += start, cell
    return {cell: now[cell] for cell in touched if now[cell] != cells[cell]}, scan


FAMILY = Family(
    id="obstructed_motion",
    summary="Every cell of one value slides along an axis until it has gone far enough or is blocked.",
    operation=Operation("MOVE", {"axis": AXIS, "direction": SIGN, "k": DISTANCE, "v": NONZERO_VALUE}, move),
    wording=(
        "MOVE has an axis, a direction, a step limit k and a value v. Every cell that holds v is a mover. A step "
        "adds the direction (1 or -1) to the mover's coordinate on the given axis. Movers go one at a time, and "
        "each finishes before the next starts, frontmost first: from the highest coordinate on that axis to the "
        "lowest if the direction is 1, from the lowest to the highest if it is -1. A mover takes up to k steps, "
        "leaving 0 behind it, and stops early if the next cell is outside the grid or is not empty at that moment. "
        "So a mover can enter a cell that an earlier one has left, and is blocked by one that has stopped. Nothing "
        "is pushed, jumped over or merged."
    ),
    example=Example(
        ((1, 1, 0, 0, 0), (1, 0, 2, 0, 0), (0, 1, 0, 1, 0)), {"op": "MOVE", "axis": 1, "direction": 1, "k": 2, "v": 1}
    ),
)
