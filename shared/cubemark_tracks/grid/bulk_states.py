"""Reading states by the thousand. msgspec checks a sound one quickly; `World.state_from_json` explains any other."""

import functools
from contextlib import suppress

import msgspec

from cubemark_tracks.grid.worlds import State, World


class _Listing(msgspec.Struct, forbid_unknown_fields=True):
    cells: list[tuple[tuple[int, ...], int]]


def state_from_object(world: World, document: object) -> State:
    with suppress(msgspec.ValidationError, UnicodeError):
        if state := _sound_state(world, msgspec.convert(document, _Listing)):
            return state
    return world.state_from_json(document)


def state_from_text(world: World, text: bytes) -> State:
    with suppress(msgspec.ValidationError):
        if state := _sound_state(world, msgspec.json.decode(text, type=_Listing)):
            return state
    return world.state_from_json(msgspec.json.decode(text))


def _sound_state(world: World, listing: _Listing) -> State | None:
    grid = _empty_grid(world).copy()
    grid.update(listing.cells)
    state = tuple(grid.values())
    # A coordinate from outside adds a key. A zero or a repeat leaves fewer nonzero cells than were listed.
    sound = len(state) == world.size and len(listing.cells) == world.size - state.count(0)
    return state if sound and world.allowed.issuperset(state) else None


@functools.lru_cache(maxsize=8)
def _empty_grid(world: World) -> dict[tuple[int, ...], int]:
    return dict.fromkeys(world.geometry.coordinates, 0)
