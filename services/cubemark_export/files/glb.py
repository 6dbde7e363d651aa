"""A build as one glTF mesh, with a primitive and a material for each type of block."""

import numpy as np

from cubemark_export.files.gltf import Gltf
from cubemark_export.files.schem import block_state
from cubemark_export.surface import SOLID, Rectangles, TooIntricate, cover, showing_faces, surround
from cubemark_tracks.voxel.build import Build, Cells
from cubemark_tracks.voxel.looks import LOOKS, Look

MAX_RECTANGLES = 2_000_000
"""The viewer has the same limit."""

_SUBSTANCES = np.array(
    [0, *(SOLID if look.kind in ("opaque", "emissive") else cell for cell, look in enumerate(LOOKS, start=1))], np.uint8
)


def write(build: Build) -> bytes:
    """A block is one unit, y is up, and the origin is at the bottom centre."""
    sides = _rectangles(build.cells)
    width, _, depth = build.cells.shape
    corners = np.concatenate([part.corners for part in sides], dtype=np.float32)
    corners -= np.array([width / 2, 0, depth / 2], np.float32)
    normals = np.repeat([part.side.normal for part in sides], [len(part.labels) for part in sides], axis=0)
    cells = np.concatenate([part.labels for part in sides])

    gltf, primitives = Gltf(), []
    for cell in np.flatnonzero(np.bincount(cells)):
        chosen = np.flatnonzero(cells == cell)
        triangles = 4 * np.arange(len(chosen))[:, None] + [0, 1, 2, 0, 2, 3]
        material = _material(gltf, LOOKS[cell - 1])
        primitives.append(gltf.primitive(material, corners[chosen], triangles, normals[chosen].repeat(4, axis=0)))
    gltf.node("build", gltf.mesh("build", primitives))
    return gltf.to_bytes()


def _rectangles(cells: Cells) -> list[Rectangles]:
    sides = []
    for side, faces in showing_faces(surround(cells, _SUBSTANCES)):
        blocks = faces - np.maximum(side.normal, 0)
        sides.append(cover(side, faces, cells[tuple(blocks.T)]))
        if sum(len(part.labels) for part in sides) > MAX_RECTANGLES:
            raise TooIntricate(MAX_RECTANGLES, "separate faces")
    return sides


def _material(gltf: Gltf, look: Look) -> int:
    return gltf.material(
        look.name,
        look.linear,
        opacity=look.opacity,
        glow=look.glow,
        # Fully metallic surfaces are black in any viewer that has no surroundings to reflect.
        metallic=0.25 if look.metal else 0,
        # The keys that scripts written for MineBench's files look for.
        extras={"minebenchBlockId": look.name, "minecraftBlockState": block_state(look.name)},
    )
