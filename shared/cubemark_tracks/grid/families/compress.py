"""COMPRESS: pack every line towards one end, merging equal pairs."""

from collections.abc import Sequence
from functools import lru_cache

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.events import AXIS, SIGN, Operation, Outcome
from cubemark_tracks.grid.families.base import Alphabet, Example, Family
from cubemark_tracks.grid.worlds import World


def compress(world: World, cells: Sequence[int], axis: int, direction: int) -> Outcome:
    changes, state = {}, tuple(cells)
    for line in world.geometry.lines[axis]:
        for position, value in _packed(state[line], direction):
            changes[line.start + position * line.step] = value
    if not world.allowed.issuperset(changes.values()):
        raise BadInput(f"COMPRESS makes {min(set(changes.values()) - world.allowed)}, which is not in values.")
    return changes, world.size


@lru_cache(4096)
def _packed(line: tuple[int, ...], direction: int) -> list[tuple[int, int]]:
    """The position and new value of each cell that changes. Short lines recur, so they are remembered."""
    packed: list[int] = []
    unmerged = 0
    for value in filter(None, line[::-direction]):
        if value == unmerged:
            packed[-1], unmerged = 2 * value, 0
        else:
            packed.append(value)
            unmerged = value
    packed += [0] * (len(line) - len(packed))
    return [(position, value) for position, value in enumerate(packed[::-direction]) if value != line[position]]


FAMILY = Family(
    id="aggregating_compression",
    summary="Every line is packed towards one end, and equal pairs merge into their sum, as in 2048.",
    operation=Operation("COMPRESS", {"axis": AXIS, "direction": SIGN}, compress),
    alphabet=Alphabet(lambda values: len(values) >= 2 and values[0] == 0, "0 and one or more positive integers"),
    wording=(
        "COMPRESS has an axis and a direction. It acts separately on every line along that axis; a line is all the "
        "cells that agree on every other coordinate. The target end of a line is coordinate 0 if the direction is "
        "-1, and the highest coordinate if it is 1. List the line's nonzero values, starting from the target end "
        "and skipping empty cells. Go through the list from its start: if a value equals the next one, replace the "
        "two by their sum and continue after them, so that a sum never merges again in the same event. Write the "
        "resulting list back from the target end without gaps, and fill the rest of the line with 0."
    ),
    example=Example(((1, 0, 1, 2), (0, 2, 2, 2), (1, 1, 1, 1)), {"op": "COMPRESS", "axis": 1, "direction": -1}),
)
