"""Triangle meshes and their instances, as a binary glTF 2.0 file. It knows nothing of blocks."""

import json
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_FLOAT, _UNSIGNED_INT = 5126, 5125
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963

Primitive = dict[str, Any]


class Gltf:
    """Add materials, then meshes made of primitives, then a node for each place where a mesh stands. y is up."""

    def __init__(self) -> None:
        self._lists: dict[str, list[dict[str, Any]]] = {}
        self._chunks: list[memoryview] = []
        self._length = 0

    def material(
        self,
        name: str,
        colour: Sequence[float],
        *,
        opacity: float = 1,
        glow: float = 0,
        metallic: float = 0,
        roughness: float = 0.86,
        extras: Mapping[str, str] | None = None,
    ) -> int:
        """`colour` is red, green and blue in linear light. `glow` is the share of it that is given off."""
        surface = {"baseColorFactor": _rounded(*colour, opacity), "metallicFactor": metallic}
        material: dict[str, Any] = {"name": name, "pbrMetallicRoughness": surface | {"roughnessFactor": roughness}}
        if opacity < 1:
            material |= {"alphaMode": "BLEND", "doubleSided": True}
        if glow:
            material["emissiveFactor"] = _rounded(*(glow * channel for channel in colour))
        if extras:
            material["extras"] = dict(extras)
        return self._add("materials", material)

    def primitive(
        self, material: int, positions: ArrayLike, triangles: ArrayLike, normals: ArrayLike | None = None
    ) -> Primitive:
        """`triangles` index `positions`, anticlockwise from outside. Without unit `normals`, shading is flat."""
        attributes = {"POSITION": self._vectors(positions)}
        if normals is not None:
            attributes["NORMAL"] = self._vectors(normals)
        indices = np.ascontiguousarray(triangles, "<u4").ravel()
        accessor = self._accessor(indices, _INDEX_BUFFER, type="SCALAR", componentType=_UNSIGNED_INT)
        return {"attributes": attributes, "indices": accessor, "material": material}

    def mesh(self, name: str, primitives: Sequence[Primitive]) -> int:
        return self._add("meshes", {"name": name, "primitives": list(primitives)})

    def node(self, name: str, mesh: int, transform: ArrayLike | None = None) -> int:
        """`transform` is a 4 × 4 matrix for column vectors, which may move, turn and scale but not shear."""
        node: dict[str, Any] = {"name": name, "mesh": mesh}
        if transform is not None and not np.array_equal(transform, np.eye(4)):
            node["matrix"] = np.asarray(transform, float).T.ravel().tolist()
        return self._add("nodes", node)

    def to_bytes(self) -> bytes:
        nodes = list(range(len(self._lists.get("nodes", []))))
        document = {
            "asset": {"version": "2.0", "generator": "Cubemark"},
            "scene": 0,
            "scenes": [{"nodes": nodes} if nodes else {}],
            **self._lists,
            **({"buffers": [{"byteLength": self._length}]} if self._length else {}),
        }
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        parts: list[bytes | memoryview] = [struct.pack("<I4s", len(text), b"JSON"), text]
        if self._length:
            parts += [struct.pack("<I4s", self._length, b"BIN"), *self._chunks]
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, parts))), *parts])

    def _vectors(self, given: ArrayLike) -> int:
        vectors = np.ascontiguousarray(given, "<f4").reshape(-1, 3)
        low, high = ([float(extreme(column)) for column in vectors.T] for extreme in (np.min, np.max))
        return self._accessor(vectors, _VERTEX_BUFFER, type="VEC3", componentType=_FLOAT, min=low, max=high)

    def _accessor(self, values: np.ndarray, target: int, **description: object) -> int:
        view = {"buffer": 0, "byteOffset": self._length, "byteLength": values.nbytes, "target": target}
        self._chunks.append(values.data.cast("B"))
        self._length += values.nbytes
        accessor = {"bufferView": self._add("bufferViews", view), "count": len(values), **description}
        return self._add("accessors", accessor)

    def _add(self, kind: str, entry: dict[str, Any]) -> int:
        self._lists.setdefault(kind, []).append(entry)
        return len(self._lists[kind]) - 1


def _rounded(*values: float) -> list[float]:
    """The last digits of a power differ between machines."""
    return [round(float(value), 6) for value in values]
