"""What is seen of a build from four sides. The checker and the pictures both use it, so they cannot disagree.

The projection is parallel and in whole numbers, so it is the same everywhere. Unlike an isometric one, it never draws
two cells of a box exactly in line.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubemark_schema.puzzle.puzzles import Cell

Ints = NDArray[np.int32]

STEPS = np.array([(6, 2), (0, -6), (-4, 3)], np.int32)
"""How far right and down a picture moves for one cell along each of a view's axes, which all point towards the eye."""
READABLE_SHARE = 1 / 3
"""A face is a sliver unless one picture shows at least this much of it."""
NOTHING = -1


class View(NamedTuple):
    """A camera above one corner of the floor. Its own axes are the box's, turned about y."""

    turns: int

    def size(self, size: Cell) -> Cell:
        return size[::-1] if self.turns % 2 else size

    def turned(self, grid: Ints) -> Ints:
        """A grid that is indexed by the box's x, y and z, as one that is indexed by the view's axes."""
        return np.rot90(grid, self.turns, axes=(0, 2))

    @property
    def faces(self) -> tuple[str, str, str]:
        """The direction in the box of each of the view's axes, and so of the faces that it can see."""
        sides = ("+x", "+z", "-x", "-z")
        return sides[-self.turns % 4], "+y", sides[(1 - self.turns) % 4]


VIEWS = [View(turns) for turns in range(4)]


class Frame(NamedTuple):
    """A picture's size in pixels, the pixel of the view's origin, and the pixels in a unit of `STEPS`."""

    width: int
    height: int
    left: int
    top: int
    scale: int

    @classmethod
    def around(cls, size: Cell, scale: int) -> "Frame":
        """The smallest frame that holds a box whose size is given in a view's axes."""
        a, up, b = size
        return cls((6 * a + 4 * b) * scale, (2 * a + 6 * up + 3 * b) * scale, 4 * b * scale, 6 * up * scale, scale)


def numbered_cells(size: Cell) -> Ints:
    """A grid that holds each cell's place in sorted order."""
    return np.arange(np.prod(size), dtype=np.int32).reshape(size)


def filled(cells: Collection[Cell], size: Cell) -> Ints:
    grid = np.zeros(size, np.int32)
    grid[tuple(np.array(list(cells), np.int32).reshape(-1, 3).T)] = 1
    return grid


def nearest_faces(grid: Ints, frame: Frame, axes: Collection[int] = range(3)) -> Ints:
    """For each pixel, the face that is seen there, or `NOTHING`. `grid` is 1 where a block is, in a view's axes.

    A face's number is three times its cell's place in the grid, plus its axis. A block can hide another only if it is
    as far or further along every axis, so the nearest face at a pixel is the one with the greatest number.
    """
    seen = np.full(frame.height * frame.width, NOTHING, np.int32)
    numbers = numbered_cells((grid.shape[0], grid.shape[1], grid.shape[2]))
    for axis in axes:
        exposed = np.diff(grid, axis=axis, append=0) < 0
        right, down = (np.argwhere(exposed) @ STEPS * frame.scale + (frame.left, frame.top)).T
        across, below = face_pixels(axis, frame.scale)
        pixels = (down * frame.width + right)[:, None] + (below * frame.width + across)
        np.maximum.at(seen, pixels.ravel(), np.repeat(3 * numbers[exposed] + axis, len(across)))
    return seen.reshape(frame.height, frame.width)


@cache
def face_pixels(axis: int, scale: int) -> tuple[Ints, Ints]:
    """The pixels of the face that looks along `axis`, for the cell at the origin, as how far right and how far down.

    A pixel is sampled half way across and a quarter of the way down, a point that never lies on the edge of a face.
    """
    across, below = np.mgrid[-4 * scale : 6 * scale, -6 * scale : 5 * scale].astype(np.int32)
    right, down = 4 * across + 2 - 4 * scale * STEPS[axis, 0], 4 * below + 1 - 4 * scale * STEPS[axis, 1]
    (a, b), (c, d) = np.delete(STEPS, axis, axis=0)
    area = 4 * scale * (a * d - b * c)
    first, second = (right * d - down * c) / area, (down * a - right * b) / area
    inside = (first > 0) & (first < 1) & (second > 0) & (second < 1)
    return across[inside], below[inside]
