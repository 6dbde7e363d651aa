"""Finding the pieces of a mesh that are closed and convex."""

import numpy as np
from numpy.typing import NDArray

from cubemark_tracks.scene.catalog.meshes import Floats

MAX_PART_FACES = 2000

Indices = NDArray[np.intp]


def convex_part_numbers(vertices: Floats, faces: Indices) -> Indices:
    """For each face, the number of its connected piece if that is a convex solid, or else -1."""
    pieces = _pieces(len(vertices), faces)
    order = np.argsort(pieces, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(pieces[order])) + 1)
    numbers = np.full(len(faces), -1)
    for number, rows in enumerate(rows for rows in groups if _is_convex_solid(vertices, faces[rows])):
        numbers[rows] = number
    return numbers


def _pieces(vertex_count: int, faces: Indices) -> Indices:
    leaders = list(range(vertex_count))

    def leader(vertex: int) -> int:
        while leaders[vertex] != vertex:
            leaders[vertex] = leaders[leaders[vertex]]
            vertex = leaders[vertex]
        return vertex

    for a, b, c in faces.tolist():
        leaders[leader(b)] = leader(a)
        leaders[leader(c)] = leader(a)
    return np.array([leader(vertex) for vertex in faces[:, 0].tolist()])


def _is_convex_solid(vertices: Floats, faces: Indices) -> bool:
    if not 4 <= len(faces) <= MAX_PART_FACES:
        return False
    edges = np.sort(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    if (np.unique(edges, axis=0, return_counts=True)[1] != 2).any():
        return False
    a, b, c = vertices[faces.T]
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)
    heights = vertices[np.unique(faces)] @ normals.T - (a * normals).sum(axis=1)
    return bool(heights.max() <= 0.001 < -heights.min())
