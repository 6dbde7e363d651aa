"""A pack of assets as a file: what `cubemark scene pack` writes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cubemark_schema.base import Shape
from cubemark_schema.paging import Page

MAX_ASSETS = 2000
MAX_ASSET_TRIANGLES = 100_000
MAX_METRES = 2000

Trait = Literal[
    "ground_cover", "water", "floats", "wades", "wall_mounted", "ceiling_mounted", "container", "joins", "soft"
]
"""What the rules need to know of an asset, beyond its shape.

- `ground_cover`: flat and part of the ground, as a road, field, floor, rug or pond is. Things stand on it.
- `water`: ground cover that is a surface of water.
- `floats`: belongs on water, and may lie partly under its surface.
- `wades`: may stand in water, as a pier or a rock does.
- `wall_mounted`: may hang by its back from something upright.
- `ceiling_mounted`: may hang by its top.
- `container`: is hollow or roofed, so that things can be inside it.
- `joins`: a section of something longer, such as a fence, which may overlap the next one where they meet.
- `soft`: foliage, which other things may brush through.
"""

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_]*$", max_length=100)]
Coordinate = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]


class MeshData(Shape):
    """Triangles in metres. Z is up, the front faces -y, and the origin is the centre of the base."""

    vertices: list[Coordinate] = Field(min_length=9, max_length=9 * MAX_ASSET_TRIANGLES)
    """x, y and z of each vertex in turn."""
    faces: list[Annotated[int, Field(ge=0)]] = Field(min_length=3, max_length=3 * MAX_ASSET_TRIANGLES)
    """Three indices of vertices for each face, anticlockwise from outside."""
    colours: list[Annotated[int, Field(ge=0, le=0xFFFFFF)]]
    """sRGB for each face, as 0xRRGGBB."""
    tintable: list[bool]
    """For each face, whether a tint replaces its colour."""
    parts: list[Annotated[int, Field(ge=-1, le=MAX_ASSET_TRIANGLES)]]
    """For each face, the number of the closed convex part that it bounds, or -1."""

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if len(self.vertices) % 3 or len(self.faces) % 3 or max(self.faces) >= len(self.vertices) // 3:
            raise ValueError("vertices and faces come in threes, and each face must refer to vertices that exist")
        if not len(self.faces) // 3 == len(self.colours) == len(self.tintable) == len(self.parts):
            raise ValueError("colours, tintable and parts need one value for each face")
        return self


class AssetData(Shape):
    id: str = Field(min_length=1, max_length=200)
    name: str = Field(min_length=1, max_length=200)
    description: str = Field("", max_length=1000)
    category: str = Field(min_length=1, max_length=100)
    tags: list[Annotated[str, Field(max_length=200)]] = Field([], max_length=50)
    """Synonyms, and the broader kinds that it belongs to."""
    traits: list[Trait] = Field([])
    mesh: MeshData


class PackData(Shape):
    format: Literal["cubemark.pack.v1"] = "cubemark.pack.v1"
    name: Name
    stand_in: bool = False
    """Boxes stand in for the real assets, so that scores are not comparable with anyone else's."""
    assets: list[AssetData] = Field(min_length=1, max_length=MAX_ASSETS)


class AssetSummary(Shape):
    id: str
    name: str
    description: str
    size_m: tuple[float, float, float]
    """Width, depth and height."""


class PackSummary(Shape):
    name: str
    hash: str
    assets: list[AssetSummary]


class PackList(Page):
    packs: list[PackSummary]
