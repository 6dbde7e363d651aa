"""A saved scene, and what the sandbox and the renderer are asked about one.

Lengths are metres and angles degrees. Z is up, the ground is at z = 0, and an asset's front faces -y.
"""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cubemark_schema.base import Message, Shape, content_hash
from cubemark_schema.sandbox import Code

MAX_ACTORS = 5000
MAX_SCENE_BYTES = 8_000_000
MAX_TRIANGLES = 4_000_000
MAX_DISTANCE = 10_000
MIN_SCALE, MAX_SCALE = 0.01, 100
MAX_OUTPUT_CHARACTERS = 4000
MOST_VIEWS = 4
ACTOR_ID = r"^[A-Za-z0-9_-]{1,64}$"

GroundName = Literal["grass", "dirt", "sand", "snow", "stone", "concrete", "wood"]
LightName = Literal["dawn", "day", "overcast", "dusk", "night"]


def _rounded(value: float) -> float:
    """Last digits differ between machines, and neither they nor the sign of a zero may change a scene's id."""
    return round(value, 4) + 0.0


Metres = Annotated[float, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE), AfterValidator(_rounded)]
Degrees = Annotated[float, Field(ge=-360, le=360), AfterValidator(_rounded)]
Factor = Annotated[float, Field(ge=MIN_SCALE, le=MAX_SCALE), AfterValidator(_rounded)]
Point = tuple[Metres, Metres, Metres]
PlateSize = Annotated[float, Field(ge=1, le=2000)]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Actor(Shape):
    """An asset that is scaled, then turned, then moved."""

    id: str = Field(pattern=ACTOR_ID)
    """A handle, which no rule reads."""
    asset: str = Field(min_length=1, max_length=200)
    position: Point = (0.0, 0.0, 0.0)
    """Of the centre of its base."""
    rotation: tuple[Degrees, Degrees, Degrees] = (0.0, 0.0, 0.0)
    """Anticlockwise about the world's x, then y, then z."""
    scale: tuple[Factor, Factor, Factor] = (1.0, 1.0, 1.0)
    tint: str | None = Field(None, pattern=r"^#[0-9a-f]{6}$")


class PackReference(Shape):
    name: str = Field(max_length=100)
    hash: Hash


class Scene(Shape):
    format: Literal["cubemark.scene.v1"] = "cubemark.scene.v1"
    size_m: PlateSize
    """The side of the square plate, which is centred on the origin."""
    packs: list[PackReference] = Field(min_length=1, max_length=50)
    ground: GroundName = "grass"
    light: LightName = "day"
    actors: list[Actor] = Field([], max_length=MAX_ACTORS)

    @model_validator(mode="after")
    def _check_ids(self) -> Self:
        for actor_id, count in Counter(actor.id for actor in self.actors).most_common(1):
            if count > 1:
                raise ValueError(f"{count} actors have the id '{actor_id}'; give each its own")
        return self

    @property
    def id(self) -> str:
        return content_hash(self.model_dump(mode="json"))


class AssetOutline(Shape):
    """All that a program can learn of an asset."""

    size: tuple[float, float, float]
    triangles: int
    terms: list[str]
    """For suggesting it in place of an id that does not exist."""


class EditRequest(Message):
    code: Code
    scene: Scene
    assets: dict[str, AssetOutline]
    seed: int | None = None
    """With none, the sandbox chooses one and reports it."""


class EditResult(Shape):
    scene: Scene
    output: str
    """What the program logged, cut short if it was long."""
    seed: int


class Viewpoint(Shape):
    eye: Point
    target: Point
    fov: float = Field(50, ge=5, le=120)
    """From the top of the picture to the bottom."""


OverviewNumber = Annotated[int, Field(ge=1, le=4)]


class RenderRequest(Message):
    scene: Scene
    """Its packs must be built in, or stored."""
    views: list[OverviewNumber | Viewpoint] = Field([1, 2, 3, 4], min_length=1, max_length=MOST_VIEWS)
    """A number is that one of the four overview views."""
    width: int = Field(1280, ge=64, le=1920)
    height: int = Field(720, ge=64, le=1080)


class RenderResult(Shape):
    model_config = Shape.model_config | {"ser_json_bytes": "base64", "val_json_bytes": "base64"}

    pictures: list[bytes]
    """A PNG for each view."""
