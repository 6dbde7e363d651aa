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
    entries: list[tuple[int, int]]
    """Each cell's place and value, as listed."""

    @property
    def in_order(self) -> bool:
        return self.entries == sorted(self.entries)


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
    # A text with more entries than the world has cells is refused at the piece that holds the rest of them.
    pieces = text[len(start) : -len(end)].split(f"],{space}[[", world.size)
    try:
        entries = list(map(_entries(world, space).__getitem__, pieces))
    except KeyError:
        return None
    cells = [0] * world.size
    for place, value in entries:
        cells[place] = value
    has_repeats = len(entries) > world.size - cells.count(0)
    return None if has_repeats else Listing(tuple(cells), entries)


@functools.lru_cache(maxsize=64)
def _entries(world: World, space: str) -> dict[str, tuple[int, int]]:
    """The place and the value that each entry stands for, by its text without the outer brackets, such as `0,3],1`."""
    starts = [start.removeprefix("[[").replace(",", f",{space}") for start in world.geometry.entry_starts]
    ends = [(str(value), value) for value in world.values if value]
    return {start + end: (place, value) for place, start in enumerate(starts) for end, value in ends}
