"""People. A tint changes what they wear."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.bodies import figure
from cubemark_tracks.scene.catalog.builtin.recipes import Parts, Recipes
from cubemark_tracks.scene.catalog.kit import (
    box,
    cylinder,
    dome,
)

asset = Recipes("village")


@asset("person human villager adult")
def man() -> Parts:
    """A man in a blue shirt."""
    yield figure(c.BLUE, c.SLATE, c.BARK)


@asset("person human villager adult")
def woman() -> Parts:
    """A woman in a red dress."""
    yield figure(c.RED, c.WOOD, c.BLACK, skin=c.WOOD).scale(0.94)
    yield cylinder(c.RED, 0.32, 0.6, top=0.17).at(z=0.4) + box(c.BLACK, 0.23, 0.12, 0.36).at(0, 0.08, 1.26)


@asset("person human villager kid")
def child() -> Parts:
    """A child in a yellow shirt."""
    yield figure(c.YELLOW, c.BLUE, c.BRICK).scale(0.75, 0.8, 0.65)


@asset("person human adult")
def farmer() -> Parts:
    """A farmer with a straw hat and a pitchfork."""
    yield figure(c.GREEN, c.NAVY, c.BARK) + (
        cylinder(c.STRAW, 0.27, 0.03) + cylinder(c.STRAW, 0.14, 0.14, top=0.11)
    ).at(z=1.7)
    prongs = box(c.STEEL, 0.2, 0.02, 0.03) + box(c.STEEL, 0.02, 0.02, 0.28).row(3, x=0.09)
    yield (box(c.WOOD, 0.035, 0.035, 1.5) + prongs.at(z=1.5)).at(0.35, -0.05)


@asset("person human adult builder docker")
def worker() -> Parts:
    """A worker in an orange jacket and a hard hat."""
    yield figure(c.ORANGE, c.NAVY, c.BLACK, skin=c.PINEWOOD) + box(c.WHITE, 0.39, 0.24, 0.06).at(z=1.08)
    yield dome(c.YELLOW, 0.175, 0.17).at(z=1.68)


@asset("person human adult fisherman seaman")
def sailor() -> Parts:
    """A sailor in a striped jersey and a white cap."""
    yield figure(c.NAVY, c.WHITE, c.BARK) + box(c.WHITE, 0.41, 0.24, 0.05).at(z=1).stack(3, 0.14)
    yield cylinder(c.WHITE, 0.13, 0.08, top=0.17).at(z=1.73)
