"""The kinds of place that the generator knows, as `data/settings.yaml` describes them."""

from functools import cache
from typing import Annotated, Literal

from pydantic import BeforeValidator

from cubemark_generation.tracks.scene.tasks import DATA
from cubemark_schema.base import Shape
from cubemark_schema.scene.cases import ColourName
from cubemark_schema.scene.scenes import GroundName, LightName
from cubemark_schema.text.yaml_text import parse_yaml

_SPLIT = BeforeValidator(lambda given: given.split("|"))
Choices = Annotated[tuple[str, ...], _SPLIT]
"""Written as `barn|stable`."""
Form = Literal["strip", "shore", "pen", "corner"]
"""A strip crosses the plate, and a shore fills one side of it. A pen has four sides, and a corner has two."""


class Feature(Shape):
    """Something that a place may have. It can be chosen once each of its relations names something that is there."""

    thing: Choices
    say: str
    """Its sentence. `[a|b]` is a choice, `{it}` is the thing, and `{near}` and so on put its relations into words."""
    count: tuple[int, int] = (1, 1)
    paint: Annotated[tuple[ColourName, ...], _SPLIT] = ()
    form: Form | None = None
    always: bool = False
    """It is chosen as soon as it can be."""

    on: Choices = ()
    inside: Choices = ()
    outside: Choices = ()
    near: Choices = ()
    against: Choices = ()
    far_from: Choices = ()
    between: tuple[Choices, Choices] | None = None
    facing: Choices = ()
    around: Choices = ()
    in_a_row: bool = False


class Setting(Shape):
    places: Choices
    packs: Choices
    sizes: list[int]
    lights: Annotated[tuple[LightName, ...], _SPLIT]
    grounds: Annotated[tuple[GroundName, ...], _SPLIT]
    absent: Choices
    """Things that would be at home there, and that a case may therefore ban."""
    features: list[Feature]


@cache
def settings() -> dict[str, Setting]:
    document = parse_yaml((DATA / "settings.yaml").read_text(encoding="utf-8"), "settings.yaml")
    for setting in document.values():
        # YAML reads a bare `on` as true.
        setting["features"] = [{"on" if k is True else k: v for k, v in each.items()} for each in setting["features"]]
    return {name: Setting.model_validate(setting) for name, setting in document.items()}
