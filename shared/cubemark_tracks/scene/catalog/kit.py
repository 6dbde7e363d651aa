"""A modelling kit: coloured convex solids that can be moved, repeated and added together.

    table = box(WOOD, 1.6, 0.9, 0.05).at(z=0.7) + box(BARK, 0.07, 0.07, 0.7).corners(0.7, 0.35)

Solids stand on the origin unless they say that they are centred. Angles are degrees.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cubemark_tracks.scene.catalog.meshes import Colour, Floats, Mesh, Vector

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Model:
    solids: tuple[tuple[Colour, Floats, NDArray[np.int32]], ...]
    """The colour, vertices and faces of each."""

    def __add__(self, other: "Model") -> "Model":
        return Model(self.solids + other.solids)

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Model":
        offset = np.array([x, y, z], np.float64)
        return Model(tuple((colour, points + offset, faces) for colour, points, faces in self.solids))

    def turn(self, angle: float) -> "Model":
        """About z, anticlockwise from above."""
        return self._map(rotation(0, 1, angle))

    def pitch(self, angle: float) -> "Model":
        """About x: the top leans to the front."""
        return self._map(rotation(1, 2, angle))

    def roll(self, angle: float) -> "Model":
        """About y: the top leans to +x."""
        return self._map(rotation(2, 0, angle))

    def scale(self, x: float, y: float | None = None, z: float | None = None) -> "Model":
        """By `x` all round, but for the axes that are given their own factor."""
        return self._map(np.diag([x, x if y is None else y, x if z is None else z]))

    def mirror_x(self) -> "Model":
        """Itself, left and right."""
        return self + self.scale(-1, 1, 1)

    def mirror_y(self) -> "Model":
        """Itself, front and back."""
        return self + self.scale(1, -1, 1)

    def corners(self, x: float, y: float) -> "Model":
        """Four copies, at (±x, ±y)."""
        return self.at(x, y).mirror_x().mirror_y()

    def row(self, count: int, x: float = 0, y: float = 0) -> "Model":
        """Copies a step apart, centred on where it is."""
        return join(self.at(x * step, y * step) for step in np.arange(count) - (count - 1) / 2)

    def stack(self, count: int, z: float) -> "Model":
        """Copies a step apart, upwards from where it is."""
        return join(self.at(z=z * step) for step in range(count))

    def ring(self, count: int) -> "Model":
        """Copies spread evenly about z."""
        return join(self.turn(360 * step / count) for step in range(count))

    def mesh(self) -> Mesh:
        """The colour of the first solid is the one that a tint replaces."""
        colours, points, faces = zip(*self.solids, strict=True)
        starts = np.cumsum([0, *map(len, points[:-1])])
        parts = np.repeat(np.arange(len(faces)), [len(each) for each in faces])
        vertices, triangles = np.concatenate(points), np.concatenate(faces) + starts[parts, None]
        a, b, c = vertices[triangles.T]
        centres = np.add.reduceat(vertices, starts) / [[len(each)] for each in points]
        inward = (np.cross(b - a, c - a) * (a - centres[parts])).sum(axis=1) < 0
        triangles[inward] = triangles[inward, ::-1]
        paint = np.array(colours)[parts]
        return Mesh.of(vertices, triangles, paint, (paint == colours[0]).all(axis=1), parts)

    def _map(self, matrix: Floats) -> "Model":
        return Model(tuple((colour, points @ matrix.T, faces) for colour, points, faces in self.solids))


def rotation(first: int, second: int, angle: float) -> Floats:
    """The matrix that turns the axis numbered `first` towards the one numbered `second`."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    matrix = np.eye(3)
    matrix[[first, first, second, second], [first, second, first, second]] = cos, -sin, sin, cos
    return matrix


def join(models: Iterable[Model]) -> Model:
    return Model(tuple(solid for model in models for solid in model.solids))


def loft(colour: Colour, *rings: Sequence[Vector]) -> Model:
    """A convex solid skinned over rings of equally many points. A ring may shrink to a line or a point."""
    numbers: dict[Vector, int] = {}
    loops = [tuple([numbers.setdefault(point, len(numbers)) for point in ring]) for ring in rings]
    return Model(((colour, np.array(list(numbers), np.float64), _skin(*loops)),))


@cache
def _skin(*loops: tuple[int, ...]) -> NDArray[np.int32]:
    """The faces over rings of vertex numbers. Most solids are boxes and cylinders, which share theirs."""
    polygons = [loops[0], loops[-1]]
    for low, high in pairwise(loops):
        polygons += [(low[i - 1], low[i], high[i], high[i - 1]) for i in range(len(low))]
    corners = [list(dict.fromkeys(polygon)) for polygon in polygons]
    return np.array([(each[0], *edge) for each in corners for edge in pairwise(each[1:])], np.int32)


def box(colour: Colour, width: float, depth: float, height: float, top: Point | None = None) -> Model:
    """`top` is the width and depth of the top, if they differ: (width, 0) makes a roof, and (0, 0) a pyramid."""
    levels = ((width, depth, 0), (*(top or (width, depth)), height))
    signs = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
    return loft(colour, *([(x * w, y * d, z) for x, y in signs] for w, d, z in levels))


def lathe(colour: Colour, *profile: Point, sides: int = 8) -> Model:
    """A solid turned about z from a convex profile of (radius, height) points. A flat side faces the front."""
    angles = [math.tau * (step + 0.5) / sides for step in range(sides)]
    return loft(colour, *([(r * math.sin(a), -r * math.cos(a), z) for a in angles] for r, z in profile))


def cylinder(colour: Colour, radius: float, height: float, top: float | None = None, sides: int = 8) -> Model:
    """`top` is the radius of the top, if it differs."""
    return lathe(colour, (radius, 0), (radius if top is None else top, height), sides=sides)


def cone(colour: Colour, radius: float, height: float, sides: int = 8) -> Model:
    return cylinder(colour, radius, height, 0, sides)


def dome(colour: Colour, radius: float, height: float, sides: int = 8) -> Model:
    return lathe(
        colour, (radius, 0), (0.87 * radius, 0.5 * height), (0.5 * radius, 0.87 * height), (0, height), sides=sides
    )


def ball(colour: Colour, x: float, y: float | None = None, z: float | None = None, sides: int = 6) -> Model:
    """Centred, with a radius along each axis."""
    return lathe(colour, (0.5, -0.9), (1, -0.3), (1, 0.3), (0.5, 0.9), sides=sides).scale(x, y, z)


def disc(colour: Colour, radius: float, thickness: float, sides: int = 8) -> Model:
    """Centred, and facing the front."""
    return cylinder(colour, radius, thickness, sides=sides).at(z=-thickness / 2).pitch(90)


def rod(colour: Colour, start: Vector, end: Vector, radius: float, tip: float | None = None, sides: int = 4) -> Model:
    """From one point to another. `tip` is the radius at the end, if it differs."""
    x, y, z = (b - a for a, b in zip(start, end, strict=True))
    upright = cylinder(colour, radius, math.hypot(x, y, z), tip, sides)
    return upright.roll(math.degrees(math.atan2(math.hypot(x, y), z))).turn(math.degrees(math.atan2(y, x))).at(*start)


def slab(colour: Colour, height: float, *outline: Point) -> Model:
    """A convex outline of (x, y) points, as seen from above, raised to a height."""
    return loft(colour, *([(x, y, z) for x, y in outline] for z in (0, height)))


def panel(colour: Colour, depth: float, *outline: Point) -> Model:
    """A convex outline of (x, z) points, as seen from the front, centred in depth."""
    return loft(colour, *([(x, y, z) for x, z in outline] for y in (-depth / 2, depth / 2)))


def profile(colour: Colour, width: float, *outline: Point) -> Model:
    """A convex outline of (y, z) points, as seen from the side, centred in width."""
    return panel(colour, width, *outline).turn(90)
