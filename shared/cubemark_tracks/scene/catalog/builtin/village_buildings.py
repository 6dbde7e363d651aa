"""The village's buildings and monuments."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.bodies import figure
from cubemark_tracks.scene.catalog.builtin.fittings import (
    door,
    gabled,
    roof,
    windows,
)
from cubemark_tracks.scene.catalog.builtin.recipes import Parts, Recipes
from cubemark_tracks.scene.catalog.kit import (
    box,
    cone,
    cylinder,
    disc,
    dome,
    join,
    lathe,
    panel,
    profile,
    rod,
)

asset = Recipes("village")


@asset("building house home dwelling")
def cottage() -> Parts:
    """A white cottage of one storey, with a thatched roof."""
    yield gabled(c.WHITE, c.STRAW, 7, 5, 2.7, 2.3)
    yield door(c.GREEN).at(y=-2.5)
    yield windows(1.1, 1, 5, c.BARK).at(z=1).row(2, x=4.2) + windows(1.1, 1, 7, c.BARK).turn(90).at(z=1)
    yield box(c.STONE, 0.7, 0.7, 1.6).at(2.4, z=4.2)


@asset("building home dwelling")
def house() -> Parts:
    """A cream house of two storeys, with a red roof."""
    yield gabled(c.CREAM, c.RED, 8, 6.5, 5.4, 2.4)
    yield door(c.BLUE).at(y=-3.25) + box(c.RED, 1.8, 0.9, 0.4, top=(0, 0.9)).at(0, -3.6, 2.3)
    yield windows(1.2, 1.2, 6.5).at(z=1).row(2, x=5) + windows(1.2, 1.2, 6.5).at(z=3.5).row(3, x=2.5)
    yield windows(1.2, 1.2, 8).turn(90).at(z=1).stack(2, 2.5)
    yield box(c.BRICK, 0.8, 0.8, 1.8).at(-2.6, z=6.9)


@asset("building house home dwelling terraced_house")
def townhouse() -> Parts:
    """A narrow brick house of three storeys, with its gable to the street."""
    yield gabled(c.BRICK, c.SLATE, 8, 5, 8.2, 2.6).turn(90)
    yield door(c.NAVY).at(-1.2, -4) + windows(1.2, 1.3, 8).at(1.1, z=0.9)
    yield windows(1, 1.4, 8).at(z=3.4).row(2, x=2.2).stack(2, 2.6) + windows(0.6, 0.6, 8).at(z=8.7)


@asset("building chapel")
def church() -> Parts:
    """A stone church, with its door under a spire."""
    yield gabled(c.PALE, c.SLATE, 14, 8, 6, 4).turn(90).at(y=2)
    yield box(c.PALE, 4, 4, 13).at(y=-6.5) + box(c.SLATE, 4.6, 4.6, 7, top=(0, 0)).at(0, -6.5, 13)
    yield (box(c.YELLOW, 0.2, 0.2, 2) + box(c.YELLOW, 1.1, 0.2, 0.2).at(z=1.2)).at(0, -6.5, 19.7)
    arch = (-0.6, 0), (0.6, 0), (0.6, 2), (0, 2.8), (-0.6, 2)
    yield panel(c.BLUE, 8.1, *arch).turn(90).at(0, 2.3, 2).row(4, y=3.1)
    yield (panel(c.BLACK, 4.1, *arch) + panel(c.BLACK, 4.1, *arch).turn(90)).at(0, -6.5, 9.4)
    yield panel(c.WOOD, 0.2, *arch).scale(1.5, 1, 1.2).at(y=-8.5) + disc(c.BLUE, 0.8, 0.2).at(0, -8.5, 6)


@asset("building tavern pub hotel")
def inn() -> Parts:
    """A half-timbered inn with a hanging sign."""
    yield gabled(c.CREAM, c.BRICK, 11, 7.4, 2.8, 3).at(z=3) + box(c.STONE, 10.6, 7, 3)
    yield box(c.BARK, 0.25, 7.5, 2.8).at(z=3).row(5, x=2.66) + box(c.BARK, 11.14, 7.54, 0.25).at(z=2.9).stack(2, 2.5)
    yield windows(1, 1, 7.4, c.BARK).at(z=3.8).row(4, x=2.71) + windows(1.8, 1.2, 7, c.BARK).at(z=1).row(2, x=6)
    yield door(c.WOOD, 1.5, 2.3).at(y=-3.5) + box(c.STONE, 1, 1, 2).at(4, z=7.8)
    yield box(c.BLACK, 0.1, 1.5, 0.1).at(5, -4.4, 3.6) + box(c.YELLOW, 0.08, 1, 0.9).at(5, -4.6, 2.7)


@asset("building store bakery cafe")
def shop() -> Parts:
    """A shop with a wide window and a striped awning."""
    yield gabled(c.TEAL, c.SLATE, 7, 6, 5.6, 1.8)
    yield box(c.GLASS, 3.8, 0.16, 1.7).at(-1, -3, 0.6) + door(c.WHITE).at(2.2, -3)
    awning = (-4.4, 2.3), (-3, 2.9), (-3, 3), (-4.4, 2.5)
    yield profile(c.RED, 0.9, *awning).row(4, x=1.8) + profile(c.WHITE, 0.9, *awning).row(3, x=1.8)
    yield box(c.CREAM, 5, 0.2, 0.55).at(0, -3, 3.1) + windows(1.1, 1, 6).at(z=4.1).row(3, x=2.1)


@asset("building tower belfry")
def clock_tower() -> Parts:
    """A sandstone tower with a clock on each side."""
    yield box(c.SAND, 3.6, 3.6, 13) + box(c.STONE, 4, 4, 0.4).stack(2, 8.8)
    yield box(c.TEAL, 4.4, 4.4, 3.5, top=(0, 0)).at(z=13) + door(c.WOOD, 1.2, 2.6).at(y=-1.95)
    hands = box(c.BLACK, 0.16, 3.9, 1) + box(c.BLACK, 0.7, 3.9, 0.16).at(0.3)
    clock = (disc(c.WHITE, 1.35, 3.8, sides=12) + hands).at(z=11)
    yield clock + clock.turn(90)


@asset("building mill")
def windmill() -> Parts:
    """A tower mill with four sails."""
    yield cylinder(c.WHITE, 3.2, 9, top=2.1)
    yield dome(c.BRICK, 2.4, 2.2).at(z=9) + door(c.WOOD).at(y=-2.95) + rod(c.BARK, (0, 0, 9.4), (0, -3.3, 9.4), 0.35)
    sail = box(c.BARK, 0.2, 6, 0.2).at(y=3) + box(c.CREAM, 1.4, 4.6, 0.08).at(0.8, 3.7)
    yield sail.ring(4).turn(45).pitch(90).at(0, -3.1, 9.4)


@asset("structure wishing_well")
def well() -> Parts:
    """A stone well with a roof and a bucket."""
    yield box(c.STONE, 0.7, 0.24, 0.8).at(y=0.72).ring(8) + cylinder(c.WATER, 0.68, 0.5)
    yield box(c.WOOD, 0.12, 0.12, 1.75).at(0.72, z=0.8).mirror_x() + roof(c.RED, 1.6, 1.3, 0.55, 0.16).at(z=2.05)
    yield rod(c.WOOD, (-0.9, 0, 1.7), (0.9, 0, 1.7), 0.08) + box(c.SAND, 0.03, 0.03, 0.4).at(z=1.3)
    yield cylinder(c.BARK, 0.12, 0.25, top=0.17).at(z=1.05)


@asset("structure monument")
def fountain() -> Parts:
    """A round fountain of two tiers."""
    yield box(c.PALE, 1.66, 0.3, 0.55).at(y=1.85).ring(8) + cylinder(c.WATER, 1.9, 0.4)
    yield cylinder(c.PALE, 0.35, 1.4, top=0.2) + cylinder(c.PALE, 0.25, 0.35, top=1).at(z=1.3)
    yield cylinder(c.WATER, 0.88, 0.03).at(z=1.65) + lathe(c.GLASS, (0.05, 1.65), (0.25, 2.4), (0, 2.6))
    yield rod(c.GLASS, (0, 0.9, 1.65), (0, 1.3, 0.4), 0.05).ring(4)


@asset("structure monument sculpture memorial")
def statue() -> Parts:
    """A bronze figure with a staff, on a plinth."""
    yield (figure(c.TEAL, c.TEAL, c.TEAL, c.TEAL) + box(c.TEAL, 0.04, 0.04, 2.1).at(0.33, -0.05)).scale(1.25).at(z=1.5)
    yield box(c.STONE, 1.7, 1.7, 0.3) + box(c.PALE, 1.2, 1.2, 1.2, top=(1, 1)).at(z=0.3)


@asset("structure stall booth", "container")
def market_stall() -> Parts:
    """A counter of fruit under a striped canopy, with room behind it for a seller."""
    canopy = (-1.2, 2.15), (1.2, 2.5), (1.2, 2.56), (-1.2, 2.3)
    yield profile(c.RED, 0.6, *canopy).row(3, x=1.2) + profile(c.WHITE, 0.6, *canopy).row(2, x=1.2)
    yield (box(c.WOOD, 0.08, 0.08, 2.25).at(1.4, -1) + box(c.WOOD, 0.08, 0.08, 2.5).at(1.4, 1)).mirror_x()
    yield box(c.PINEWOOD, 2.7, 0.8, 0.85).at(y=-0.65)
    for x, fruit in ((-0.85, c.ORANGE), (0, c.LIME), (0.85, c.YELLOW)):
        yield box(fruit, 0.7, 0.55, 0.2, top=(0.45, 0.3)).at(x, -0.65, 0.85)


@asset("structure shelter pavilion bandstand", "container")
def gazebo() -> Parts:
    """A six-sided roof on posts, open all round."""
    yield box(c.WHITE, 0.16, 0.16, 2.6).at(2.3).ring(6) + cylinder(c.WHITE, 2.5, 0.2, sides=6).at(z=2.6)
    yield cone(c.TEAL, 2.9, 1.5, sides=6).at(z=2.8)
    yield join(box(c.WHITE, 2.3, 0.08, 0.1).at(0, 2, 0.8).turn(angle) for angle in (-60, 0, 60))


@asset("structure footbridge", "wades")
def bridge() -> Parts:
    """A humped stone bridge that is crossed from front to back. It spans a river."""
    yield profile(c.STONE, 4, (-6, 0), (-3, 0), (-1.5, 0.9), (-1.5, 1.3)).mirror_y() + box(c.STONE, 4, 3, 0.4).at(z=0.9)
    parapet = profile(c.PALE, 0.3, (-6, 0), (-1.5, 1.3), (-1.5, 2.1), (-6, 0.8)).mirror_y()
    yield (parapet + box(c.PALE, 0.3, 3, 0.8).at(z=1.3)).at(1.85).mirror_x()
