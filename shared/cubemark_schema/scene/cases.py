"""A scene case: the description that an agent is given, and the requirements that it never sees."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from cubemark_schema.base import Shape
from cubemark_schema.scene.scenes import GroundName, LightName, PlateSize

MAX_REQUIREMENTS = 200

Family = Literal["identity_environment", "content_quantity", "attributes_materials", "spatial_composition"]
ColourName = Literal[
    "black", "grey", "white", "red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "beige"
]

RELATIONS = ("on", "inside", "near", "far_from", "between", "facing", "in_a_row", "around")
_ATTRIBUTES = ("colour", "tagged")
_SHORT_FAMILIES = {
    "identity": "identity_environment",
    "content": "content_quantity",
    "attributes": "attributes_materials",
    "spatial": "spatial_composition",
}

_ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
Words = Annotated[str, Field(min_length=1, max_length=1000)]
Things = Annotated[list[Words], Field(min_length=1, max_length=50), _ONE_OR_MORE]
"""Ids, names, categories or tags in the catalog. An actor whose asset is any of them will do."""


class Requirement(Shape):
    """One of `thing`, `light`, `ground` and `judge`. Every other key narrows which actors of the `thing` count."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: Words | None = None
    """The words of the description that ask for it."""
    family: Family | None = None
    """Or its first word. Needed with `judge`; otherwise it follows from the keys."""

    thing: Things | None = None
    count: str | None = Field(None, max_length=30)
    """`3`, `3+`, `2-4`, `about 12`, `at most 2`, `none`, `few`, `several`, `many` or `all`. By default 1+, or 3+
    for `in_a_row` and `around`."""
    colour: Annotated[list[ColourName], Field(min_length=1), _ONE_OR_MORE] | None = None
    tagged: Things | None = None
    """What the catalog must also say that it is, such as `wooden`."""
    on: Things | None = None
    inside: Things | None = None
    """A container, a piece of ground cover, or an enclosure of sections such as fences."""
    near: Things | None = None
    far_from: Things | None = None
    between: tuple[Things, Things] | None = None
    facing: Things | None = None
    in_a_row: bool = False
    around: Things | None = None
    distance: float | None = Field(None, gt=0, le=2000)
    """For `near`, `far_from`, `facing` and `around`: the gap between footprints. By default it goes by their sizes."""

    light: Annotated[list[LightName], Field(min_length=1), _ONE_OR_MORE] | None = None
    ground: Annotated[list[GroundName], Field(min_length=1), _ONE_OR_MORE] | None = None
    judge: Words | None = None
    """A statement that a vision model decides from pictures."""

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        given = dict(given)
        if isinstance(family := given.get("family"), str):
            given["family"] = _SHORT_FAMILIES.get(family, family)
        return given

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if sum(bool(kind) for kind in (self.thing, self.light, self.ground, self.judge)) != 1:
            raise ValueError("give exactly one of thing, light, ground and judge")
        if not self.thing and (stray := self._given("count", "distance", *_ATTRIBUTES, *RELATIONS)):
            raise ValueError(f"{stray[0]} goes only with a thing")
        if self.distance and not self._given("near", "far_from", "facing", "around"):
            raise ValueError("distance goes only with near, far_from, facing or around")
        if self.judge and not self.family:
            raise ValueError(f"a requirement for the judge needs a family: {', '.join(_SHORT_FAMILIES)}")
        return self

    @property
    def scored_in(self) -> Family:
        if self.family:
            return self.family
        if self._given(*RELATIONS):
            return "spatial_composition"
        if self._given(*_ATTRIBUTES):
            return "attributes_materials"
        return "content_quantity" if self.thing else "identity_environment"

    def _given(self, *keys: str) -> list[str]:
        return [key for key in keys if getattr(self, key)]


class CaseBudget(Shape):
    tool_calls: int | None = Field(None, ge=1)
    wall_minutes: float | None = Field(None, gt=0)


class SceneCase(Shape):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1, max_length=200)
    description: str = Field(min_length=1, max_length=20_000)
    packs: list[Words] = Field(min_length=1, max_length=50)
    """Names of built-in packs, or paths of pack files from the case's folder."""
    size_m: PlateSize = 60
    budget: CaseBudget = CaseBudget()
    requirements: list[Requirement] = Field([], max_length=MAX_REQUIREMENTS)
