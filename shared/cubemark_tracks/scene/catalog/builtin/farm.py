"""A farm's buildings, fields and tools."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.fittings import (
    door,
    gabled,
    lattice,
    roof,
    tray,
    walls,
    wheels,
    windows,
)
from cubemark_tracks.scene.catalog.builtin.recipes import Parts, Recipes
from cubemark_tracks.scene.catalog.kit import (
    ball,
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
    slab,
)

asset = Recipes("farm")


@asset("building shelter farm_building", "container")
def barn() -> Parts:
    """A hollow red barn. Its open doorway is 4 m wide and 3.6 m high."""
    yield walls(c.RED, 10, 14, 4.5, doorway=(4, 3.6))
    yield panel(c.RED, 0.15, (-5, 4.5), (5, 4.5), (3.2, 7.2), (0, 8.5), (-3.2, 7.2)).at(y=6.925).mirror_y()
    yield panel(c.SLATE, 14.6, (5.25, 4.1), (5.45, 4.2), (3.3, 7.4), (3.2, 7.2)).mirror_x()
    yield panel(c.SLATE, 14.6, (3.2, 7.2), (3.3, 7.4), (0, 8.72), (0, 8.5)).mirror_x()
    brace = rod(c.WHITE, (-0.9, 0, 0.2), (0.9, 0, 3.4), 0.1).mirror_x() + box(c.WHITE, 0.16, 0.14, 3.6).row(2, x=1.9)
    yield brace.at(3.05, -7.05).mirror_x() + box(c.WHITE, 8.2, 0.16, 0.2).at(0, -7.05, 3.6)
    yield windows(1.2, 1.2, 14).at(z=5.4) + windows(1.2, 1, 0.15).turn(90).at(4.925, z=2).row(3, y=4).mirror_x()


@asset("building house home dwelling farm_building")
def farmhouse() -> Parts:
    """A white farmhouse with a green roof and a veranda."""
    yield gabled(c.WHITE, c.FIR, 10, 7, 5.4, 2.6) + door(c.RED).at(y=-3.5) + box(c.BRICK, 0.9, 0.9, 2).at(3.5, z=7)
    yield windows(1.2, 1.2, 7, c.FIR).at(z=1).row(2, x=6) + windows(1.2, 1.1, 7, c.FIR).at(z=3.7).row(3, x=3)
    yield windows(1.2, 1.2, 10, c.FIR).turn(90).at(z=1).stack(2, 2.7)
    yield profile(c.FIR, 10, (-5.7, 2.5), (-3.5, 2.5), (-3.5, 3.3)) + box(c.WHITE, 0.18, 0.18, 2.5).at(y=-5.4).row(
        4, x=3.2
    )


@asset("building shelter farm_building", "container")
def stable() -> Parts:
    """Three stalls under one roof, open at the front. Each is 2.8 m wide."""
    yield box(c.WOOD, 9, 0.15, 2.9).at(y=1.925) + box(c.WOOD, 0.15, 3.85, 2.9).at(4.425, -0.075).mirror_x()
    yield box(c.WOOD, 9, 4, 1.3, top=(9, 0)).at(z=2.9) + roof(c.BRICK, 9, 4, 1.3).at(z=2.9)
    yield (box(c.PINEWOOD, 0.1, 3.8, 1.3) + box(c.BARK, 0.18, 0.18, 2.9).at(y=-1.9)).row(2, x=3)


@asset("building shelter hut farm_building", "container")
def shed() -> Parts:
    """A hollow wooden shed with an open doorway."""
    yield walls(c.PINEWOOD, 3, 3.6, 2.2, doorway=(1.2, 2)) + box(c.PINEWOOD, 3, 3.6, 0.9, top=(0, 3.6)).at(z=2.2)
    yield (
        roof(c.SLATE, 3.6, 3, 0.9, 0.2).turn(90).at(z=2.2)
        + windows(0.9, 0.6, 0.15).turn(90).at(1.425, z=1.1).mirror_x()
    )


@asset("building glasshouse farm_building", "container")
def greenhouse() -> Parts:
    """A hollow glasshouse with an open doorway."""
    rib = box(c.WHITE, 0.1, 0.1, 2.2).at(1.98) + rod(c.WHITE, (2, 0, 2.2), (0, 0, 3.4), 0.08)
    yield (
        rib.mirror_x().row(5, y=1.49)
        + box(c.WHITE, 0.12, 6, 0.12).at(z=3.36)
        + box(c.WHITE, 0.12, 6, 0.1).at(2, z=2.15).mirror_x()
    )
    yield walls(c.GLASS, 4, 6, 2.2, doorway=(1.2, 2)) + box(c.GLASS, 4, 6, 1.2, top=(0, 6)).at(z=2.2)


@asset("building coop henhouse farm_building")
def chicken_coop() -> Parts:
    """A henhouse on legs, with a ramp."""
    yield gabled(c.RED, c.SLATE, 1.6, 1.8, 1, 0.6).turn(90).at(z=0.6) + box(c.WOOD, 0.1, 0.1, 0.6).corners(0.8, 0.7)
    yield box(c.BLACK, 0.45, 0.06, 0.55).at(0, -0.8, 0.65) + profile(
        c.PINEWOOD, 0.45, (-1.9, 0), (-1.8, 0), (-0.8, 0.6), (-0.8, 0.66)
    )


@asset("structure grain_silo")
def silo() -> Parts:
    """A steel grain silo with a red cap."""
    yield cylinder(c.PALE, 2.2, 10, sides=12) + dome(c.RED, 2.3, 1.8, sides=12).at(z=10)
    yield cylinder(c.STEEL, 2.25, 0.15, sides=12).at(z=2).stack(4, 2) + box(c.STEEL, 0.6, 0.4, 10).at(y=-2.2)


@asset("structure wind_pump")
def windpump() -> Parts:
    """A many-bladed wheel on a steel tower."""
    yield lattice(c.STEEL, 2, 0.3, 7.5, 4, 0.07) + box(c.STEEL, 0.2, 2, 0.2).at(0, 0.35, 7.45)
    yield slab(c.PALE, 0.04, (0, 0), (0.25, 1.4), (-0.25, 1.4)).ring(10).pitch(90).at(0, -0.6, 7.55)
    yield profile(c.RED, 0.05, (0.9, 7.55), (2, 7.1), (2, 8))


@asset("barrier wooden_fence rail_fence", "joins")
def fence() -> Parts:
    """A section of post-and-rail fence that runs along x."""
    yield box(c.WOOD, 3, 0.05, 0.13).at(z=0.3).stack(3, 0.33) + box(c.WOOD, 0.14, 0.14, 1.25).row(2, x=2.86)


@asset("barrier farm_gate", "joins")
def gate() -> Parts:
    """A five-bar gate, as long as a section of fence."""
    yield box(c.WHITE, 2.6, 0.05, 0.08).at(z=0.2).stack(5, 0.23) + rod(c.WHITE, (-1.3, 0, 0.22), (1.3, 0, 1.16), 0.06)
    yield box(c.BARK, 0.2, 0.2, 1.45).row(2, x=2.8)


@asset("ground field crop wheat", "ground_cover", "joins", "soft")
def wheat_field() -> Parts:
    """Rows of ripe wheat."""
    yield box(c.STRAW, 1.1, 0.8, 0.55, top=(0.9, 0.4)).scale(2.1, 1, 1).row(4, x=2.4).row(9, y=1.08) + box(
        c.SOIL, 10, 10, 0.04
    )


@asset("ground field plowed_field soil", "ground_cover", "joins")
def ploughed_field() -> Parts:
    """Bare furrows that run along x."""
    yield box(c.SOIL, 10, 10, 0.03) + box(c.BARK, 9.7, 0.45, 0.06, top=(9.6, 0.15)).at(z=0.03).row(11, y=0.88)


@asset("ground field crop garden vegetable", "ground_cover", "joins", "soft")
def vegetable_patch() -> Parts:
    """Rows of cabbages."""
    yield box(c.SOIL, 4, 3, 0.05) + lathe(c.LIME, (0.16, 0.05), (0.28, 0.18), (0, 0.33), sides=5).row(5, x=0.75).row(
        4, y=0.72
    )


@asset("ground path track lane", "ground_cover", "joins")
def dirt_path() -> Parts:
    """A section of rutted track that runs along x."""
    yield box(c.SAND, 8, 3, 0.035) + box(c.PINEWOOD, 8, 0.35, 0.042).row(2, y=1.4)


@asset("vehicle machine")
def tractor() -> Parts:
    """A green tractor."""
    yield box(c.GREEN, 0.9, 2, 0.8).at(0, -0.8, 0.65) + box(c.GREEN, 1.2, 1.4, 0.9).at(0, 0.8, 0.6)
    yield box(c.GLASS, 1.15, 1.3, 0.95, top=(1.05, 1.1)).at(0, 0.8, 1.5) + box(c.GREEN, 1.3, 1.4, 0.12).at(0, 0.8, 2.45)
    yield wheels(0.85, 1.65, 0.45, c.YELLOW).at(y=0.9) + wheels(0.5, 1.3, 0.35, c.YELLOW).at(y=-1.2)
    yield cylinder(c.BLACK, 0.06, 0.9).at(0.3, -0.6, 1.45) + box(c.BLACK, 0.65, 0.05, 0.55).at(0, -1.8, 0.78)


@asset("vehicle wagon hay_cart", "container")
def cart() -> Parts:
    """An open wooden cart with shafts. Its bed is 0.76 m up."""
    yield tray(c.WOOD, 1.5, 2.6, 0.5, 0.06).at(z=0.7) + wheels(0.55, 1.62, 0.1, c.PINEWOOD, c.BARK).row(2, y=1.6)
    yield rod(c.PINEWOOD, (0.5, -1.3, 0.75), (0.4, -2.8, 0.6), 0.05).mirror_x()


@asset("vehicle barrow tool", "container")
def wheelbarrow() -> Parts:
    """A green wheelbarrow."""
    yield tray(c.GREEN, 0.6, 0.8, 0.25, 0.03).at(z=0.42) + disc(c.BLACK, 0.2, 0.08).turn(90).at(0, -0.52, 0.185)
    yield (
        rod(c.WOOD, (0.06, -0.52, 0.2), (0.3, 0.9, 0.55), 0.03) + box(c.STEEL, 0.04, 0.04, 0.42).at(0.22, 0.3)
    ).mirror_x()


@asset("prop hay bale straw")
def hay_bale() -> Parts:
    """A bale tied with twine. Bales stack."""
    yield box(c.STRAW, 1.1, 0.55, 0.445) + box(c.WOOD, 0.03, 0.56, 0.45).row(2, x=0.55)


@asset("prop hay straw")
def haystack() -> Parts:
    """A stack of hay round a pole."""
    yield lathe(c.STRAW, (1.4, 0), (1.55, 0.8), (1.1, 1.9), (0.1, 2.7), sides=9) + box(c.BARK, 0.08, 0.08, 3.2)


@asset("prop water_trough")
def trough() -> Parts:
    """A trough of water for animals."""
    yield (
        tray(c.STEEL, 2, 0.6, 0.45, 0.06).at(z=0.1)
        + box(c.WATER, 1.88, 0.48, 0.3).at(z=0.16)
        + box(c.BARK, 0.15, 0.7, 0.1).row(2, x=1.4)
    )


@asset("prop")
def scarecrow() -> Parts:
    """A straw figure on a pole."""
    yield box(c.RED, 0.5, 0.22, 0.7, top=(0.38, 0.2)).at(z=0.85) + box(c.RED, 1.2, 0.15, 0.17).at(z=1.35)
    yield box(c.WOOD, 0.07, 0.07, 1) + rod(c.STRAW, (0.55, 0, 1.43), (0.78, 0, 1.43), 0.04, 0.13).mirror_x()
    yield ball(c.SAND, 0.17).at(z=1.69) + (cylinder(c.BARK, 0.3, 0.03) + cone(c.BARK, 0.17, 0.3)).at(z=1.8)


@asset("prop hive")
def beehive() -> Parts:
    """A white hive on legs."""
    yield box(c.WHITE, 0.58, 0.58, 0.2, top=(0.48, 0.48)).at(z=0.2).stack(3, 0.2) + box(
        c.WOOD, 0.06, 0.06, 0.2
    ).corners(0.22, 0.22)
    yield box(c.YELLOW, 0.66, 0.66, 0.18, top=(0, 0.66)).at(z=0.8) + box(c.BLACK, 0.22, 0.04, 0.04).at(0, -0.28, 0.22)


@asset("prop churn can")
def milk_churn() -> Parts:
    """A steel milk churn."""
    yield lathe(c.PALE, (0.19, 0), (0.19, 0.45), (0.1, 0.6)) + cylinder(c.STEEL, 0.1, 0.12, top=0.14).at(z=0.6)
    yield box(c.STEEL, 0.44, 0.08, 0.03).at(z=0.48)


@asset("prop bag grain cargo")
def sack() -> Parts:
    """A tied sack of grain."""
    yield lathe(c.SAND, (0.22, 0), (0.29, 0.18), (0.25, 0.45), (0.07, 0.62)) + cylinder(
        c.SAND, 0.05, 0.13, top=0.14
    ).at(z=0.6)
    yield cylinder(c.BARK, 0.085, 0.04).at(z=0.6)


@asset("prop vegetable crop")
def pumpkin() -> Parts:
    """A large pumpkin."""
    yield ball(c.ORANGE, 0.15, 0.15, 0.19).at(0.12, z=0.17).ring(6) + cylinder(c.FIR, 0.04, 0.14, top=0.025).at(z=0.3)


@asset("prop firewood log_pile")
def woodpile() -> Parts:
    """A stack of cut logs."""
    log = disc(c.BARK, 0.18, 1.1, sides=6) + disc(c.PINEWOOD, 0.14, 1.12, sides=6)
    yield join(log.row(4 - layer, x=0.35).at(z=0.29 * layer) for layer in range(3))


@asset("tree fruit_tree vegetation", "soft")
def apple_tree() -> Parts:
    """A small tree with red apples."""
    yield ball(c.GREEN, 1.8, 1.8, 1.5, sides=7).at(z=2.9) + cylinder(c.BARK, 0.22, 1.8, top=0.15, sides=6)
    yield ball(c.RED, 0.17, sides=4).at(1.7, z=2.8).ring(6) + ball(c.RED, 0.17, sides=4).at(0, 1.3, 3.8).ring(5)


@asset("plant flower crop vegetation", "soft")
def sunflower() -> Parts:
    """A tall sunflower."""
    petals = slab(c.YELLOW, 0.02, (0, 0), (0.07, 0.17), (0, 0.3), (-0.07, 0.17)).ring(10)
    yield (petals + cylinder(c.BARK, 0.13, 0.05)).pitch(70).at(0, -0.03, 1.65) + box(c.GREEN, 0.04, 0.04, 1.65)
    yield ball(c.GREEN, 0.18, 0.09, 0.04).roll(-25).at(0.17, z=0.95).mirror_x()
