"""Whether meshes meet.

Two convex solids meet exactly when an edge of one passes through the other, so all that is needed is to clip segments
against planes. That is done in an asset's own space, and nothing is worked out again for each actor.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from cubemark_tracks.scene.box_index import BoxIndex, Floats, Indices, Mask
from cubemark_tracks.scene.catalog import Mesh
from cubemark_tracks.scene.placement import Placed

TOUCH = 2e-4
"""Surfaces this close meet. Vertices are rounded to half of it."""
AT_REST = np.zeros((1, 3))

_PAIRS_AT_ONCE = 250


class _Solid:
    """A mesh as convex parts. A triangle that bounds none, as in a user's pack, is a part with no thickness."""

    def __init__(self, mesh: Mesh) -> None:
        corners = mesh.vertices[mesh.faces]
        crosses = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        real = np.linalg.norm(crosses, axis=1) > 1e-12
        corners, faces, labels, normals = corners[real], mesh.faces[real], mesh.parts[real], _unit(crosses[real])
        loose = labels < 0
        numbers, parts = np.unique(np.where(loose, -1 - np.arange(len(labels)), labels), return_inverse=True)
        self.loose = corners[loose]

        low, high = np.full((len(numbers), 3), np.inf), np.full((len(numbers), 3), -np.inf)
        np.minimum.at(low, parts, corners.min(axis=1))
        np.maximum.at(high, parts, corners.max(axis=1))
        self.index = BoxIndex(low - TOUCH, high + TOUCH)

        sides = np.column_stack([parts, np.rint(normals * 500)])
        _, first, side = np.unique(sides, axis=0, return_index=True, return_inverse=True)
        side = side.ravel()
        offsets = np.full(len(first), -np.inf)
        np.maximum.at(offsets, side, np.einsum("fck,fk->fc", corners, normals[first][side]).max(axis=1))
        planes = [np.column_stack([normals[first], offsets])]
        rims = (_unit(np.cross(self.loose[:, k - 2] - self.loose[:, k], normals[loose])) for k in range(3))
        for k, outward in zip((0, 0, 1, 2), (-normals[loose], *rims), strict=True):
            planes.append(np.column_stack([outward, (outward * self.loose[:, k]).sum(axis=1)]))
        owners = np.concatenate([parts[first], np.tile(parts[loose], 4)])
        self.planes = np.concatenate(planes)[owners.argsort(kind="stable")]
        self.counts = np.bincount(owners)
        self.starts = self.counts.cumsum() - self.counts

        # An edge that two triangles of one side share is only a diagonal of that side.
        ends = np.sort(faces[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
        edges, uses = np.unique(np.column_stack([ends, side.repeat(3)]), axis=0, return_counts=True)
        self.edges = mesh.vertices[np.unique(edges[uses == 1, :2], axis=0).T]
        """Shape (2, E, 3)."""

    def candidates(self, segments: Floats, shifts: Floats) -> Iterator[tuple[Floats, Floats, Indices]]:
        """The starts and ends of segments that may enter a part under some shift, and those parts.

        Each batch is a sample of them all, since a deep overlap shows in a few of them.
        """
        start, end = segments
        low, high = np.minimum(start, end) + shifts.min(axis=0), np.maximum(start, end) + shifts.max(axis=0)
        for lines, parts in self.index.pairs(low, high):
            batches = -(-len(lines) // _PAIRS_AT_ONCE)
            for batch in range(batches):
                some = lines[batch::batches]
                yield start.take(some, axis=0), end.take(some, axis=0), parts[batch::batches]

    def entries(self, start: Floats, end: Floats, parts: Indices, shifts: Floats) -> Floats:
        """For each shift: the least share of its length at which a segment enters its part, or inf."""
        counts = self.counts[parts]
        firsts = counts.cumsum() - counts
        planes = self.planes.take(np.arange(counts.sum()) + (self.starts[parts] - firsts).repeat(counts), axis=0)
        normals = planes[:, :3]
        height = np.einsum("pk,pk->p", normals, start.repeat(counts, axis=0)) - planes[:, 3] - TOUCH
        climb = np.einsum("pk,pk->p", normals, (end - start).repeat(counts, axis=0))

        # Most segments lie wholly outside one plane of the part, however they are shifted.
        least = height + np.minimum(climb, 0) - np.sqrt((shifts * shifts).sum(axis=1).max())
        possible = np.maximum.reduceat(least, firsts) <= 0
        if not possible.any():
            return np.full(len(shifts), np.inf)
        rows, counts = possible.repeat(counts), counts[possible]
        firsts, climb = counts.cumsum() - counts, climb[rows]
        climb[abs(climb) < 1e-12] = 1e-12
        crossing = (shifts @ normals[rows].T + height[rows]) / -climb
        enter = np.maximum(np.maximum.reduceat(np.where(climb < 0, crossing, 0), firsts, axis=1), 0)
        leave = np.minimum(np.minimum.reduceat(np.where(climb > 0, crossing, 1), firsts, axis=1), 1)
        return np.asarray(np.where(enter <= leave, enter, np.inf).min(axis=1))

    def encloses(self, point: Floats) -> bool:
        """Whether its loose triangles wind around a point, by the sum of their solid angles."""
        if not len(self.loose):
            return False
        a, b, c = _unit(self.loose - point).transpose(1, 0, 2)
        angles = np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
        return bool(abs(angles.sum()) / (2 * np.pi) > 0.99)


_solids: WeakKeyDictionary[Mesh, _Solid] = WeakKeyDictionary()


def meets(moved: Placed, fixed: Placed, shifts: Floats = AT_REST) -> Mask:
    """For each shift of `moved`, whether it then touches or enters `fixed`."""
    met = np.zeros(len(shifts), dtype=bool)
    for edged, solid, sign in ((moved, fixed, 1), (fixed, moved, -1)):
        edges = solid.to_local(edged.to_world(_solid(edged).edges))
        local_shifts = sign * shifts @ solid.inverse.T
        for batch in _solid(solid).candidates(edges, local_shifts[~met]):
            met[~met] = _solid(solid).entries(*batch, local_shifts[~met]) <= 1
            if met.all():
                return met
    for inner, outer, sign in ((moved, fixed, 1), (fixed, moved, -1)):
        if len(_solid(outer).loose):
            corner = inner.to_world(inner.asset.mesh.vertices[0])
            low, high = inner.low + sign * shifts, inner.high + sign * shifts
            for shift in np.flatnonzero(~met & ((low >= outer.low) & (high <= outer.high)).all(axis=1)):
                met[shift] = _solid(outer).encloses(outer.to_local(corner + sign * shifts[shift]))
    return met


def height_under(body: Placed, point: Floats, depth: float) -> float | None:
    """The height at which a line dropped from `point` first meets the body, if it does within `depth`."""
    share = share_before(body, point, point - (0, 0, depth))
    return None if share is None else float(point[2]) - share * depth


def share_before(body: Placed, start: Floats, end: Floats) -> float | None:
    """The share of a segment's length at which it first meets the body, if it does."""
    segment, solid = body.to_local(np.array([[start], [end]])), _solid(body)
    shares = (float(solid.entries(*batch, AT_REST)[0]) for batch in solid.candidates(segment, AT_REST))
    share = min(shares, default=np.inf)
    return share if share <= 1 else None


def contains(body: Placed, point: Floats) -> bool:
    return height_under(body, point, 0) is not None or _solid(body).encloses(body.to_local(point))


def _solid(body: Placed) -> _Solid:
    mesh = body.asset.mesh
    if mesh not in _solids:
        _solids[mesh] = _Solid(mesh)
    return _solids[mesh]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30))
