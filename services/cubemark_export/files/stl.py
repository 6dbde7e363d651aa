"""Binary STL, ready to print."""

import struct

import numpy as np

from cubemark_export.watertight import Triangles, skin
from cubemark_tracks.voxel.build import Build

# A header that starts with "solid" would be taken for the text form.
_HEADER = b"Cubemark build. Millimetres, z up.".ljust(80)
_RECORD = np.dtype([("normal", "<f4", 3), ("vertices", "<f4", (3, 3)), ("attributes", "<u2")])


def write(build: Build, mm: float | None = None) -> bytes:
    """Centred on the origin and standing on z = 0. `mm` is the longest side; without it a block is 1 mm."""
    width, _, depth = build.cells.shape
    centre = np.array([width / 2, 0, depth / 2], np.float32)
    scale = 1 if mm is None else mm / max(build.cells.shape)
    batches = [_records(triangles - centre, scale) for triangles in skin(build.cells)]
    return b"".join([_HEADER, struct.pack("<I", sum(map(len, batches))), *(batch.data for batch in batches)])


def _records(triangles: Triangles, scale: float) -> np.ndarray:
    # A quarter turn about x. Swapping y and z alone would mirror the build.
    upright = triangles[..., [0, 2, 1]] * np.array([1.0, -1.0, 1.0])
    normals = np.cross(upright[:, 1] - upright[:, 0], upright[:, 2] - upright[:, 0])
    records = np.zeros(len(triangles), _RECORD)
    # Adding 0 turns -0 into 0, for readers that match vertices by their bytes.
    records["vertices"] = upright * scale + 0
    records["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True) + 0
    return records
