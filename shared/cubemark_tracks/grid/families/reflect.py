"""REFLECT: mirror a box along one axis."""

from collections.abc import Sequence
from operator import sub

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.events import AXIS, CELL, Operation, Outcome
from cubemark_tracks.grid.families.base import Example, Family
from cubemark_tracks.grid.worlds import World


def reflect(world: World, cells: Sequence[int], axis: int, hi: int, lo: int) -> Outcome:
    geometry = world.geometry
    low, high = geometry.coordinates[lo], geometry.coordinates[hi]
    spans = list(map(sub, high, low))
    if min(spans) < 0:
        raise BadInput(f"REFLECT's lo {list(low)} exceeds its hi {list(high)} on an axis.")
    depth, spans[axis] = spans[axis] + 1, 0
    face, stride = geometry.box(*spans), geometry.strides[axis]
    changes = {}
    for layer in range(depth // 2):
        near, far = lo + layer * stride, lo + (depth - 1 - layer) * stride
        for offset in face:
            if (value := cells[near + offset]) != (mirrored := cells[far + offset]):
                changes[near + offset] = mirrored
                changes[far + offset] = value
    return changes, len(face) * depth


FAMILY = Family(
    id="box_reflection",
    summary="The contents of a box are mirrored along one axis.",
    operation=Operation("REFLECT", {"axis": AXIS, "hi": CELL, "lo": CELL}, reflect),
    wording=(
        "REFLECT has an axis and two corners, lo and hi. Its box is every cell x with lo[i] <= x[i] <= hi[i] on "
        "every axis i. All at once, each cell x of the box takes the value that its mirror cell held before the "
        "event, even if that is 0. The mirror cell has the coordinate lo[axis] + hi[axis] - x[axis] on the given "
        "axis, and the same coordinates as x on all the others."
    ),
    example=Example(
        ((1, 2, 0, 3), (0, 3, 1, 0), (2, 0, 0, 1)), {"op": "REFLECT", "axis": 1, "hi": [1, 2], "lo": [0, 0]}
    ),
)
