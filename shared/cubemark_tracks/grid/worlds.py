"""A world is a shape and the values that its cells may hold. A state is its cells, flat and row-major."""

import itertools
import json
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.geometry import Geometry, geometry_of

MAX_CELLS = 2**18
MAX_AXES = 64

State = tuple[int, ...]


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def quoted(value: object, most: int = 60) -> str:
    """A piece of input, short enough for an error message."""
    text = json.dumps(value, default=repr)
    return text if len(text) <= most else f"{text[:most]}…"


@dataclass(frozen=True)
class World:
    """Make one from untrusted input with `World.of`."""

    shape: tuple[int, ...]
    values: tuple[int, ...]

    @classmethod
    def of(cls, shape: object, values: object) -> "World":
        sides, alphabet = _integers(shape), _integers(values)
        if not sides or min(sides) < 1:
            raise BadInput(f"shape must list one or more positive integers, not {quoted(shape)}.")
        if len(sides) > MAX_AXES or math.prod(sides) > MAX_CELLS:
            raise BadInput(f"A world may have {MAX_AXES} axes and {MAX_CELLS:,} cells; {quoted(shape)} has more.")
        if not alphabet or 0 not in alphabet or any(a >= b for a, b in itertools.pairwise(alphabet)):
            raise BadInput(f"values must list integers in increasing order, 0 among them, not {quoted(values)}.")
        return _shared_world(sides, alphabet)

    @classmethod
    def from_json(cls, document: object) -> "World":
        if not isinstance(document, dict) or document.keys() != {"shape", "values"}:
            raise BadInput(f"A world has the keys shape and values, unlike {quoted(document)}.")
        return cls.of(document["shape"], document["values"])

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process is sent the fields alone, and makes its own tables."""
        return World, (self.shape, self.values)

    def to_json(self) -> dict[str, Any]:
        return {"shape": list(self.shape), "values": list(self.values)}

    @property
    def dimension(self) -> int:
        return len(self.shape)

    @cached_property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def allowed(self) -> frozenset[int]:
        return frozenset(self.values)

    @cached_property
    def geometry(self) -> Geometry:
        return geometry_of(self.shape)

    def coordinate(self, index: int) -> tuple[int, ...]:
        return self.geometry.coordinates[index]

    def index(self, coordinate: object) -> int:
        """The place in a flat state of an untrusted coordinate."""
        if isinstance(coordinate, (list, tuple)):
            for x in coordinate:
                if type(x) is not int:
                    break
            else:
                if (index := self.geometry.indices.get(tuple(coordinate))) is not None:
                    return index
        raise BadInput(f"{quoted(coordinate)} is not a coordinate in a world of shape {list(self.shape)}.")

    def state(self, flat: object) -> State:
        """Check an untrusted flat list of every cell's value."""
        cells = _integers(flat)
        if cells is None or len(cells) != self.size:
            raise BadInput(f"A state of shape {list(self.shape)} is a flat list of {self.size:,} integers.")
        if strangers := set(cells) - self.allowed:
            raise BadInput(f"A cell holds {quoted(min(strangers))}, which is not in values.")
        return cells

    def state_from_json(self, document: object) -> State:
        """Check an untrusted `{"cells": [[coordinate, value], ...]}`: nonzero cells, each once, in any order."""
        if not isinstance(document, dict) or document.keys() != {"cells"} or not isinstance(document["cells"], list):
            raise BadInput('A state is an object whose only key, "cells", holds an array.')
        cells = [0] * self.size
        for entry in document["cells"]:
            if not isinstance(entry, list) or len(entry) != 2:
                raise BadInput(f"{quoted(entry)} is not a pair of a coordinate and a value.")
            index, value = self.index(entry[0]), entry[1]
            if type(value) is not int or not value or value not in self.allowed:
                raise BadInput(f"Cell {entry[0]} holds {quoted(value)}, which is not a nonzero member of values.")
            if cells[index]:
                raise BadInput(f"Cell {entry[0]} is listed twice.")
            cells[index] = value
        return tuple(cells)

    def state_to_json(self, state: Sequence[int]) -> dict[str, Any]:
        places = self.geometry.coordinates
        return {"cells": [[[*place], value] for place, value in zip(places, state, strict=True) if value]}

    def state_text(self, state: Sequence[int]) -> str:
        """`state_to_json` as compact text: how prompts show a state, and the perfect answer."""
        starts, values = itertools.compress(self.geometry.entry_starts, state), list(filter(None, state))
        ends = {value: f"{value}]" for value in set(values)}
        cells = ",".join(map(operator.add, starts, map(ends.__getitem__, values)))
        return f'{{"cells":[{cells}]}}'


# Equal worlds are mostly one object, so that its cached properties are worked out once.
_shared_world = lru_cache(64)(World)


def _integers(given: object) -> tuple[int, ...] | None:
    return tuple(given) if isinstance(given, (list, tuple)) and set(map(type, given)) <= {int} else None
