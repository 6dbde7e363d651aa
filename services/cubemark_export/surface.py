"""The faces of a build that show, and the rectangles that cover them.

After one pass over the cells for each axis, time and memory grow only with the number of faces.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Cells

Integers = NDArray[np.int32]

MAX_FACES = 10_000_000
"""A solid cube of 512 has 1.6 million."""

SOLID = 255
"""The substance that hides the faces behind it."""

_BITS = 10
"""Enough for any coordinate."""


class TooIntricate(BadInput):
    code = "too_intricate"

    def __init__(self, limit: int, things: str) -> None:
        super().__init__(
            f"This build is too intricate to mesh: it has over {limit:,} {things}. "
            "Export it as .schem or .vox, which hold blocks rather than faces."
        )


@dataclass(frozen=True)
class Side:
    """One of the six directions in which a face can look."""

    axis: int
    forwards: bool

    @property
    def normal(self) -> Integers:
        return np.roll(np.array([1 if self.forwards else -1, 0, 0], np.int32), self.axis)

    @property
    def across(self) -> tuple[int, int]:
        """The axes u and v of such a face, for which u × v is the normal."""
        u, v = (self.axis + 1) % 3, (self.axis + 2) % 3
        return (u, v) if self.forwards else (v, u)

    @property
    def square(self) -> Integers:
        """The steps from a face's lowest corner to each of its four, anticlockwise from outside."""
        u, v = np.eye(3, dtype=np.int32)[list(self.across)]
        return np.array([0 * u, u, u + v, v])


@dataclass(frozen=True)
class Rectangles:
    side: Side
    corners: Integers
    """[rectangle, corner, axis], anticlockwise from outside, starting with the lowest."""
    labels: Cells


def surround(cells: Cells, substances: Cells) -> Cells:
    """`substances[cells]`, with a layer of air all round."""
    padded = np.zeros([span + 2 for span in cells.shape], np.uint8)
    # Indexing widens its index to 64 bits, so it is given one slab at a time.
    for x, slab in enumerate(cells, start=1):
        if slab.any():
            padded[x, 1:-1, 1:-1] = substances.take(slab)
    return padded


def showing_faces(padded: Cells) -> Iterator[tuple[Side, Integers]]:
    """For each side, the lowest corners of the faces whose neighbour is neither the same substance nor `SOLID`."""
    flat = padded.ravel()
    if sum(np.count_nonzero(flat[:-step] != flat[step:]) for step in padded.strides) > MAX_FACES:
        raise TooIntricate(MAX_FACES, "faces")
    for axis, step in enumerate(padded.strides):
        ahead = np.flatnonzero(flat[:-step] != flat[step:]) + step
        for forwards, own, other in ((False, ahead, ahead - step), (True, ahead - step, ahead)):
            showing = ahead[(flat[own] != 0) & (flat[other] != SOLID)]
            yield Side(axis, forwards), np.column_stack(np.unravel_index(showing, padded.shape)).astype(np.int32) - 1


def cover(side: Side, faces: Integers, labels: Cells) -> Rectangles:
    """Cover faces with few rectangles, each of one label."""
    u, v = side.across
    sheets = labels.astype(np.int64) << _BITS | faces[:, side.axis]
    by_u, by_v = _merge(sheets, faces[:, u], faces[:, v]), _merge(sheets, faces[:, v], faces[:, u])[:, [0, 2, 1, 4, 3]]
    # Each label in each plane is merged along whichever axis leaves it fewer rectangles.
    counts_u, counts_v = (np.bincount(table[:, 0]) for table in (by_u, by_v))
    prefers_u = counts_u <= counts_v
    table = np.concatenate([by_u[prefers_u[by_u[:, 0]]], by_v[~prefers_u[by_v[:, 0]]]])

    lowest, spans = np.zeros((2, len(table), 1, 3), np.int32)
    lowest[:, 0, [side.axis, u, v]] = table[:, :3] % (1 << _BITS)
    spans[:, 0, [u, v]] = table[:, 3:]
    return Rectangles(side, lowest + spans * side.square, (table[:, 0] >> _BITS).astype(np.uint8))


def _merge(sheets: NDArray[np.int64], u: Integers, v: Integers) -> Integers:
    """Join faces into runs along u, and like runs along v. A row is a sheet, u, v, and the spans along u and v."""
    mask = (1 << _BITS) - 1
    runs, widths = _runs((sheets << _BITS | v) << _BITS | u)
    sheet, run_v, run_u = runs >> 2 * _BITS, runs >> _BITS & mask, runs & mask
    stacks, heights = _runs(((sheet << _BITS | run_u) << _BITS | widths) << _BITS | run_v)
    columns = [stacks >> 3 * _BITS, stacks >> 2 * _BITS & mask, stacks & mask, stacks >> _BITS & mask, heights]
    return np.column_stack(columns).astype(np.int32)


def _runs(numbers: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The first number and the length of each run of consecutive numbers."""
    numbers = np.sort(numbers)
    starts = np.flatnonzero(np.diff(numbers, prepend=-2) != 1)
    return numbers[starts], np.diff(starts, append=len(numbers))
