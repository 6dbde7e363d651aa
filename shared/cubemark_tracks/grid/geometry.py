"""Neighbours, balls, boxes and lines of a shape, with each cell known by its place in a flat, row-major state."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

_CACHED_CELLS = 2**20


class Geometry:
    """Tables are built on first use, and shared by every world of the shape through `geometry_of`."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.size = math.prod(shape)
        self.strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        self.ball = lru_cache(_CACHED_CELLS // self.size)(self._ball)
        self._rows = lru_cache(_CACHED_CELLS // self.size)(self._rows_within)
        self.box = lru_cache(_CACHED_CELLS // self.size)(self._box)

    @cached_property
    def coordinates(self) -> list[tuple[int, ...]]:
        return list(itertools.product(*map(range, self.shape)))

    @cached_property
    def indices(self) -> dict[tuple[int, ...], int]:
        return {coordinate: index for index, coordinate in enumerate(self.coordinates)}

    @cached_property
    def entry_starts(self) -> list[str]:
        """How each cell's entry in a state's text begins, such as `[[0,3],`."""
        return [f"[[{','.join(map(str, coordinate))}]," for coordinate in self.coordinates]

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each cell, those one step away along one axis."""
        found: list[list[int]] = [[] for _ in range(self.size)]
        for line in itertools.chain.from_iterable(self.lines):
            for cell, following in itertools.pairwise(range(self.size)[line]):
                found[cell].append(following)
                found[following].append(cell)
        return found

    @cached_property
    def lines(self) -> list[list[slice]]:
        """For each axis, the lines along it, each from coordinate 0 upwards."""
        return [
            [slice(cell, cell + side * stride, stride) for cell in range(self.size) if cell // stride % side == 0]
            for side, stride in zip(self.shape, self.strides, strict=True)
        ]

    def _ball(self, centre: int, radius: int) -> list[int]:
        """The cells within a Manhattan distance of `centre`, in order."""
        coordinate, length = self.coordinates[centre], self.shape[-1]
        before, after = coordinate[-1], length - 1 - coordinate[-1]
        cells: list[int] = []
        for row, left in self._rows(coordinate[:-1], radius):
            middle = row + before
            cells += range(middle - left if left < before else row, middle + left + 1 if left < after else row + length)
        return cells

    def _rows_within(self, leading: tuple[int, ...], radius: int) -> list[tuple[int, int]]:
        """The first cell of each row within a distance of the row at `leading`, and how much distance is left."""
        rows = [(0, radius)]
        for at, side, stride in zip(leading, self.shape, self.strides, strict=False):
            steps = [(x * stride, abs(x - at)) for x in range(max(0, at - radius), min(side, at + radius + 1))]
            rows = [(row + offset, left - cost) for row, left in rows for offset, cost in steps if cost <= left]
        return rows

    def _box(self, *corner: int) -> list[int]:
        """The cells from the origin to a far corner, in order. Adding a cell to each moves the box there."""
        cells = [0]
        for last, stride in zip(corner, self.strides, strict=True):
            if last:
                cells = [cell + step * stride for cell in cells for step in range(last + 1)]
        return cells

    def component(self, cells: Sequence[int], start: int) -> tuple[list[int], list[int]]:
        """The cells joined to `start` over cells of its value, and the other cells that touch them."""
        neighbours, value = self.neighbours, cells[start]
        inside, boundary, unseen = [start], [], [True] * self.size
        unseen[start] = False
        for cell in inside:
            for other in neighbours[cell]:
                if unseen[other]:
                    unseen[other] = False
                    if cells[other] == value:
                        inside.append(other)
                    else:
                        boundary.append(other)
        return inside, boundary


@lru_cache(16)
def geometry_of(shape: tuple[int, ...]) -> Geometry:
    return Geometry(shape)
