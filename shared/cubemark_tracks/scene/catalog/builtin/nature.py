"""Trees, rocks, water and what campers bring."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.fittings import (
    door,
    gabled,
    lattice,
    tray,
    windows,
)
from cubemark_tracks.scene.catalog.builtin.recipes import Parts, Recipes
from cubemark_tracks.scene.catalog.kit import (
    Model,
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
from cubemark_tracks.scene.catalog.meshes import Colour

asset = Recipes("nature")


def _broadleaf(leaves: Colour) -> Model:
    crown = ball(leaves, 2.6, 2.6, 2.3, sides=7).at(z=6.6) + ball(leaves, 2, 2, 1.7).at(0.4, 1.9, 4.9).ring(3)
    return crown + cylinder(c.BARK, 0.55, 4.6, top=0.3, sides=6) + rod(c.BARK, (0, 0, 2.3), (0.4, 1.7, 4), 0.22).ring(3)


@asset("tree oak deciduous_tree vegetation", "soft")
def oak_tree() -> Parts:
    """A broad oak."""
    yield _broadleaf(c.GREEN)


@asset("tree pine fir conifer evergreen vegetation", "soft")
def pine_tree() -> Parts:
    """A tall pine."""
    for tier in range(4):
        yield cone(c.FIR, 2.4 - 0.45 * tier, 3.2, sides=7).turn(25 * tier).at(z=1.9 + 1.6 * tier)
    yield cylinder(c.BARK, 0.3, 2, sides=6)


@asset("tree birch deciduous_tree vegetation", "soft")
def birch_tree() -> Parts:
    """A slender birch with a white trunk."""
    yield ball(c.LIME, 1.3, 1.3, 2.2).at(z=5.6) + ball(c.LIME, 0.9, 0.9, 1.2).at(0.8, 0.2, 4.2).ring(2)
    yield cylinder(c.WHITE, 0.17, 4, sides=6) + box(c.BLACK, 0.2, 0.31, 0.07).at(0.05, z=0.5).stack(4, 0.7)


@asset("tree palm vegetation", "soft")
def palm_tree() -> Parts:
    """A leaning coconut palm."""
    frond = rod(c.GREEN, (0, 0, 0), (0, 1.4, 1.3), 0.05, 0.5) + rod(c.GREEN, (0, 1.15, 1.4), (0, 2.8, -1.2), 0.5, 0)
    yield (frond.scale(1, 1, 0.4).ring(7) + ball(c.BARK, 0.2, sides=4).at(0.25, z=-0.2).ring(3)).at(0.8, z=6)
    yield cylinder(c.PINEWOOD, 0.3, 3, top=0.2, sides=6) + rod(
        c.PINEWOOD, (0, 0, 2.9), (0.8, 0, 6.1), 0.21, 0.15, sides=6
    )


@asset("tree blossom_tree deciduous_tree vegetation", "soft")
def cherry_tree() -> Parts:
    """A cherry in pink blossom."""
    yield _broadleaf(c.PINK).scale(0.7, 0.7, 0.6)


@asset("tree bare_tree")
def dead_tree() -> Parts:
    """A bare tree."""
    yield cylinder(c.BARK, 0.35, 5.5, top=0.05, sides=6)
    bough = rod(c.BARK, (0, 0, 0), (1.1, 0, 0.8), 0.16, 0.1) + rod(c.BARK, (1.05, 0, 0.75), (1.4, 0.2, 2), 0.1, 0.02)
    bough += rod(c.BARK, (1, 0, 0.75), (1.9, -0.3, 1), 0.07, 0.02)
    yield join(bough.scale(1 - 0.13 * step).turn(140 * step).at(z=1.8 + 0.6 * step) for step in range(4))


@asset("plant shrub vegetation", "soft")
def bush() -> Parts:
    """A round bush."""
    yield ball(c.GREEN, 0.65).at(z=0.585) + ball(c.GREEN, 0.45).at(0.5, 0.1, 0.405).ring(3)


@asset("plant flower wildflower vegetation", "soft")
def flowers() -> Parts:
    """A clump of wild flowers."""
    for step, petals in enumerate((c.RED, c.YELLOW, c.RED, c.WHITE, c.RED, c.PURPLE, c.RED)):
        height = 0.28 + step % 3 * 0.08
        head = cylinder(petals, 0.02, 0.05, top=0.09, sides=6) + cone(c.YELLOW, 0.035, 0.02, sides=4).at(z=0.05)
        yield (
            (head.at(z=height) + cylinder(c.GREEN, 0.02, height, top=0.01, sides=3))
            .at(0.08 + 0.04 * step)
            .turn(137 * step)
        )
    yield dome(c.GREEN, 0.33, 0.1, sides=6)


@asset("plant grass vegetation", "soft")
def tall_grass() -> Parts:
    """A tuft of long grass."""
    yield rod(c.LIME, (0.12, 0, 0), (0.36, 0.05, 0.5), 0.05, 0, sides=3).ring(7)
    yield rod(c.LIME, (0.04, 0, 0), (0.13, 0, 0.75), 0.05, 0, sides=3).ring(5)


@asset("plant reed bulrush vegetation", "soft", "wades")
def reeds() -> Parts:
    """A clump of bulrushes."""
    yield rod(c.GREEN, (0.15, 0, 0), (0.42, 0.1, 1.1), 0.05, 0, sides=3).ring(7)
    yield (
        rod(c.GREEN, (0.08, 0, 0), (0.2, 0, 1.3), 0.02, sides=3) + rod(c.BARK, (0.19, 0, 1.2), (0.22, 0, 1.5), 0.045)
    ).ring(4)


@asset("plant vegetation")
def cactus() -> Parts:
    """A cactus with two arms."""
    stem = lathe(c.GREEN, (0.17, 0), (0.17, 0.85), (0.07, 1))
    arm = stem.at(0.6) + rod(c.GREEN, (0, 0, 0.05), (0.7, 0, 0.1), 0.15, sides=6)
    yield stem.scale(1.5, 1.5, 3) + arm.at(z=1.4) + arm.turn(180).at(z=1)


@asset("plant toadstool fungus")
def mushroom() -> Parts:
    """A red toadstool."""
    yield (
        dome(c.RED, 0.14, 0.1).at(z=0.14)
        + cylinder(c.WHITE, 0.05, 0.14, top=0.035)
        + ball(c.WHITE, 0.022, sides=4).at(0.085, z=0.207).ring(5)
    )


@asset("plant water_lily vegetation", "floats", "soft")
def lily_pad() -> Parts:
    """Three lily pads and a flower."""
    yield cylinder(c.GREEN, 0.26, 0.015).at(0.3).ring(3) + rod(c.PINK, (0, 0, 0.03), (0.1, 0, 0.13), 0.045, 0).ring(
        6
    ).at(0.3)


def _crag(colour: Colour) -> Model:
    """A rock about 1 m each way."""
    return lathe(colour, (0.42, 0), (0.55, 0.35), (0.42, 0.8), (0.2, 1), sides=5).turn(20)


@asset("rock stone", "wades")
def rock() -> Parts:
    """A knee-high rock."""
    yield _crag(c.STONE).scale(0.8, 0.6, 0.45) + _crag(c.STONE).scale(0.3, 0.3, 0.2).at(0.42, -0.15)


@asset("rock stone", "wades")
def boulder() -> Parts:
    """A boulder as tall as a person."""
    yield _crag(c.STONE).scale(2.5, 2.1, 1.8) + _crag(c.STEEL).turn(40).scale(1.3, 1.3, 0.9).at(-1, -0.5)


@asset("rock stone menhir monolith")
def standing_stone() -> Parts:
    """A tall stone set on end."""
    yield _crag(c.STONE).scale(1.2, 0.7, 3.2)


@asset("rock crag outcrop", "wades", "joins")
def cliff() -> Parts:
    """A rock face with a level, grassy top, 7 m up."""
    yield cylinder(c.STONE, 5, 6.8, top=4.2, sides=7).scale(1.4, 0.9, 1) + cylinder(c.LIME, 4.25, 0.2, sides=7).scale(
        1.4, 0.9, 1
    ).at(z=6.8)
    yield _crag(c.STEEL).scale(4, 3, 5).at(-3.5, -3) + _crag(c.STONE).scale(4, 3, 3.5).at(2.5, -3.6)


@asset("terrain mound knoll", "joins")
def hill() -> Parts:
    """A grassy hill with a level top, 4 m up and 8 m across."""
    yield lathe(c.LIME, (12, 0), (9, 2.1), (6.2, 3.5), (4.2, 4), sides=11)


def _pool(radius: float) -> Model:
    shore = (
        (1, 0),
        (0.85, 0.45),
        (0.4, 0.72),
        (-0.25, 0.75),
        (-0.8, 0.5),
        (-1, 0.05),
        (-0.8, -0.45),
        (-0.2, -0.72),
        (0.65, -0.58),
    )
    return slab(c.WATER, 0.025, *shore).scale(radius, radius, 1) + slab(c.SAND, 0.018, *shore).scale(
        radius + 0.4, radius + 0.5, 1
    )


@asset("water pool", "ground_cover", "water", "joins")
def pond() -> Parts:
    """A pond with a sandy edge."""
    yield _pool(4)


@asset("water", "ground_cover", "water", "joins")
def lake() -> Parts:
    """A lake with a sandy edge."""
    yield _pool(15)


@asset("water stream canal", "ground_cover", "water", "joins")
def river() -> Parts:
    """A section of river that runs along x."""
    yield (
        box(c.WATER, 16, 5, 0.022)
        + box(c.SAND, 16, 6, 0.015)
        + box(c.GLASS, 1.4, 0.1, 0.026).row(3, x=5, y=0.5).row(2, x=2, y=2)
    )


@asset("ground grass meadow pasture", "ground_cover", "joins")
def lawn() -> Parts:
    """A square of mown grass."""
    yield box(c.GREEN, 10, 10, 0.008) + box(c.LIME, 1, 10, 0.012).at(0.5).row(5, x=2)


@asset("prop fallen_tree timber", "floats")
def log() -> Parts:
    """A fallen log that lies along x."""
    yield (disc(c.BARK, 0.3, 3) + disc(c.PINEWOOD, 0.24, 3.02)).turn(90) + rod(
        c.BARK, (0.4, 0, 0.2), (0.65, 0, 0.55), 0.09
    )


@asset("prop tree_stump")
def stump() -> Parts:
    """A sawn stump."""
    yield (
        cylinder(c.BARK, 0.38, 0.45, top=0.32)
        + cylinder(c.PINEWOOD, 0.27, 0.46)
        + profile(c.BARK, 0.16, (0.2, 0), (0.6, 0), (0.2, 0.35)).ring(5)
    )


@asset("prop fire bonfire")
def campfire() -> Parts:
    """A fire in a ring of stones."""
    yield _crag(c.STONE).scale(0.28, 0.28, 0.17).at(0.52).ring(8) + rod(
        c.BARK, (0.38, 0, 0.06), (0, 0, 0.25), 0.06
    ).ring(5)
    yield cone(c.YELLOW, 0.17, 0.7, sides=5).at(z=0.1) + cone(c.ORANGE, 0.13, 0.45, sides=4).at(0.12, z=0.12).ring(3)


@asset("prop shelter", "container")
def tent() -> Parts:
    """An orange ridge tent, open at the front."""
    yield panel(c.ORANGE, 2.8, (1.25, 0), (1.3, 0), (0, 1.7), (0, 1.63)).mirror_x() + panel(
        c.ORANGE, 0.03, (-1.25, 0), (1.25, 0), (0, 1.63)
    ).at(y=1.38)
    yield panel(c.CREAM, 0.03, (0.7, 0), (1.25, 0), (0, 1.63)).at(y=-1.38).mirror_x()


@asset("building cabin house hut home dwelling lodge")
def log_cabin() -> Parts:
    """A log cabin with a stone chimney."""
    yield gabled(c.WOOD, c.FIR, 6, 4.6, 2.6, 1.8) + box(c.STONE, 0.8, 1, 5).at(3.35)
    yield disc(c.WOOD, 0.22, 6.6, sides=5).turn(90).at(0, 2.25, 0.18).stack(6, 0.42).mirror_y()
    yield disc(c.PINEWOOD, 0.2, 5.3, sides=5).at(2.92, z=0.4).stack(5, 0.42).mirror_x()
    yield door(c.BARK).at(-1.2, -2.45) + windows(1.1, 0.9, 4.9).at(1.2, z=1)


@asset("structure tower lookout", "container")
def watchtower() -> Parts:
    """A roofed lookout whose floor is 6.1 m up."""
    yield lattice(c.WOOD, 3.4, 2.4, 6, 3, 0.15) + tray(c.PINEWOOD, 3, 3, 1.1, 0.1).at(z=6)
    yield box(c.WOOD, 0.12, 0.12, 1.3).corners(1.42, 1.42).at(z=7.1) + box(c.FIR, 3.8, 3.8, 1.2, top=(0, 0)).at(z=8.4)
