"""The skin of a build as a closed surface, on which every edge joins exactly two triangles.

Two things stand in the way. Where blocks meet only along an edge or at a corner, the skin touches itself: a *pinch*.
There each sheet of the skin gets a vertex of its own, drawn back by `GAP`, and the faces around it bulge by just enough
to keep the volume. And where a rectangle's corner lies on another's side, that side has to be split there too.
"""

import functools
import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cubemark_export.surface import SOLID, Integers, Rectangles, Side, TooIntricate, cover, showing_faces, surround
from cubemark_tracks.voxel.build import Cells

Triangles = NDArray[np.float32]
"""[triangle, vertex, axis], anticlockwise from outside."""

MAX_TRIANGLES = 6_000_000

GAP = 1 / 512
"""In blocks: far below what a printer resolves, and far above what single precision does."""

# The eight cells around a lattice point are its octants. Octant `4x + 2y + z` lies at these steps from the lowest,
# and bit `4x + 2y + z` of the point's *pattern* says that it is filled.
_OCTANTS = np.array(list(itertools.product((0, 1), repeat=3)))
_AXIS_BITS = (4, 2, 1)


def skin(cells: Cells) -> Iterator[Triangles]:
    """The triangles, a batch at a time. Every type of block counts as solid."""
    padded = surround(cells, np.array([0] + [SOLID] * 255, np.uint8))
    is_pinch, _ = _pinches()
    flat, pinched, count = [], [], 0
    for side, faces in showing_faces(padded):
        patterns = _patterns(padded, faces, side)
        at_pinch = is_pinch[patterns].any(axis=1)
        pinched.append((side, faces[at_pinch], patterns[at_pinch]))
        flat.append(cover(side, faces[~at_pinch], np.zeros(np.count_nonzero(~at_pinch), np.uint8)))
        # The fewest that they can need, so that a hopeless build is refused before any triangle is made.
        count += 2 * len(flat[-1].corners) + 4 * int(np.count_nonzero(at_pinch))
        _check(count)

    is_vertex = np.zeros(padded.shape, np.bool_)
    for rectangles in flat:
        is_vertex[tuple(rectangles.corners.T)] = True
    for side, faces, _ in pinched:
        is_vertex[tuple((faces[:, None] + side.square).T)] = True

    count = 0
    for batch in itertools.chain(
        (_flat_triangles(rectangles, is_vertex) for rectangles in flat), itertools.starmap(_pinched_triangles, pinched)
    ):
        _check(count := count + len(batch))
        yield batch


def _check(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise TooIntricate(MAX_TRIANGLES, "triangles")


def _patterns(padded: Cells, faces: Integers, side: Side) -> Cells:
    """[face, corner]: which octants of that corner are filled."""
    flat, strides = padded.ravel(), np.array(padded.strides)
    points = (faces @ strides)[:, None] + side.square @ strides
    patterns = np.zeros(points.shape, np.uint8)
    for octant, step in enumerate(_OCTANTS @ strides):
        patterns |= flat[step:].take(points) & np.uint8(1 << octant)
    return patterns


def _flat_triangles(rectangles: Rectangles, is_vertex: NDArray[np.bool_]) -> Triangles:
    """Two triangles for a rectangle with only its corners on its outline. Any other is a fan about its centre."""
    corners, strides = rectangles.corners, np.array(is_vertex.strides)
    edges = (np.roll(corners, -1, axis=1) - corners).reshape(-1, 3)
    lengths = np.abs(edges).sum(axis=1)
    edge = np.repeat(np.arange(len(edges)), lengths)
    along = np.arange(len(edge)) - (np.cumsum(lengths) - lengths)[edge]
    outline = (corners.reshape(-1, 3) @ strides)[edge] + along * (np.sign(edges) @ strides)[edge]
    stops = is_vertex.ravel()[outline]
    outline, owner = outline[stops], edge[stops] // 4

    plain = np.bincount(owner, minlength=len(corners)) == 4
    outline, owner = outline[~plain[owner]], owner[~plain[owner]]
    points = np.column_stack(np.unravel_index(outline, is_vertex.shape))
    is_last = np.diff(owner, append=-1) != 0
    following = np.where(is_last[:, None], corners[owner, 0], np.roll(points, -1, axis=0))
    centres = (corners[owner, 0] + corners[owner, 2]) / 2
    fans = np.stack([centres, points, following], axis=1)
    return np.concatenate([corners[plain][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3), fans], dtype=np.float32)


def _pinched_triangles(side: Side, faces: Integers, patterns: Cells) -> Triangles:
    """A fan for each single face that touches a pinch."""
    square, normal = side.square.astype(np.float32), side.normal.astype(np.float32)
    # Seen from each corner, the face's own block is in this octant.
    octants = (1 - side.square - np.maximum(side.normal, 0)) @ _AXIS_BITS
    corners = square + GAP * _pinches()[1][patterns, octants, side.axis]
    following = np.roll(corners, -1, axis=1)

    # An edge that two blocks share is bent at its middle, for at both of its ends they may be on one sheet.
    middles = (square + np.roll(square, -1, axis=0)) / 2
    inwards = 2 * (square.mean(axis=0) - middles)
    beside = octants ^ (np.abs(inwards).astype(int) @ _AXIS_BITS)
    diagonal = beside ^ _AXIS_BITS[side.axis]
    bent = (patterns >> diagonal & ~(patterns >> beside) & 1).astype(np.bool_)
    middles = np.where(bent[..., None], middles + GAP * (inwards - normal), (corners + following) / 2)

    # The fan encloses as much as the flat face did when its centre rises twice as far as its outline sinks.
    centres = square.mean(axis=0) - normal * ((corners + middles) @ normal).mean(axis=1, keepdims=True)
    centres = np.broadcast_to(centres[:, None], corners.shape)
    first = np.stack([centres, corners, np.where(bent[..., None], middles, following)], axis=2)
    second = np.stack([centres, middles, following], axis=2)
    places = faces[:, None, None].astype(np.float32)
    return np.concatenate([(first + places).reshape(-1, 3, 3), (second + places)[bent]], dtype=np.float32)


@functools.cache
def _pinches() -> tuple[NDArray[np.bool_], NDArray[np.float32]]:
    """Which patterns are pinches; and by pattern, octant and axis, the way in which that face's corner draws back."""
    is_pinch, retreats = np.zeros(256, np.bool_), np.zeros((256, 8, 3, 3), np.float32)
    for pattern in range(1, 255):
        sheets = _sheets(pattern)
        # One sheet touches itself only when it has a face on all four sides of an edge.
        edges = [edge for sheet in sheets for face in sheet for edge in _edges(*face)]
        is_pinch[pattern] = len(sheets) > 1 or any(edges.count(edge) == 4 for edge in edges)
        if len(sheets) > 1:
            ways = np.sign([np.sum([_middle(*face) for face in sheet], axis=0) for sheet in sheets])
            # A move that all sheets would make parts none of them, and would lift a flat base off the print bed.
            ways *= (ways != ways[0]).any(axis=0)
            for sheet, way in zip(sheets, ways, strict=True):
                for octant, axis in sheet:
                    retreats[pattern, octant, axis] = way
    return is_pinch, retreats


def _sheets(pattern: int) -> list[list[tuple[int, int]]]:
    """The faces at a point, each as its block's octant and its axis, grouped by the sheet that they lie on."""
    filled = [octant for octant in range(8) if pattern >> octant & 1]
    faces = [(octant, axis) for octant in filled for axis, bit in enumerate(_AXIS_BITS) if octant ^ bit not in filled]
    at_edge: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for face in faces:
        for edge in _edges(*face):
            at_edge.setdefault(edge, []).append(face)
    sheet_of = {face: [face] for face in faces}
    for meeting in at_edge.values():
        # Of four faces, each block's two are neighbours in the list, and continue each other.
        for one, other in zip(meeting[::2], meeting[1::2], strict=True):
            joined = sorted({*sheet_of[one], *sheet_of[other]})
            sheet_of.update(dict.fromkeys(joined, joined))
    return [sheet for face, sheet in sheet_of.items() if sheet[0] == face]


def _edges(octant: int, axis: int) -> list[tuple[int, int]]:
    """The two edges of a face that end at the point, each as its axis and its direction."""
    return [(along, octant & bit) for along, bit in enumerate(_AXIS_BITS) if along != axis]


def _middle(octant: int, axis: int) -> NDArray[np.int64]:
    """The direction from the point to the middle of a face."""
    return np.where(np.arange(3) == axis, 0, 2 * _OCTANTS[octant] - 1)
