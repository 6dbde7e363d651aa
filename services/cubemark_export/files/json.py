"""Build JSON, for the builds that it can hold at a sensible size."""

import numpy as np

from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.build_json import write_build_json

MAX_RUNS = 3_000_000
"""A detailed city on the 256 grid has a twentieth of this. A checkerboard would take gigabytes to write."""


def write(build: Build) -> bytes:
    starts = ((np.diff(slab, axis=1, prepend=np.uint8(0)) != 0) & (slab != 0) for slab in build.cells)
    if sum(map(np.count_nonzero, starts)) > MAX_RUNS:
        raise BadInput(
            f"This build is too intricate for JSON: it has over {MAX_RUNS:,} separate runs of blocks. "
            "Export it as .cubes instead."
        )
    return write_build_json(build)
