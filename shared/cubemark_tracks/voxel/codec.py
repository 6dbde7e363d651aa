"""The `.cubes` format, in which builds are stored and sent to the browser. docs/voxel/formats.md describes it."""

import hashlib
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Build, Cells
from cubemark_tracks.voxel.palette import BLOCKS

_MAGIC = b"CUBES"
_VERSION = 1
_HEADER = struct.Struct("<5sB3H3H")
_MAX_SIDE = 512
_MAX_RUN = 256
# Work is done a piece at a time, so that memory stays near the size of the cells whatever they hold.
_PIECE_BYTES = 1 << 16


def encode(build: Build) -> bytes:
    compressor = zlib.compressobj()
    pieces = [compressor.compress(_runs(slab)) for slab in build.cells]
    header = _HEADER.pack(_MAGIC, _VERSION, *build.origin, *build.cells.shape)
    return b"".join([header, *pieces, compressor.flush()])


def decode(data: bytes) -> Build:
    """Read bytes from anywhere. No file can make this take more memory than a full grid does."""
    if len(data) < _HEADER.size or not data.startswith(_MAGIC):
        raise BadInput("This is not a .cubes file. Make one with `cubemark build FILE -o OUT.cubes`.")
    _, version, x, y, z, width, height, depth = _HEADER.unpack_from(data)
    if version != _VERSION:
        raise BadInput(f"This .cubes file is of version {version}, and only {_VERSION} is known. Upgrade Cubemark.")
    if max(x + width, y + height, z + depth) > _MAX_SIDE:
        raise _damaged(f"it reaches outside the largest grid, of {_MAX_SIDE}")

    cells = _expand(_inflate(memoryview(data)[_HEADER.size :]), width * height * depth).reshape(width, height, depth)
    if not _is_cropped(cells):
        raise _damaged("its size is not that of its blocks")
    return Build((x, y, z), cells)


def build_id(build: Build) -> str:
    """The SHA-256 of the position, size and cells. Neither the compressor nor the format's version affects it."""
    digest = hashlib.sha256(struct.pack("<6H", *build.origin, *build.cells.shape))
    for slab in build.cells:
        digest.update(slab.tobytes())
    return digest.hexdigest()


def _runs(slab: Cells) -> bytes:
    """(cell, length - 1) pairs. Every row starts a new run, so that like rows give like bytes to the compressor."""
    is_start = np.empty(slab.shape, np.bool_)
    is_start[:, 1:] = slab[:, 1:] != slab[:, :-1]
    is_start[:, ::_MAX_RUN] = True
    starts = np.flatnonzero(is_start)
    lengths = np.diff(starts, append=slab.size)
    return np.column_stack([slab.ravel()[starts], (lengths - 1).astype(np.uint8)]).tobytes()


def _inflate(stream: memoryview) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    try:
        for start in range(0, len(stream), _PIECE_BYTES):
            pending: memoryview | bytes = stream[start : start + _PIECE_BYTES]
            while piece := inflater.decompress(pending, _PIECE_BYTES):
                yield piece
                pending = inflater.unconsumed_tail
            if inflater.unused_data:
                raise _damaged("other data follows its end")
    except zlib.error as error:
        raise _damaged("it does not decompress") from error
    if not inflater.eof:
        raise _damaged("it is cut short")


def _expand(pieces: Iterator[bytes], volume: int) -> Cells:
    cells = np.empty(volume, np.uint8)
    filled, odd_byte = 0, b""
    for piece in pieces:
        pairs = odd_byte + piece
        whole = len(pairs) - len(pairs) % 2
        odd_byte = pairs[whole:]
        values, extra = np.frombuffer(pairs, np.uint8, whole).reshape(-1, 2).T
        if values.max(initial=0) > len(BLOCKS):
            raise _damaged("it holds an unknown block")
        expanded = np.repeat(values, extra.astype(np.intp) + 1)
        if filled + expanded.size > volume:
            raise _damaged("it holds more cells than its size allows")
        cells[filled : filled + expanded.size] = expanded
        filled += expanded.size
    if filled < volume or odd_byte:
        raise _damaged("its cells do not add up to its size")
    return cells


def _is_cropped(cells: Cells) -> bool:
    """Whether blocks touch all six sides. Otherwise the same blocks could be stored under many ids."""
    return cells.size > 0 and all(cells.take(end, axis).any() for axis in range(3) for end in (0, -1))


def _damaged(reason: str) -> BadInput:
    return BadInput(f"This .cubes file is damaged: {reason}. Download or build it again.")
