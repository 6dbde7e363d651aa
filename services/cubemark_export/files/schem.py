"""Sponge schematics, which WorldEdit pastes into Minecraft."""

import gzip
import io

import numpy as np

from cubemark_export.files import nbt
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.palette import BLOCKS, CUT_OUT

DATA_VERSION = 3465
"""Minecraft 1.20.1. Later versions upgrade the blocks as they load them."""

_STATES = {
    "snow": "snow_block",
    "water": "water[level=0]",
    "lava": "lava[level=0]",
    # Other leaves decay when no log is near.
    **{leaves: f"{leaves}[persistent=true]" for leaves in CUT_OUT},
}
_FALLING = ("sand", "gravel")
_YIELDING = [0, BLOCKS.index("water") + 1, BLOCKS.index("lava") + 1]


def block_state(name: str) -> str:
    return f"minecraft:{_STATES.get(name, name)}"


def write(build: Build, version: int = 3) -> bytes:
    """It holds no date, so that equal builds give equal bytes."""
    width, height, length = build.cells.shape
    palette, indices = {"minecraft:air": 0}, bytearray(256)
    for index, name in enumerate(build.counts, start=1):
        palette[block_state(name)] = indices[BLOCKS.index(name) + 1] = index
    # Each index is a varint, which below 128 is the byte itself. x changes fastest, then z, then y.
    layers = (np.ascontiguousarray(build.cells[:, y]).T.tobytes().translate(indices) for y in range(height))
    data = nbt.ByteArray(build.cells.size, layers)
    common = {
        "Version": version,
        "DataVersion": DATA_VERSION,
        "Metadata": {"Name": "Cubemark build", "Author": "Cubemark"},
        "Width": nbt.Short(width),
        "Height": nbt.Short(height),
        "Length": nbt.Short(length),
        "Offset": (0, 0, 0),
    }
    if version == 2:
        blocks = {"PaletteMax": len(palette), "Palette": palette, "BlockData": data, "BlockEntities": []}
        root = nbt.tag("Schematic", common | blocks)
    else:
        blocks = {"Blocks": {"Palette": palette, "Data": data, "BlockEntities": []}, "Entities": []}
        root = nbt.tag("", {"Schematic": common | blocks})

    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as file:
        file.writelines(root)
    return packed.getvalue()


def warnings(build: Build) -> list[str]:
    """Which blocks will fall once they are pasted. Only y = 0 counts as the ground."""
    found = []
    for name in _FALLING:
        if name not in build.counts:
            continue
        cell = BLOCKS.index(name) + 1
        count = np.count_nonzero(build.cells[:, 0] == cell) if build.origin[1] > 0 else 0
        for slab in build.cells:
            count += np.count_nonzero(np.isin(slab[:-1][slab[1:] == cell], _YIELDING))
        if count:
            blocks = f"1 {name} block has" if count == 1 else f"{count:,} {name} blocks have"
            found.append(f"{blocks} nothing solid beneath, and will fall in Minecraft unless supported.")
    return found
