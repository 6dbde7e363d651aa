"""Builds made from arrays, for tests of what is done with them."""

import numpy as np

from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.palette import BLOCKS


def build_of(blocks):
    """The build that is `{(x, y, z): name}`."""
    low = np.min(list(blocks), axis=0)
    cells = np.zeros(np.max(list(blocks), axis=0) - low + 1, np.uint8)
    for place, name in blocks.items():
        cells[tuple(place - low)] = BLOCKS.index(name) + 1
    return Build(tuple(low.tolist()), cells)


def random_build(seed, shape=(9, 8, 7), density=0.5, names=BLOCKS):
    rng = np.random.default_rng(seed)
    cells = rng.choice([BLOCKS.index(name) + 1 for name in names], shape) * (rng.random(shape) < density)
    return Build.cropped(cells.astype(np.uint8))


def checkerboard(side):
    odd = (np.arange(side) % 2).astype(np.uint8)
    return Build((0, 0, 0), 1 ^ odd[:, None, None] ^ odd[:, None] ^ odd)
