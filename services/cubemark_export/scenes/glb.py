"""A scene as glTF: a node for each actor, named by its id, and a mesh for each asset and tint."""

import numpy as np

from cubemark_export.files.gltf import Gltf
from cubemark_export.render.meshes import to_linear
from cubemark_schema.scene.scenes import Scene
from cubemark_tracks.scene.catalog import Catalog, Mesh
from cubemark_tracks.scene.catalog.meshes import Colour
from cubemark_tracks.scene.looks import GROUNDS, from_hex, to_hex
from cubemark_tracks.scene.placement import place

GROUND_NODE = "(ground)"
"""No actor's id has brackets."""
MAX_COLOURS = 256
"""For one asset, since each takes a material. A user's asset with more has its colours rounded."""

_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def write(scene: Scene, catalog: Catalog) -> bytes:
    """In metres. glTF's y is up, so the scene's (x, y, z) is the file's (x, z, -y)."""
    gltf = Gltf()
    materials: dict[Colour, int] = {}
    shapes: dict[str, list[tuple[Colour, bool, dict[str, object]]]] = {}
    meshes: dict[tuple[str, str | None], int] = {}

    def material(colour: Colour) -> int:
        if colour not in materials:
            materials[colour] = gltf.material(to_hex(colour), to_linear(colour).tolist())
        return materials[colour]

    for placed in place(scene, catalog):
        asset, tint = placed.asset, placed.actor.tint
        if asset.id not in shapes:
            # Tints share these vertices, and each gives the primitive its own material.
            shapes[asset.id] = [
                (colour, tintable, gltf.primitive(0, positions, triangles))
                for colour, tintable, positions, triangles in _by_colour(asset.mesh)
            ]
        if (asset.id, tint) not in meshes:
            primitives = [
                primitive | {"material": material((from_hex(tint) if tintable else None) or colour)}
                for colour, tintable, primitive in shapes[asset.id]
            ]
            meshes[asset.id, tint] = gltf.mesh(asset.id, primitives)
        gltf.node(placed.actor.id, meshes[asset.id, tint], _Y_UP @ placed.matrix @ _Y_UP.T)

    # Just under z = 0, so that it does not flicker through what lies flat on it.
    corners = [[x * scene.size_m / 2, -0.005, z * scene.size_m / 2] for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    plate = gltf.primitive(material(GROUNDS[scene.ground]), corners, [0, 1, 2, 0, 2, 3])
    gltf.node(GROUND_NODE, gltf.mesh(GROUND_NODE, [plate]))
    return gltf.to_bytes()


def _by_colour(mesh: Mesh) -> list[tuple[Colour, bool, np.ndarray, np.ndarray]]:
    """Each colour, whether a tint replaces it, and the vertices and triangles that have it."""
    for step in (1, 8, 16, 32, 64):
        rounded = mesh.colours // step * step + step // 2
        paints, which = np.unique(np.column_stack([rounded, mesh.tintable]), axis=0, return_inverse=True)
        if len(paints) <= MAX_COLOURS:
            break
    groups = []
    for number, (red, green, blue, tintable) in enumerate(paints.tolist()):
        used, triangles = np.unique(mesh.faces[which.ravel() == number], return_inverse=True)
        groups.append(((red, green, blue), bool(tintable), mesh.vertices[used] @ _Y_UP[:3, :3].T, triangles))
    return groups
