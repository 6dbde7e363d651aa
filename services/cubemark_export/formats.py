"""The formats that a stored build can be converted to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cubemark_schema.errors import BadInput
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.build_json import write_build_json

MAX_JSON_RUNS = 3_000_000
"""A detailed city on the 256 grid has a twentieth of this. A checkerboard would take gigabytes to write."""


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Build], bytes]


def _write_json(build: Build) -> bytes:
    starts = ((np.diff(slab, axis=1, prepend=np.uint8(0)) != 0) & (slab != 0) for slab in build.cells)
    if sum(map(np.count_nonzero, starts)) > MAX_JSON_RUNS:
        raise BadInput(
            f"This build is too intricate for JSON: it has over {MAX_JSON_RUNS:,} separate runs of blocks. "
            "Download it as .cubes instead."
        )
    return write_build_json(build)


CONVERSIONS = {"json": Format("application/json", _write_json)}
"""By file extension."""
