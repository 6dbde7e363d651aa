"""What Cubemark's own rules find in a scene."""

from typing import Literal

from cubemark_schema.base import Shape
from cubemark_schema.scene.cases import Family


class Floating(Shape):
    actor: str
    gap: float
    """Metres from its base down to `above`."""
    above: str | None
    """The actor under the centre of its base, or null for the ground."""


class Collision(Shape):
    actor: str
    other: str | None
    """Null for the ground."""
    kind: Literal["overlaps", "duplicates", "sunk", "in_water"]


class Measurement(Shape):
    """It depends on no requirement, so it may be shown to an agent or in public. Actors are named by their ids."""

    actor_count: int
    floating: list[Floating]
    collisions: list[Collision]
    """Every actor that collides is in at least one, but a heap's pairs are not all listed."""
    out_of_bounds: list[str]
    out_of_scale: list[str]
    """So far from their true size that they meet no requirement."""


class Safety(Shape):
    """Weighted shares of the actors."""

    supported: float
    clear: float
    in_bounds: float
    sound: float
    """Those that are all three."""


class Decision(Shape):
    text: str
    family: Family
    by: Literal["geometry", "judge"]
    score: float | None
    """Null while it waits for a judge."""
    reason: str
    actors: list[str]
    """Some of those that meet it."""


class SceneScore(Shape):
    rule_set: str
    status: Literal["measured", "partial", "zero_empty_scene"]
    """In a `partial` score, all that a judge would decide counts 0."""
    comparable: bool
    """False if it is partial, or if boxes stood in for the assets."""
    judge: str | None
    score: float
    detailed: float
    overview: float | None
    physical_safety: float
    substance: float
    """Under 1 for a heap, or for very few kinds of asset. No component is higher."""
    structural: float | None
    """Detailed, over the requirements that geometry decides."""
    families: dict[Family, float]
    safety: Safety
    measurement: Measurement
    decisions: list[Decision]
    """One for each requirement, in order. They give the requirements away, so they are for the operator alone."""


class Layout(Shape):
    """The score that needs no judge: things × (0.1 + 0.9 × arrangement²) × soundness²."""

    score: float
    things: float
    """How well it meets the counts, colours, light and ground that the case asks for."""
    arrangement: float
    """How well it meets the relations, such as on, inside and facing."""
    soundness: float
    """The share of its actors that do not float, collide, leave the plate or have the wrong size."""
    reason: str | None
    """Why it falls short of 1. It quotes requirements, so it is for the operator alone."""

    @property
    def measures(self) -> dict[str, float]:
        return {"things": self.things, "arrangement": self.arrangement, "soundness": self.soundness}
