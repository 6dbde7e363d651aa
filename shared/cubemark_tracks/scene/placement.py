"""Where an actor's triangles are."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, radians, sin

import numpy as np

from cubemark_schema.scene.scenes import Actor, Scene
from cubemark_tracks.scene.box_index import Floats
from cubemark_tracks.scene.catalog import FRONT, Asset, Catalog
from cubemark_tracks.scene.catalog.meshes import Colour
from cubemark_tracks.scene.looks import from_hex


@dataclass(frozen=True, eq=False)
class Placed:
    """An actor with its asset. Its bounds are those of its mesh, along the world's axes."""

    actor: Actor
    asset: Asset
    matrix: Floats
    """Shape (4, 4), from the asset's space to the world's."""
    low: Floats
    high: Floats

    def to_world(self, points: Floats) -> Floats:
        return np.asarray(points @ self.matrix[:3, :3].T + self.matrix[:3, 3])

    def to_local(self, points: Floats) -> Floats:
        return np.asarray((points - self.matrix[:3, 3]) @ self.inverse.T)

    @cached_property
    def inverse(self) -> Floats:
        """Shape (3, 3): takes directions to the asset's space."""
        return np.asarray(np.linalg.inv(self.matrix[:3, :3]), np.float64)

    @cached_property
    def spans(self) -> Floats:
        """Its width, depth and height, along its own axes."""
        return np.asarray(np.multiply(self.asset.size, self.actor.scale))

    @cached_property
    def centre(self) -> Floats:
        return self.to_world(np.array([0, 0, self.asset.size[2] / 2]))

    @cached_property
    def front(self) -> Floats:
        """Of unit length."""
        return np.asarray(self.matrix[:3, :3] @ FRONT / self.actor.scale[1])

    @property
    def colour(self) -> Colour:
        """A tint counts only if the asset has faces that show it."""
        mesh = self.asset.mesh
        return (from_hex(self.actor.tint) if mesh.tintable.any() else None) or mesh.colour


def place(scene: Scene, catalog: Catalog) -> list[Placed]:
    """Raises `NotFound` for an asset that the catalog lacks."""
    placed = []
    for actor in scene.actors:
        asset, matrix = catalog[actor.asset], _matrix(actor)
        vertices = matrix[:3, :3] @ asset.mesh.vertices.T + matrix[:3, 3:]
        placed.append(Placed(actor, asset, matrix, vertices.min(axis=1), vertices.max(axis=1)))
    return placed


def _matrix(actor: Actor) -> Floats:
    (cx, sx), (cy, sy), (cz, sz) = ((cos(radians(angle)), sin(radians(angle))) for angle in actor.rotation)
    (wide, deep, tall), (x, y, z) = actor.scale, actor.position
    return np.array(
        [
            [cz * cy * wide, (cz * sy * sx - sz * cx) * deep, (cz * sy * cx + sz * sx) * tall, x],
            [sz * cy * wide, (sz * sy * sx + cz * cx) * deep, (sz * sy * cx - cz * sx) * tall, y],
            [-sy * wide, cy * sx * deep, cy * cx * tall, z],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )
