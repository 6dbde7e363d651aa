"""The animals of a farm."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.bodies import bird, quadruped
from cubemark_tracks.scene.catalog.builtin.recipes import Parts, Recipes
from cubemark_tracks.scene.catalog.kit import (
    ball,
    box,
    cone,
    disc,
    profile,
    rod,
)

asset = Recipes("farm")


@asset("animal livestock cattle")
def cow() -> Parts:
    """A black and white cow."""
    yield (
        quadruped(c.WHITE, 1.6, 0.45, 1)
        + ball(c.BLACK, 0.44, 0.3, 0.34).at(0, 0.35, 1.15)
        + ball(c.BLACK, 0.45, 0.25, 0.25).at(0, -0.35, 0.98)
    )
    yield rod(c.BLACK, (0, -0.75, 1.3), (0, -1.2, 1.15), 0.27, 0.19) + box(c.PINK, 0.28, 0.14, 0.24).at(0, -1.23, 1.01)
    yield rod(c.CREAM, (0.13, -0.9, 1.4), (0.3, -0.92, 1.58), 0.05, 0).mirror_x()
    yield ball(c.PINK, 0.17).at(0, 0.35, 0.58) + rod(c.BLACK, (0, 0.8, 1.3), (0, 0.92, 0.6), 0.035)


@asset("animal livestock pony")
def horse() -> Parts:
    """A brown horse."""
    yield quadruped(c.WOOD, 1.5, 0.37, 1.2) + rod(c.WOOD, (0, -0.55, 1.25), (0, -0.95, 2), 0.3, 0.17, sides=6)
    yield (
        rod(c.WOOD, (0, -0.87, 2.02), (0, -1.38, 1.72), 0.19, 0.11)
        + cone(c.WOOD, 0.05, 0.18, sides=4).at(0.08, -0.92, 2.08).mirror_x()
    )
    yield rod(c.BLACK, (0, -0.35, 1.5), (0, -0.82, 2.1), 0.09) + rod(c.BLACK, (0, 0.75, 1.45), (0, 1, 0.65), 0.06, 0.12)


@asset("animal livestock lamb")
def sheep() -> Parts:
    """A woolly sheep with a black face."""
    yield ball(c.WHITE, 0.36, 0.36, 0.33, sides=7).at(z=0.6).row(3, y=0.24) + box(c.BLACK, 0.08, 0.08, 0.4).corners(
        0.15, 0.3
    )
    yield rod(c.BLACK, (0, -0.5, 0.82), (0, -0.8, 0.72), 0.15, 0.09) + box(c.BLACK, 0.42, 0.05, 0.06).at(0, -0.58, 0.82)


@asset("animal livestock hog")
def pig() -> Parts:
    """A pink pig."""
    yield quadruped(c.PINK, 0.95, 0.32, 0.48) + rod(c.PINK, (0, -0.45, 0.5), (0, -0.75, 0.46), 0.28, 0.15, sides=8)
    yield (
        disc(c.BRICK, 0.09, 0.08).at(0, -0.78, 0.46)
        + rod(c.PINK, (0.13, -0.52, 0.68), (0.22, -0.64, 0.84), 0.09, 0).mirror_x()
    )
    yield (
        rod(c.PINK, (0, 0.45, 0.6), (0, 0.6, 0.72), 0.03)
        + box(c.BLACK, 0.04, 0.04, 0.04).at(0.12, -0.67, 0.58).mirror_x()
    )


@asset("animal livestock")
def goat() -> Parts:
    """A goat with horns and a beard."""
    yield quadruped(c.CREAM, 0.8, 0.21, 0.56) + rod(c.CREAM, (0, -0.3, 0.6), (0, -0.48, 0.92), 0.13, 0.09)
    yield rod(c.CREAM, (0, -0.42, 0.94), (0, -0.7, 0.84), 0.11, 0.06) + rod(
        c.WHITE, (0, -0.64, 0.82), (0, -0.63, 0.66), 0.04, 0
    )
    yield rod(c.BARK, (0.04, -0.48, 0.98), (0.09, -0.3, 1.2), 0.035, 0).mirror_x() + rod(
        c.CREAM, (0, 0.38, 0.7), (0, 0.48, 0.84), 0.04
    )


@asset("animal livestock bird hen poultry")
def chicken() -> Parts:
    """A white hen with a red comb."""
    yield bird(c.WHITE, c.WHITE, c.CREAM, 0.12) + box(c.RED, 0.02, 0.08, 0.05).at(0, -0.15, 0.41)
    yield ball(c.RED, 0.022).at(0, -0.2, 0.325) + profile(
        c.WHITE, 0.05, (0.08, 0.24), (0.22, 0.24), (0.26, 0.38), (0.17, 0.4)
    )


@asset("animal pet")
def dog() -> Parts:
    """A tan dog with a red collar."""
    yield quadruped(c.PINEWOOD, 0.62, 0.15, 0.42) + box(c.PINEWOOD, 0.19, 0.2, 0.2).at(0, -0.36, 0.53)
    yield box(c.CREAM, 0.1, 0.14, 0.09).at(0, -0.52, 0.54) + box(c.BLACK, 0.05, 0.03, 0.04).at(0, -0.59, 0.6)
    yield box(c.BARK, 0.03, 0.09, 0.17).at(0.11, -0.33, 0.56).mirror_x() + box(c.RED, 0.2, 0.17, 0.04).at(0, -0.31, 0.5)
    yield rod(c.PINEWOOD, (0, 0.28, 0.5), (0, 0.46, 0.7), 0.04, 0.02)


@asset("animal pet")
def cat() -> Parts:
    """A ginger cat with its tail up."""
    yield quadruped(c.ORANGE, 0.36, 0.085, 0.19) + ball(c.ORANGE, 0.08).at(0, -0.21, 0.28)
    yield cone(c.ORANGE, 0.035, 0.07, sides=4).at(0.04, -0.21, 0.335).mirror_x() + ball(c.WHITE, 0.035).at(
        0, -0.27, 0.26
    )
    yield rod(c.ORANGE, (0, 0.16, 0.22), (0, 0.25, 0.45), 0.022)
