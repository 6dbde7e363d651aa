"""An asset's shape and colours."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cubemark_schema.scene.packs import MeshData

Floats = NDArray[np.float64]
Vector = tuple[float, float, float]
Colour = tuple[int, int, int]
"""sRGB, from 0 to 255."""

FRONT: Vector = (0.0, -1.0, 0.0)
"""Where a door, a face or a bow points before an asset is turned."""
STEPS_PER_METRE = 10_000


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in metres. Meshes are shared, so their arrays are read-only."""

    vertices: Floats
    """Shape (V, 3)."""
    faces: NDArray[np.int32]
    """Shape (F, 3), anticlockwise from outside."""
    colours: NDArray[np.uint8]
    """Shape (F, 3): sRGB."""
    tintable: NDArray[np.bool_]
    """Shape (F,): the faces whose colour a tint replaces."""
    parts: NDArray[np.int32]
    """Shape (F,): the closed convex part that each face bounds. Only in a user's pack can it be -1, for none."""

    @classmethod
    def of(
        cls, vertices: ArrayLike, faces: ArrayLike, colours: ArrayLike, tintable: ArrayLike, parts: ArrayLike
    ) -> Self:
        """A mesh moved to stand on the origin, and rounded to 0.1 mm so that it is the same on every platform."""
        # Whole numbers of 10 nm come first: a last bit that differs between platforms must not decide a tie.
        fine = np.rint(np.asarray(vertices, np.float64).reshape(-1, 3) * STEPS_PER_METRE * 10_000).astype(np.int64)
        steps = (fine + 5000) // 10_000
        low, high = steps.min(axis=0), steps.max(axis=0)
        steps -= [*(low[:2] + high[:2]) // 2, low[2]]
        mesh = cls(
            steps / STEPS_PER_METRE,
            np.array(faces, np.int32).reshape(-1, 3),
            np.array(colours, np.uint8).reshape(-1, 3),
            np.array(tintable, np.bool_),
            np.array(parts, np.int32),
        )
        for array in vars(mesh).values():
            array.flags.writeable = False
        return mesh

    @classmethod
    def from_data(cls, data: MeshData) -> Self:
        colours = np.array(data.colours)[:, None] >> [16, 8, 0] & 255
        return cls.of(data.vertices, data.faces, colours, data.tintable, data.parts)

    def to_data(self) -> MeshData:
        return MeshData(
            vertices=self.vertices.ravel().tolist(),
            faces=self.faces.ravel().tolist(),
            colours=(self.colours @ np.array([1 << 16, 1 << 8, 1])).tolist(),
            tintable=self.tintable.tolist(),
            parts=self.parts.tolist(),
        )

    @cached_property
    def size(self) -> Vector:
        """Width along x, depth along y and height."""
        width, depth, height = np.ptp(self.vertices, axis=0).round(4).tolist()
        return width, depth, height

    @cached_property
    def colour(self) -> Colour:
        """What a person would call its colour when it has no tint: the commonest, by area, of those a tint replaces."""
        chosen = self.tintable if self.tintable.any() else ~self.tintable
        distinct, which = np.unique(self.colours[chosen], axis=0, return_inverse=True)
        areas = np.linalg.norm(self._crosses[chosen], axis=1)
        red, green, blue = distinct[np.bincount(which.ravel(), areas).argmax()].tolist()
        return red, green, blue

    def painted(self, tint: Colour | None) -> NDArray[np.uint8]:
        """The faces' colours under a tint."""
        if tint is None:
            return self.colours
        return np.where(self.tintable[:, None], np.array(tint, np.uint8), self.colours)

    @cached_property
    def hash(self) -> str:
        digest = hashlib.sha256(f"{len(self.vertices)} {len(self.faces)}".encode())
        for array in (np.rint(self.vertices * STEPS_PER_METRE), self.faces, self.colours, self.tintable, self.parts):
            digest.update(array.astype("<i4").tobytes())
        return digest.hexdigest()

    @cached_property
    def _crosses(self) -> Floats:
        a, b, c = self.vertices[self.faces.T]
        return np.asarray(np.cross(b - a, c - a), np.float64)
