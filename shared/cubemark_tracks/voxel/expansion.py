"""Turning boxes, lines and blocks into cells. The sandbox's canvas.ts follows the same rules for programs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.voxel.builds import PaletteName, VoxelResult
from cubemark_tracks.voxel import codec
from cubemark_tracks.voxel.build import Build, Cells
from cubemark_tracks.voxel.palette import cell_values
from cubemark_tracks.voxel.tallies import Dropped, budget, budget_rule

Doubles = NDArray[np.float64]

_MAX_UNKNOWN_NAMES = 5
_MAX_NAME_CHARACTERS = 60
_POINTS_AT_ONCE = 1 << 16
# What JavaScript's `trim` removes, which is not quite what Python's `strip` does.
_SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


@dataclass(frozen=True)
class Calls:
    """The calls of one kind, in order."""

    coordinates: Doubles
    """Whole numbers, a row a call: x, y, z, and for a box or a line its other end."""
    types: Sequence[str]


def conclude(
    cells: Cells, origin: tuple[int, int, int], warnings: list[str], seed: int | None
) -> tuple[Build, VoxelResult]:
    """The build that some cells hold, and its description. A build needs at least one block."""
    if not cells.any():
        causes = " ".join(warnings) or "Place some with block, box or line."
        raise ProgramFailed("no_blocks", f"The build has no blocks. {causes}")
    build = Build.cropped(cells, origin)
    return build, VoxelResult(
        build_id=codec.build_id(build),
        block_count=build.block_count,
        bounds=build.bounds,
        counts=build.counts,
        warnings=warnings,
        seed=seed,
    )


def expand(boxes: Calls, lines: Calls, blocks: Calls, grid: int, palette: PaletteName) -> tuple[Build, VoxelResult]:
    """Draw all boxes, then all lines, then all blocks. The last write to a cell wins."""
    with np.errstate(over="ignore"):
        box_sizes = _extents(boxes).prod(axis=1)
        box_sizes[np.isinf(box_sizes)] = 0
        lengths = line_lengths(lines)
        if box_sizes.sum() + lengths.sum() + len(blocks.types) > budget(grid):
            raise ProgramFailed("over_budget", f"The build is over its budget. {budget_rule(grid)}")

    canvas = _Canvas(grid, palette)
    canvas.fill(*canvas.resolve(boxes, box_sizes))
    for points, values in _line_points(*canvas.resolve(lines, lengths)):
        canvas.put(points, values)
    canvas.put(*canvas.resolve(blocks, np.ones(len(blocks.types))))
    return conclude(canvas.cells, (0, 0, 0), canvas.dropped().warnings(grid, palette), seed=None)


def line_lengths(lines: Calls) -> Doubles:
    """In cells. Each cell of a line is worked out by itself, so it costs far more than one of a box."""
    with np.errstate(over="ignore"):
        lengths: Doubles = _extents(lines).max(axis=1)
    return lengths


class _Canvas:
    def __init__(self, grid: int, palette: PaletteName) -> None:
        self.cells: Cells = np.zeros((grid, grid, grid), np.uint8)
        self._grid = grid
        self._values = cell_values(palette)
        self._negative = self._outside = 0
        self._unknown: Counter[str] = Counter()

    def resolve(self, calls: Calls, sizes: Doubles) -> tuple[Doubles, Cells]:
        """The coordinates and cell values of the calls that write something. Unknown types are tallied."""
        names = {given: given.strip(_SPACES).lower() for given in set(calls.types)}
        known = {
            given: self._values.get(name.removeprefix("minecraft:").replace("-", "_"), 0)
            for given, name in names.items()
        }
        values = np.fromiter(map(known.__getitem__, calls.types), np.uint8, len(calls.types))
        for index in np.flatnonzero((values == 0) & (sizes > 0)).tolist():
            self._unknown[names[calls.types[index]]] += int(sizes[index])
        writing = (values != 0) & (sizes > 0)
        return calls.coordinates[writing], values[writing]

    def fill(self, corners: Doubles, values: Cells) -> None:
        low, high = np.minimum(corners[:, :3], corners[:, 3:]), np.maximum(corners[:, :3], corners[:, 3:])
        first, last = np.maximum(low, 0), np.minimum(high, self._grid - 1)
        whole, not_negative, inside = _volumes(low, high), _volumes(first, high), _volumes(first, last)
        self._negative += int((whole - not_negative).sum())
        self._outside += int((not_negative - inside).sum())
        columns = np.column_stack([first, last + 1, values])[inside > 0].astype(np.int16).T.tolist()
        for x1, y1, z1, x2, y2, z2, value in zip(*columns, strict=True):
            self.cells[x1:x2, y1:y2, z1:z2] = value

    def put(self, points: Doubles, values: Cells) -> None:
        negative = (points < 0).any(axis=1)
        inside = ~negative & (points < self._grid).all(axis=1)
        self._negative += int(negative.sum())
        self._outside += int((~negative & ~inside).sum())
        # Where an index repeats, NumPy keeps the last value.
        self.cells[tuple(points[inside].astype(np.int16).T)] = values[inside]

    def dropped(self) -> Dropped:
        costliest = self._unknown.most_common(_MAX_UNKNOWN_NAMES)
        return Dropped(
            negative=self._negative,
            outside=self._outside,
            unknown=[(name[:_MAX_NAME_CHARACTERS], size) for name, size in costliest],
            unknown_names=len(self._unknown),
        )


def _extents(calls: Calls) -> Doubles:
    return np.abs(calls.coordinates[:, 3:] - calls.coordinates[:, :3]) + 1


def _volumes(low: Doubles, high: Doubles) -> Doubles:
    volumes: Doubles = np.maximum(high - low + 1, 0).prod(axis=1)
    return volumes


def _line_points(ends: Doubles, values: Cells) -> Iterator[tuple[Doubles, Cells]]:
    """The cells of all the lines in order, a piece at a time, each with its line's value."""
    starts, spans = ends[:, :3], ends[:, 3:] - ends[:, :3]
    steps = np.abs(spans).max(axis=1).astype(np.int64)
    firsts = np.append(0, np.cumsum(steps + 1))
    for first in range(0, firsts[-1], _POINTS_AT_ONCE):
        numbers = np.arange(first, min(first + _POINTS_AT_ONCE, firsts[-1]))
        line = np.searchsorted(firsts, numbers, side="right") - 1
        fractions = (numbers - firsts[line]) / np.maximum(steps[line], 1)
        exact = starts[line] + spans[line] * fractions[:, None]
        # JavaScript's `Math.round`. Adding a half first would be wrong just below one.
        below = np.floor(exact)
        yield below + (exact - below >= 0.5), values[line]
