"""Reading states by the thousand.

Nearly every state is valid, and is spelt as a JSON library writes it. Its cells can then be looked up by their text,
which is several times quicker than parsing. `World.state_from_json` reads every other state, and explains its faults.
"""

import functools
from typing import NamedTuple

import msgspec

from cubemark_tracks.grid.worlds import State, World

_MOST_ENTRIES = 2**13
"""A world with more combinations of a cell and a value gets no look-up table."""


class Listing(NamedTuple):
    """A valid list of cells."""

    state: State
    in_order: bool


def state_from_text(world: World, text: bytes) -> State:
    if listing := usual_listing(world, text.decode()):
        return listing.state
    return world.state_from_json(msgspec.json.decode(text))


def usual_listing(world: World, text: str) -> Listing | None:
    """Read a valid state that has no white space, or one space after each comma and colon. Gives None for any other."""
    space = " " if text.startswith('{"cells": ') else ""
    start, end = f'{{"cells":{space}[[[', "]]}"
    if world.size * len(world.values) > _MOST_ENTRIES or not (text.startswith(start) and text.endswith(end)):
        return None
    entries, cells, places = _entries(world, space), [0] * world.size, []
    try:
        # A text with more entries than the world has cells is refused at the piece that holds the rest of them.
        for entry in text[len(start) : -len(end)].split(f"],{space}[[", world.size):
            place, value = entries[entry]
            cells[place] = value
            places.append(place)
    except KeyError:
        return None
    has_repeats = len(places) > world.size - cells.count(0)
    return None if has_repeats else Listing(tuple(cells), places == sorted(places))


@functools.lru_cache(maxsize=64)
def _entries(world: World, space: str) -> dict[str, tuple[int, int]]:
    """The place and the value that each entry stands for, by its text without the outer brackets, such as `0,3],1`."""
    starts = [start.removeprefix("[[").replace(",", f",{space}") for start in world.geometry.entry_starts]
    return {f"{start}{value}": (place, value) for place, start in enumerate(starts) for value in world.values if value}
