"""Running voxel programs in tests, and reading their builds cell by cell."""

import numpy as np

from cubemark_sandbox.runner import run_program
from cubemark_schema.sandbox import BuildRequest
from cubemark_tracks.voxel.palette import BLOCKS
from tests.support.needs import ROOT

VECTORS = ROOT / "tests" / "vectors" / "voxel"


def run(code, grid=64, palette="simple", seed=1, seconds=30):
    return run_program(BuildRequest(code=code, grid=grid, palette=palette, seed=seed), seconds)


def blocks_of(build):
    """`{(x, y, z): name}`."""
    places = np.argwhere(build.cells)
    return {tuple((place + build.origin).tolist()): BLOCKS[build.cells[tuple(place)] - 1] for place in places}
