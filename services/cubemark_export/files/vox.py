"""MagicaVoxel's .vox. A colour's index is the block's cell value, so it means the same in every file."""

import itertools
import struct
from collections.abc import Iterator, Sequence

import numpy as np

from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Build, Cells
from cubemark_tracks.voxel.looks import LOOKS, Look

MAX_BLOCKS = 64_000_000
"""Each takes four bytes."""

_VERSION = 150
_MODEL_SIDE = 256
_NONE = -1


def write(build: Build) -> bytes:
    """z is up. A build of over 256 a side is split into models, which a scene puts side by side."""
    if build.block_count > MAX_BLOCKS:
        raise BadInput(f"This build has over {MAX_BLOCKS:,} blocks, too many for .vox. Export it as .schem instead.")
    # A quarter turn about x. Swapping y and z alone would mirror the build.
    upright = build.cells.transpose(0, 2, 1)[:, ::-1]
    middle = np.array([upright.shape[0] // 2, upright.shape[1] // 2, 0])
    chunks, places = [], []
    for start in itertools.product(*(range(0, span, _MODEL_SIDE) for span in upright.shape)):
        model = upright[tuple(slice(first, first + _MODEL_SIDE) for first in start)]
        if voxels := b"".join(_voxels(model)):
            chunks += [_chunk(b"SIZE", _ints(*model.shape)), _chunk(b"XYZI", _ints(len(voxels) // 4), voxels)]
            # A model is placed by its centre, rounded down.
            places.append((start + np.array(model.shape) // 2 - middle).tolist())
    if len(places) > 1:
        chunks += _scene(places)
    colours = b"".join(bytes([*look.srgb, 255]) for look in LOOKS)
    chunks.append(_chunk(b"RGBA", colours.ljust(4 * 256, b"\xff")))
    for cell, look in enumerate(LOOKS, start=1):
        chunks.append(_chunk(b"MATL", _ints(cell), _dictionary(**_material(look))))
    return b"".join([b"VOX ", _ints(_VERSION), b"MAIN", _ints(0, sum(map(len, chunks))), *chunks])


def _voxels(model: Cells) -> Iterator[bytes]:
    for x, slab in enumerate(model):
        if slab.any():
            y, z = np.nonzero(slab)
            yield np.column_stack([np.full(len(y), x), y, z, slab[y, z]]).astype(np.uint8).tobytes()


def _scene(places: Sequence[Sequence[int]]) -> Iterator[bytes]:
    """A root transform over a group, which has a transform over a shape for each model."""
    nothing = _dictionary()
    transforms = range(2, 2 + 2 * len(places), 2)
    yield _chunk(b"nTRN", _ints(0), nothing, _ints(1, _NONE, _NONE, 1), nothing)
    yield _chunk(b"nGRP", _ints(1), nothing, _ints(len(places), *transforms))
    for model, (node, place) in enumerate(zip(transforms, places, strict=True)):
        frame = _dictionary(_t=" ".join(map(str, place)))
        yield _chunk(b"nTRN", _ints(node), nothing, _ints(node + 1, _NONE, 0, 1), frame)
        yield _chunk(b"nSHP", _ints(node + 1), nothing, _ints(1, model), nothing)
    yield _chunk(b"LAYR", _ints(0), nothing, _ints(_NONE))


def _material(look: Look) -> dict[str, str]:
    if look.kind == "transparent":
        clearness = f"{1 - look.opacity:.2f}"
        return {"_type": "_glass", "_alpha": clearness, "_trans": clearness}
    if look.kind == "emissive":
        return {"_type": "_emit", "_emit": "0.5"}
    if look.metal:
        return {"_type": "_metal", "_metal": "0.5", "_rough": "0.3"}
    return {"_type": "_diffuse"}


def _chunk(name: bytes, *content: bytes) -> bytes:
    return b"".join([name, _ints(sum(map(len, content)), 0), *content])


def _dictionary(**entries: str) -> bytes:
    texts = (text.encode() for entry in entries.items() for text in entry)
    return _ints(len(entries)) + b"".join(_ints(len(text)) + text for text in texts)


def _ints(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers)
