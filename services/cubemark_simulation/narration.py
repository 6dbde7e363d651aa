"""Events in words."""

from cubemark_tracks.grid.events import Event
from cubemark_tracks.grid.worlds import World, compact_json

_WAYS_IN_A_PLANE = {(0, -1): "up", (0, 1): "down", (1, -1): "left", (1, 1): "right"}


def narrate(event: Event, world: World) -> str:
    """A valid event as one sentence. It reads no state, so it gives nothing away in practice."""
    dimension = world.dimension
    match event:
        case {"op": "SET", "p": p, "v": v}:
            return f"Set {p} to {v}." if v else f"Empty {p}."
        case {"op": "PAINT", "a": a, "r": r, "u": u, "v": v}:
            return f"Within {_steps(r)} of {a}, every {u or 'empty cell'} becomes {v or 'empty'}."
        case {"op": "REFLECT", "axis": axis, "lo": lo, "hi": hi}:
            way = ("top to bottom", "left to right")[axis] if dimension == 2 else f"along axis {axis}"
            return f"Flip the box from {lo} to {hi}, {way}."
        case {"op": "STENCIL", "a": a, "r": r}:
            return f"Within {_steps(r)} of {a}, every cell adds its neighbours to itself, mod {len(world.values)}."
        case {"op": "MIX", "p": p, "r": r}:
            return f"Mix the cells that {p} reaches in {_steps(r)} without crossing an empty one."
        case {"op": "RELABEL", "p": p, "v": v}:
            return f"The patch that holds {p} becomes {v or 'empty'}."
        case {"op": "LAYER", "p": p, "s": s}:
            return f"The patch that holds {p} {'grows' if s > 0 else 'shrinks'} by one layer."
        case {"op": "MOVE", "axis": axis, "direction": direction, "k": k, "v": v}:
            return f"Every {v} moves {_way(axis, direction, dimension)}, by at most {_steps(k)}."
        case {"op": "COMPRESS", "axis": axis, "direction": direction}:
            return f"Everything slides {_way(axis, direction, dimension)}, and equal pairs merge."
    return compact_json(event)


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count} steps"


def _way(axis: int, direction: int, dimension: int) -> str:
    if dimension == 2:
        return _WAYS_IN_A_PLANE[axis, direction]
    return f"towards the {'high' if direction > 0 else 'low'} end of axis {axis}"
