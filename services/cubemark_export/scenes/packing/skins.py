"""Posing a glTF file's skinned meshes, which trimesh would leave where their nodes put them."""

import copy
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from trimesh.transformations import quaternion_matrix

from cubemark_export.scenes.packing.documents import MAX_VALUES, Document
from cubemark_schema.errors import TooLarge
from cubemark_tracks.scene.catalog.meshes import Floats

_FLOAT = 5126
_COMPONENTS = {5121: "u1", 5123: "<u2", _FLOAT: "<f4"}
_WIDTHS = {"VEC3": 3, "VEC4": 4, "MAT4": 16}


def posed(document: Document) -> Document:
    """A copy in which each skinned mesh is a plain one at the root, in the pose that the file gives its joints.

    As glTF requires, the joints alone place such a mesh, and its own node's transform is ignored.
    """
    header, buffers = copy.deepcopy(document.header), list(document.buffers)
    if not header.get("skins"):
        return Document(header, buffers, document.images)
    nodes, roots, room = header["nodes"], header["scenes"][header.get("scene", 0)]["nodes"], MAX_VALUES
    parentless = set(range(len(nodes))) - {child for node in nodes for child in node.get("children", [])}
    world = _world_matrices(nodes, parentless)
    for node in [nodes[number] for number in _world_matrices(nodes, roots)]:
        if "skin" not in node or "mesh" not in node:
            continue
        skin = header["skins"][node.pop("skin")]
        joints = np.array([world[number] for number in skin["joints"]])
        if "inverseBindMatrices" in skin:
            joints = joints @ _read(document, skin["inverseBindMatrices"])[: len(joints)].reshape(-1, 4, 4).mT
        # A mirrored pose turns faces inside out. Leaving the mirror to the new node has them turned back.
        scale = [-1 if np.linalg.det(joints[0]) < 0 else 1, 1, 1]
        mesh = copy.deepcopy(header["meshes"][node.pop("mesh")])
        for primitive in mesh["primitives"]:
            positions = _skinned(document, primitive["attributes"], joints) * scale
            if (room := room - len(positions) - len(joints)) < 0:
                raise TooLarge(f"Its figures have over {MAX_VALUES:,} vertices and joints. Simplify it.")
            buffers.append(positions.astype("<f4").tobytes())
            size = {"byteLength": len(buffers[-1])}
            view = _append(header["bufferViews"], size | {"buffer": _append(header["buffers"], size)})
            accessor = {"bufferView": view, "componentType": _FLOAT, "type": "VEC3", "count": len(positions)}
            primitive["attributes"]["POSITION"] = _append(header["accessors"], accessor)
        roots.append(_append(nodes, {"mesh": _append(header["meshes"], mesh), "scale": scale}))
    return Document(header, buffers, document.images)


def _skinned(document: Document, attributes: dict[str, int], joints: Floats) -> Floats:
    """Each vertex, as the weighted mean of where its joints take it. A vertex with no weight stays where it is."""
    positions = _read(document, attributes["POSITION"]).astype(float)
    moved, total = np.zeros_like(positions), np.zeros((len(positions), 1))
    for name in filter(lambda name: name.startswith("JOINTS_"), attributes):
        numbers, weights = (_read(document, attributes[key]) for key in (name, name.replace("JOINTS", "WEIGHTS")))
        for number, weight in zip(numbers.T, weights.T[..., None], strict=True):
            matrices = joints[np.where(weight[:, 0] > 0, number, 0)]
            moved += weight * (np.einsum("vij,vj->vi", matrices[:, :3, :3], positions) + matrices[:, :3, 3])
            total += weight
    np.divide(moved, total, out=positions, where=total > 0)
    return positions


def _world_matrices(nodes: list[dict[str, Any]], roots: Iterable[int]) -> dict[int, Floats]:
    found, pending = {}, [(root, np.eye(4)) for root in roots]
    while pending:
        number, parent = pending.pop()
        found[number] = parent @ _local_matrix(nodes[number])
        pending += [(child, found[number]) for child in nodes[number].get("children", []) if child not in found]
    return found


def _local_matrix(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = node.get("rotation", [0, 0, 0, 1])
    matrix: Floats = quaternion_matrix([w, x, y, z]) * [*node.get("scale", [1, 1, 1]), 1]  # type: ignore[no-untyped-call]
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _read(document: Document, number: int) -> NDArray[Any]:
    accessor = document.header["accessors"][number]
    view = document.header["bufferViews"][accessor["bufferView"]]
    kind, width = np.dtype(_COMPONENTS[accessor["componentType"]]), _WIDTHS[accessor["type"]]
    start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    strides = view.get("byteStride") or kind.itemsize * width, kind.itemsize
    return np.ndarray((accessor["count"], width), kind, document.buffers[view["buffer"]], start, strides)


def _append(items: list[Any], item: object) -> int:
    items.append(item)
    return len(items) - 1
