"""Pictures of a scene of triangle meshes."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from cubemark_export.render.process import draw
from cubemark_export.render.scene import MAX_COORDINATE, Camera, ColouredMesh, MeshScene, PlacedMesh
from cubemark_schema.errors import BadInput, TooLarge

MAX_TRIANGLES = 4_000_000

Floats = NDArray[np.float32]


def render(
    scene: MeshScene, cameras: Sequence[Camera], width: int = 1280, height: int = 720, processes: int = 1
) -> list[Image.Image]:
    """An RGB picture from each camera, with soft shadows, occlusion and smooth edges.

    Ask for all the views of a scene at once, since they share their set-up:

        scene = MeshScene([PlacedMesh(ColouredMesh(vertices, faces, colours))])
        front, above = render(scene, [Camera((0, -5, 2), (0, 0, 0)), Camera((0, 0, 9), (0, 0, 0))])

    Raises `BadInput` for a malformed scene, and `TooLarge` for over `MAX_TRIANGLES` among its instances.
    """
    sun, sky, ground = scene.sun, scene.sky, scene.ground
    if not np.isfinite([*sun.direction, sun.intensity, sky.intensity, ground.height if ground else 0]).all():
        raise BadInput("The sun, the sky and the ground must be given in finite numbers.")
    if not any(sun.direction):
        raise BadInput("The sun's direction is (0, 0, 0). Give one that points towards it, such as (1, 1, 2).")
    subject = {"kind": "meshes", "sun": asdict(sun), "sky": asdict(sky), "ground": asdict(ground) if ground else None}
    pictures = draw(subject, _flatten(scene.instances), cameras, width, height, processes)
    return [picture.convert("RGB") for picture in pictures]


def _flatten(instances: Sequence[PlacedMesh]) -> tuple[Floats, Floats]:
    """Every triangle's corners in the scene's space, shape (T, 3, 3), and its linear colour, shape (T, 3)."""
    unpacked = {mesh: _unpack(mesh) for mesh in {instance.mesh for instance in instances}}
    total = sum(len(unpacked[instance.mesh][0]) for instance in instances)
    if total > MAX_TRIANGLES:
        raise TooLarge(
            f"The scene has {total:,} triangles, and at most {MAX_TRIANGLES:,} can be rendered. "
            "Use fewer or simpler assets."
        )
    corners, colours = np.empty((total, 3, 3), np.float32), np.empty((total, 3), np.float32)
    start = 0
    for index, instance in enumerate(instances):
        local, paint = unpacked[instance.mesh]
        matrix = np.asarray(instance.matrix, np.float64)
        if matrix.shape != (4, 4) or not np.isfinite(matrix).all():
            raise BadInput(f"The matrix of instance {index} must be 4 by 4 finite numbers.")
        placed = local.reshape(-1, 4) @ matrix[:3].T
        if not np.abs(placed).max(initial=0) <= MAX_COORDINATE:
            raise BadInput(f"Instance {index} must lie within {MAX_COORDINATE:,.0f} of the origin to be rendered.")
        rows = slice(start, start := start + len(local))
        corners[rows] = placed.reshape(-1, 3, 3)
        colours[rows] = paint if instance.tint is None else paint * to_linear(instance.tint)
    return corners, colours


def _unpack(mesh: ColouredMesh) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each corner has a fourth coordinate of 1, so that one product both turns and moves it."""
    vertices, faces = np.asarray(mesh.vertices, np.float64), np.asarray(mesh.faces, np.intp)
    if faces.size == 0:
        return np.empty((0, 3, 4)), np.empty((0, 3))
    if vertices.shape[1:] != (3,) or faces.shape[1:] != (3,) or np.shape(mesh.colours) not in ((3,), faces.shape):
        raise BadInput("A mesh needs vertices of shape (V, 3), faces of shape (F, 3) and colours of shape (F, 3).")
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise BadInput(f"A mesh's faces must refer to its vertices, from 0 to {len(vertices) - 1}.")
    if not np.isfinite(vertices).all():
        raise BadInput("A mesh's vertices must be finite numbers.")
    return np.column_stack([vertices, np.ones(len(vertices))])[faces], to_linear(mesh.colours)


def to_linear(srgb: ArrayLike) -> NDArray[np.float64]:
    value = np.clip(np.asarray(srgb, np.float64) / 255, 0, 1)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)
