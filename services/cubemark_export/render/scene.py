"""What the renderer draws, and from where. Space is right-handed with z up, and light is tuned for metres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from cubemark_schema.errors import BadInput

MAX_COORDINATE = 1e6

Vector = tuple[float, float, float]
Colour = tuple[int, int, int]
"""sRGB, from 0 to 255."""


@dataclass(frozen=True, eq=False)
class ColouredMesh:
    """Flat-shaded triangles. Both sides of a face show, so their winding does not matter."""

    vertices: ArrayLike
    """Shape (V, 3)."""
    faces: ArrayLike
    """Shape (F, 3): indices into `vertices`."""
    colours: ArrayLike
    """Shape (F, 3), or (3,) for all faces alike: sRGB, from 0 to 255."""


@dataclass(frozen=True, eq=False)
class PlacedMesh:
    """A mesh put in its place. Instances of one asset should share one `ColouredMesh`."""

    mesh: ColouredMesh
    matrix: ArrayLike = field(default_factory=lambda: np.eye(4))
    """Shape (4, 4), for column vectors: the translation is `matrix[:3, 3]`. It may scale, shear or mirror."""
    tint: Colour | None = None
    """Multiplies the mesh's colours in linear light, as glTF's base colour factor does."""


@dataclass(frozen=True)
class Ground:
    """A level plane that reaches the horizon. What lies flat on it shows, and what is under it is hidden."""

    colour: Colour = (132, 164, 96)
    height: float = 0.0


@dataclass(frozen=True)
class Sun:
    direction: Vector = (-0.45, -0.55, 0.7)
    """Towards the sun, of any length."""
    colour: Colour = (255, 243, 222)
    intensity: float = 1.0
    """1 is a clear day, and 0 leaves only the sky's light."""


@dataclass(frozen=True)
class Sky:
    """The backdrop, which also lights whatever the sun does not reach."""

    zenith: Colour = (112, 164, 228)
    horizon: Colour = (218, 230, 240)
    intensity: float = 1.0
    """How strongly it lights the scene. It does not change the backdrop."""


@dataclass(frozen=True)
class MeshScene:
    instances: Sequence[PlacedMesh]
    ground: Ground | None = Ground()
    sun: Sun = Sun()
    sky: Sky = Sky()


@dataclass(frozen=True)
class Camera:
    """A perspective camera with a level horizon. It may stand anywhere; it sees nothing within 0.02 of its eye."""

    eye: Vector
    target: Vector
    fov: float = 50.0
    """From the top of the picture to the bottom, in degrees."""
    up: Vector = (0.0, 0.0, 1.0)
    """A camera that looks along `up` has +y at the top of its picture."""

    def __post_init__(self) -> None:
        if not (np.abs([self.eye, self.target, self.up]) <= MAX_COORDINATE).all():
            raise BadInput(f"A camera's eye and target must be finite, and within {MAX_COORDINATE:,.0f} of the origin.")
        if math.dist(self.eye, self.target) < 1e-6:
            raise BadInput("A camera's eye is at its target, so it looks nowhere. Move one of them.")
        if not 1 <= self.fov <= 170:
            raise BadInput(f"A camera's field of view must be from 1 to 170 degrees, not {self.fov:g}.")
