"""Wild animals."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.bodies import bird, quadruped
from cubemark_tracks.scene.catalog.builtin.recipes import Parts, Recipes
from cubemark_tracks.scene.catalog.kit import (
    ball,
    box,
    cone,
    disc,
    rod,
)

asset = Recipes("nature")


@asset("animal wildlife stag")
def deer() -> Parts:
    """A stag."""
    yield quadruped(c.PINEWOOD, 1.1, 0.26, 0.9) + rod(c.PINEWOOD, (0, -0.42, 0.95), (0, -0.65, 1.45), 0.17, 0.1)
    yield rod(c.PINEWOOD, (0, -0.58, 1.48), (0, -0.92, 1.38), 0.13, 0.06) + ball(c.WHITE, 0.09).at(0, 0.57, 1.05)
    antler = rod(c.BARK, (0.05, -0.63, 1.53), (0.32, -0.52, 2), 0.028) + rod(
        c.BARK, (0.15, -0.59, 1.7), (0.12, -0.75, 1.95), 0.024
    )
    yield (antler + rod(c.BARK, (0.2, -0.57, 1.78), (0.43, -0.6, 1.83), 0.024)).mirror_x()


@asset("animal wildlife")
def fox() -> Parts:
    """A red fox."""
    yield quadruped(c.ORANGE, 0.52, 0.12, 0.3, legs=c.BARK) + ball(c.ORANGE, 0.1).at(0, -0.3, 0.42)
    yield (
        rod(c.WHITE, (0, -0.35, 0.4), (0, -0.5, 0.38), 0.07, 0.015)
        + cone(c.BARK, 0.04, 0.1, sides=4).at(0.055, -0.29, 0.49).mirror_x()
    )
    yield rod(c.ORANGE, (0, 0.24, 0.34), (0, 0.52, 0.27), 0.04, 0.09, sides=6) + rod(
        c.WHITE, (0, 0.52, 0.27), (0, 0.68, 0.23), 0.09, 0, sides=6
    )


@asset("animal wildlife")
def bear() -> Parts:
    """A brown bear."""
    yield (
        ball(c.BARK, 0.5, 0.85, 0.48, sides=8).at(z=0.78)
        + box(c.BARK, 0.26, 0.3, 0.7).corners(0.26, 0.45)
        + ball(c.BARK, 0.3).at(0, -0.92, 0.92)
    )
    yield box(c.PINEWOOD, 0.2, 0.2, 0.17).at(0, -1.2, 0.78) + box(c.BLACK, 0.09, 0.04, 0.07).at(0, -1.3, 0.88)
    yield disc(c.BARK, 0.09, 0.06).at(0.19, -0.9, 1.2).mirror_x()


@asset("animal wildlife hare")
def rabbit() -> Parts:
    """A sitting rabbit."""
    yield ball(c.SAND, 0.1, 0.15, 0.11).at(z=0.1) + ball(c.SAND, 0.06, 0.08, 0.06).at(0, -0.14, 0.2)
    yield ball(c.SAND, 0.022, 0.015, 0.085).at(0.03, -0.11, 0.31).mirror_x() + ball(c.WHITE, 0.04).at(0, 0.15, 0.08)
    yield box(c.BLACK, 0.105, 0.015, 0.015).at(0, -0.17, 0.21)


@asset("animal wildlife bird mallard", "floats")
def duck() -> Parts:
    """A mallard."""
    yield bird(c.PALE, c.FIR, c.WOOD, 0.03)


@asset("animal wildlife bird gull", "floats")
def seagull() -> Parts:
    """A standing gull."""
    yield bird(c.WHITE, c.WHITE, c.STEEL, 0.1)
