"""Neighbours, balls, boxes and lines of a shape, with each cell known by its place in a flat, row-major state."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

_CELLS_IN_CACHED_BALLS = 2**20


class Geometry:
    """Tables are built on first use, and shared by every world of the shape through `geometry_of`."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.size = math.prod(shape)
        self.strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        self.ball = lru_cache(_CELLS_IN_CACHED_BALLS // self.size)(self._ball)

    @cached_property
    def coordinates(self) -> list[tuple[int, ...]]:
        return list(itertools.product(*map(range, self.shape)))

    @cached_property
    def coordinate_texts(self) -> list[str]:
        return [f"[{','.join(map(str, coordinate))}]" for coordinate in self.coordinates]

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each cell, those one step away along one axis."""
        found: list[list[int]] = [[] for _ in range(self.size)]
        for line in itertools.chain.from_iterable(self.lines):
            for cell, following in itertools.pairwise(line):
                found[cell].append(following)
                found[following].append(cell)
        return found

    @cached_property
    def lines(self) -> list[list[range]]:
        """For each axis, the lines along it, each from coordinate 0 upwards."""
        return [
            [range(cell, cell + side * stride, stride) for cell in range(self.size) if cell // stride % side == 0]
            for side, stride in zip(self.shape, self.strides, strict=True)
        ]

    def _ball(self, centre: int, radius: int) -> list[int]:
        """The cells within a Manhattan distance of `centre`, in order."""
        *leading, (last, length, _) = zip(self.coordinates[centre], self.shape, self.strides, strict=True)
        rows = [(0, radius)]
        for at, side, stride in leading:
            steps = [(x * stride, abs(x - at)) for x in range(max(0, at - radius), min(side, at + radius + 1))]
            rows = [(row + offset, left - cost) for row, left in rows for offset, cost in steps if cost <= left]
        cells: list[int] = []
        for row, left in rows:
            cells += range(row + last - left if left < last else row, row + min(length, last + left + 1))
        return cells

    def box(self, low: Sequence[int], high: Sequence[int]) -> list[int]:
        """The cells between two corner coordinates, both included, in order."""
        cells = [0]
        for first, last, stride in zip(low, high, self.strides, strict=True):
            offsets = range(first * stride, (last + 1) * stride, stride)
            cells = [cell + offset for cell in cells for offset in offsets]
        return cells

    def component(self, cells: Sequence[int], start: int) -> tuple[list[int], list[int]]:
        """The cells joined to `start` over cells of its value, and the other cells that touch them."""
        neighbours, value = self.neighbours, cells[start]
        inside, boundary, seen = [start], [], {start}
        for cell in inside:
            for other in neighbours[cell]:
                if other not in seen:
                    seen.add(other)
                    if cells[other] == value:
                        inside.append(other)
                    else:
                        boundary.append(other)
        return inside, boundary


@lru_cache(16)
def geometry_of(shape: tuple[int, ...]) -> Geometry:
    return Geometry(shape)
