"""A spatial index over axis-aligned boxes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_LEAF_SIZE = 32
_FAR = 1e30


@dataclass(frozen=True, slots=True)
class _Node:
    low: Floats
    high: Floats
    """Each of shape (3, 1)."""
    members: Indices
    member_lows: Floats
    member_highs: Floats
    """Each of shape (3, 1, members)."""
    children: "tuple[_Node, ...]"


class BoxIndex:
    """A bounding-volume tree, which many query boxes descend together. Corners are arrays of shape (count, 3).

    Boxes that touch, or miss by a rounding error, count as meeting: callers apply their own exact test.
    """

    def __init__(self, low: Floats, high: Floats) -> None:
        low, high = low.clip(-_FAR, _FAR), high.clip(-_FAR, _FAR)
        slack = 1e-6 + 1e-9 * np.maximum(abs(low), abs(high))
        self._low, self._high = low - slack, high + slack
        self._roots = [self._grow(np.arange(len(low)))] if len(low) else []

    def pairs(self, low: Floats, high: Floats) -> Iterator[tuple[Indices, Indices]]:
        """Batches of (queries, boxes) that meet. A heap of n boxes has n² pairs, so prefer `first`."""
        return self._descend(low, high, np.ones(len(low), dtype=bool))

    def first(self, low: Floats, high: Floats, accept: Callable[[Indices, Indices], Mask]) -> Indices:
        """For each query, a box that meets it and that `accept(queries, boxes)` takes, or -1."""
        found = np.full(len(low), -1, dtype=np.intp)
        searching = np.ones(len(low), dtype=bool)
        for queries, boxes in self._descend(low, high, searching):
            taken = accept(queries, boxes)
            found[queries[taken]] = boxes[taken]
            searching[queries[taken]] = False
        return found

    def _grow(self, members: Indices) -> _Node:
        low, high = self._low[members], self._high[members]
        children: tuple[_Node, ...] = ()
        if len(members) > _LEAF_SIZE:
            centres = low + high
            # Split between whole leaves, so that their number grows evenly with the scene.
            half = _LEAF_SIZE * (math.ceil(len(members) / _LEAF_SIZE) // 2)
            ordered = members[np.argpartition(centres[:, np.ptp(centres, axis=0).argmax()], half)]
            children = (self._grow(ordered[:half]), self._grow(ordered[half:]))
        lows, highs = low.T[:, None].copy(), high.T[:, None].copy()
        return _Node(lows.min(axis=2), highs.max(axis=2), members, lows, highs, children)

    def _descend(self, low: Floats, high: Floats, searching: Mask) -> Iterator[tuple[Indices, Indices]]:
        pending = [(root, np.arange(len(low))) for root in self._roots]
        # NumPy is far quicker along a long last axis, so the queries go there.
        low, high = (np.ascontiguousarray(corners.T).clip(-_FAR, _FAR) for corners in (low, high))
        while pending:
            node, queries = pending.pop()
            queries = queries[searching[queries]]
            queries = queries[_meet(low.take(queries, axis=1), high.take(queries, axis=1), node.low, node.high)]
            if not len(queries):
                continue
            if node.children:
                pending += [(child, queries) for child in node.children]
                continue
            asked = low.take(queries, axis=1)[..., None], high.take(queries, axis=1)[..., None]
            rows, columns = _meet(*asked, node.member_lows, node.member_highs).nonzero()
            yield queries[rows], node.members[columns]


def _meet(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> Mask:
    """The first axis of each array runs over x, y and z."""
    along = (low <= other_high) & (high >= other_low)
    met: Mask = along[0] & along[1] & along[2]
    return met
