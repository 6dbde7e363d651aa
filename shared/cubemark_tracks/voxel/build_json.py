"""MineBench's build JSON: lists of boxes, lines and blocks."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from cubemark_schema.errors import BadInput
from cubemark_schema.voxel.builds import DEFAULT_GRID, DEFAULT_PALETTE, PaletteName, VoxelResult
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.expansion import Calls, expand
from cubemark_tracks.voxel.palette import BLOCKS, PALETTES
from cubemark_tracks.voxel.settings import Settled, settle

# JSON has one kind of number, so 2.0 is as whole as 2.
_Number = int | float
_Type = Annotated[str, msgspec.Meta(min_length=1)]
_Table = NDArray[np.int16]

_LARGE_GRID = 512
_LARGE_PALETTE: PaletteName = "advanced"

_ENDS = ("start.x", "start.y", "start.z", "to.x", "to.y", "to.z")
_CORNERS = ("x1", "y1", "z1", "x2", "y2", "z2")


class _Point(msgspec.Struct, gc=False):
    x: _Number
    y: _Number
    z: _Number


class _Block(_Point, gc=False):
    type: _Type


class _Line(msgspec.Struct, gc=False, rename={"start": "from"}):
    start: _Point
    to: _Point
    type: _Type


class _Box(msgspec.Struct, gc=False):
    x1: _Number
    y1: _Number
    z1: _Number
    x2: _Number
    y2: _Number
    z2: _Number
    type: _Type


class _Document(msgspec.Struct, kw_only=True, rename={"grid": "gridSize"}):
    version: Literal["1.0"]
    boxes: list[_Box] = []
    lines: list[_Line] = []
    blocks: list[_Block]
    # Other tools may mean something else by these keys, so a value that is not ours is ignored like any extra key.
    grid: Any = msgspec.UNSET
    palette: Any = msgspec.UNSET


class ParsedBuild(NamedTuple):
    """Build JSON that has been checked, with the grid and palette that it states, if it does."""

    boxes: Calls
    lines: Calls
    blocks: Calls
    grid: int | None
    palette: PaletteName | None


def read_build_json(
    text: str | bytes, grid: int | None = None, palette: PaletteName | None = None
) -> tuple[Build, VoxelResult]:
    """A `grid` or `palette` that is given replaces the text's own."""
    parsed = parse_build_json(text)
    return expand_parsed(parsed, settle(grid or parsed.grid, palette or parsed.palette))


def parse_build_json(text: str | bytes) -> ParsedBuild:
    """Nothing is coerced: one fractional or quoted coordinate, or one empty type, refuses the whole text."""
    try:
        document = msgspec.json.decode(text, type=_Document)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _invalid(str(error)[:300].replace("`int | float`", "a whole number")) from error
    return ParsedBuild(
        _calls("boxes", document.boxes, _CORNERS),
        _calls("lines", document.lines, _ENDS),
        _calls("blocks", document.blocks, ("x", "y", "z")),
        _LARGE_GRID if document.grid == _LARGE_GRID else None,
        _LARGE_PALETTE if document.palette == _LARGE_PALETTE else None,
    )


def expand_parsed(parsed: ParsedBuild, settled: Settled) -> tuple[Build, VoxelResult]:
    build, result = expand(parsed.boxes, parsed.lines, parsed.blocks, settled.grid, settled.palette)
    return build, settled.noted_in(result)


def write_build_json(build: Build) -> bytes:
    """Equal builds give equal bytes. Blocks of one type are joined into boxes, which never overlap."""
    table = _join(_join(_runs(build), axis=1), axis=0)
    table = table[np.lexsort(table[:, 2::-1].T)]
    single = (table[:, :3] == table[:, 3:6]).all(axis=1)
    boxes = [_Box(*row) for row in _named_rows(table[~single])]
    blocks = [_Block(*row) for row in _named_rows(table[single, 3:])]
    document = _Document(version="1.0", boxes=boxes, blocks=blocks)
    if max(build.bounds.max) >= DEFAULT_GRID:
        document.grid = _LARGE_GRID
    if table[:, 6].max() > len(PALETTES[DEFAULT_PALETTE]):
        document.palette = _LARGE_PALETTE
    return msgspec.json.encode(document) + b"\n"


def _calls(kind: str, records: Sequence[_Box | _Line | _Block], fields: Sequence[str]) -> Calls:
    coordinates = np.empty((len(records), len(fields)))
    for column, field in enumerate(fields):
        try:
            values = np.fromiter(map(attrgetter(field), records), np.float64, len(records))
        except OverflowError as error:
            raise _invalid(f"A coordinate is too large to be a number - in `$.{kind}`") from error
        if (fractional := np.flatnonzero(values != np.floor(values))).size:
            place = f"$.{kind}[{fractional[0]}].{field.replace('start', 'from')}"
            raise _invalid(f"Expected a whole number, got {values[fractional[0]]} - at `{place}`")
        coordinates[:, column] = values
    return Calls(coordinates, [record.type for record in records])


def _invalid(reason: str) -> BadInput:
    return BadInput(
        f"The build JSON is not valid. {reason}. It should look like "
        '{"version": "1.0", "blocks": [{"x": 0, "y": 0, "z": 0, "type": "stone"}]}.'
    )


def _runs(build: Build) -> _Table:
    """Each run of one type along z, as a row of x1, y1, z1, x2, y2, z2 and the cell value."""
    tables = []
    for x, layer in enumerate(build.cells):
        changes = np.diff(layer, axis=1, prepend=np.uint8(0), append=np.uint8(0)) != 0
        y, first = np.nonzero(changes[:, :-1] & (layer != 0))
        _, last = np.nonzero(changes[:, 1:] & (layer != 0))
        xs = np.full(len(y), x)
        tables.append(np.column_stack([xs, y, first, xs, y, last, layer[y, first]]).astype(np.int16))
    return np.concatenate(tables) + np.array([*build.origin, *build.origin, 0], np.int16)


def _join(table: _Table, axis: int) -> _Table:
    """Join boxes that are one cell thick along an axis, touch along it, and are otherwise the same."""
    others = [column for column in range(7) if column not in (axis, axis + 3)]
    table = table[np.lexsort(table[:, [axis, *others]].T)]
    steps = np.diff(table, axis=0)
    apart = steps[:, others].any(axis=1) | (steps[:, axis] != 1)
    joined: _Table = table[np.append(True, apart)]
    joined[:, axis + 3] = table[np.append(apart, True), axis]
    return joined


def _named_rows(table: _Table) -> Iterator[tuple[Any, ...]]:
    *coordinates, values = table.T.tolist()
    return zip(*coordinates, [BLOCKS[value - 1] for value in values], strict=True)
