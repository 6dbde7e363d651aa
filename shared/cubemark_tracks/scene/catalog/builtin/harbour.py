"""A harbour: its water, its boats and its shore."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.fittings import (
    door,
    gabled,
    hull,
    lattice,
    roof,
    tray,
    walls,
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
    loft,
    profile,
    rod,
    slab,
)
from cubemark_tracks.scene.catalog.meshes import Colour

asset = Recipes("harbour")


@asset("water ocean harbour_water", "ground_cover", "water", "joins")
def sea() -> Parts:
    """A square of open water."""
    ripple = slab(c.GLASS, 0.024, (-1.1, 0), (0, -0.12), (1.1, 0), (0, 0.12))
    yield box(c.WATER, 40, 40, 0.02) + ripple.row(4, x=9.5).row(4, y=9.5) + ripple.row(3, x=9.5).row(3, y=9.5)


@asset("ground sand shore", "ground_cover", "joins")
def beach() -> Parts:
    """A strip of sand that runs along x, with a pale tideline at the front."""
    yield box(c.SAND, 20, 10, 0.03) + slab(c.CREAM, 0.034, (-2, -4.99), (1.99, -4.99), (1, -3.9), (-0.8, -3.6)).row(
        5, x=3.99
    )
    starfish = slab(c.ORANGE, 0.036, (-0.07, 0), (0.07, 0), (0, 0.3)).ring(5)
    yield starfish.at(-6, -1) + starfish.at(1, 2.5) + starfish.at(6.5, -2)


@asset("structure jetty dock", "wades", "joins")
def pier() -> Parts:
    """A section of wooden pier that runs from front to back. Its deck is 1.2 m up."""
    yield box(c.PINEWOOD, 3, 0.96, 0.1).at(z=1.1).row(10, y=1) + box(c.BARK, 2.8, 10, 0.15).at(z=0.95)
    yield cylinder(c.BARK, 0.16, 1.19, sides=6).at(1.45).row(4, y=3.1).mirror_x()


@asset("structure wharf dock", "wades", "joins")
def quay() -> Parts:
    """A section of stone quay that runs along x, with fenders at the front. Its top is 1.2 m up."""
    yield box(c.STONE, 12, 6, 1.2) + box(c.PALE, 1.9, 0.7, 0.25).at(0, -2.7, 0.955).row(6, x=2)
    yield disc(c.BLACK, 0.35, 0.2).at(0, -3.1, 0.55).row(4, x=3)


@asset("structure crane dock_crane")
def harbour_crane() -> Parts:
    """A dockside crane with its jib raised to the front."""
    yield (
        lattice(c.BLUE, 4, 2.2, 6, 2, 0.22)
        + box(c.BLUE, 3, 4, 2.4).at(0, 0.4, 6)
        + box(c.GLASS, 3.06, 1.4, 1).at(0, -0.95, 7)
    )
    yield rod(c.YELLOW, (0, -1, 8), (0, -9, 14), 0.55, 0.25) + box(c.YELLOW, 0.4, 0.4, 3).at(0, 1.6, 8.4)
    yield (
        rod(c.BLACK, (0, 1.6, 11.3), (0, -9, 14), 0.06)
        + box(c.BLACK, 0.08, 0.08, 5).at(0, -9, 9)
        + ball(c.RED, 0.35).at(0, -9, 8.8)
    )


@asset("building tower beacon", "wades")
def lighthouse() -> Parts:
    """A lighthouse in red and white bands."""
    for band in range(5):
        yield cylinder((c.RED, c.WHITE)[band % 2], 2.6 - 0.2 * band, 3, top=2.4 - 0.2 * band, sides=10).at(z=3 * band)
    yield cylinder(c.BLACK, 2.3, 0.35, sides=10).at(z=15) + cylinder(c.GLOW, 1.2, 1.8).at(z=15.35)
    yield cone(c.RED, 1.7, 1.4).at(z=17.15) + door(c.NAVY).at(y=-2.45)


@asset("building shelter boat_shed", "container", "wades")
def boathouse() -> Parts:
    """A hollow boathouse with no floor. Its open doorway is 4 m wide and 3 m high."""
    yield walls(c.TEAL, 6, 9, 3.4, doorway=(4, 3)) + box(c.TEAL, 6, 9, 2, top=(0, 9)).at(z=3.4)
    yield roof(c.SLATE, 9, 6, 2).turn(90).at(z=3.4) + disc(c.WHITE, 0.5, 9.1).at(z=4.1)
    yield box(c.WHITE, 0.2, 0.2, 3).at(2.09, -4.5).mirror_x() + box(c.WHITE, 4.4, 0.2, 0.2).at(0, -4.5, 2.99)


@asset("building hut cabin")
def beach_hut() -> Parts:
    """A small striped hut."""
    yield gabled(c.BLUE, c.WHITE, 2.4, 2.2, 2.2, 0.8).turn(90) + door(c.YELLOW, 0.8, 1.9).at(y=-1.2)
    yield box(c.WHITE, 0.2, 2.44, 2.2).row(2, x=1.5) + box(c.WHITE, 2.24, 0.25, 2.1).row(4, y=0.55)


@asset("building hut shack", "wades")
def fishing_hut() -> Parts:
    """A tarred hut on stilts."""
    yield gabled(c.BARK, c.STEEL, 4, 3, 2.3, 1.1).at(0, 0.5, 1.2) + box(c.PINEWOOD, 4.6, 4.6, 0.15).at(z=1.05)
    yield (
        box(c.BARK, 0.22, 0.22, 1.05).corners(2, 2)
        + door(c.RED).at(-0.9, -1, 1.2)
        + windows(0.9, 0.8, 3).at(0.9, 0.5, 2.2)
    )


def _open_boat(colour: Colour, *gunwale: tuple[float, float]) -> Model:
    """A hull with no deck, 0.5 m deep, from the (x, y) points of one side of its rim."""
    rim = [*gunwale, *((-x, y) for x, y in reversed(gunwale) if x)]
    planks = [
        loft(
            colour,
            *(
                [(x * k, y * k, z) for (x, y), k in ((a, out), (b, out), (b, out - 0.1), (a, out - 0.1))]
                for out, z in ((0.78, 0), (1, 0.5))
            ),
        )
        for a, b in zip(rim, rim[1:] + rim[:1], strict=True)
    ]
    return join(planks) + slab(c.PINEWOOD, 0.1, *((x * 0.75, y * 0.75) for x, y in rim))


@asset("boat vessel rowboat dinghy", "floats", "container")
def rowing_boat() -> Parts:
    """An open boat with two seats and a pair of oars."""
    yield _open_boat(c.WOOD, (0, -2), (0.55, -1.2), (0.75, 0), (0.55, 1.7)) + box(c.CREAM, 1.15, 0.28, 0.05).at(
        0, 0.15, 0.33
    ).row(2, y=1.3)
    yield (
        rod(c.CREAM, (0.2, -0.2, 0.6), (1.1, 0.7, 0.45), 0.03)
        + rod(c.CREAM, (1, 0.6, 0.47), (1.3, 0.9, 0.42), 0.05, 0.09)
    ).mirror_x()


@asset("boat vessel kayak", "floats", "container")
def canoe() -> Parts:
    """A red canoe."""
    yield _open_boat(c.RED, (0, -2.3), (0.33, -1.3), (0.45, 0), (0.33, 1.3), (0, 2.3)).scale(1, 1, 0.75)
    yield box(c.PINEWOOD, 0.62, 0.2, 0.04).at(z=0.27).row(2, y=1.7)


@asset("boat vessel sailboat yacht", "floats")
def sailing_boat() -> Parts:
    """A yacht with two white sails."""
    yield hull(c.NAVY, c.PINEWOOD, 2.6, 8, 1) + box(c.WHITE, 1.4, 2.2, 0.45, top=(1.2, 1.8)).at(0, 0.6, 1)
    yield cylinder(c.WOOD, 0.08, 8.5, sides=6).at(0, -0.8, 1)
    yield profile(c.WHITE, 0.04, (-0.75, 2), (3.3, 2), (-0.75, 9.3)) + profile(
        c.WHITE, 0.04, (-3.7, 1.1), (-1, 1.6), (-0.85, 8.3)
    )


@asset("boat vessel trawler", "floats")
def fishing_boat() -> Parts:
    """A trawler with a wheelhouse and a boom. Its deck is 1.5 m up."""
    yield hull(c.BLUE, c.PINEWOOD, 3.6, 11, 1.5) + box(c.WHITE, 2, 2.4, 2.1).at(0, -1.2, 1.5)
    yield (box(c.GLASS, 2.06, 1.8, 0.6) + box(c.GLASS, 1.6, 2.46, 0.6) + box(c.RED, 2.3, 2.7, 0.14).at(z=0.9)).at(
        0, -1.2, 2.7
    )
    yield cylinder(c.ORANGE, 0.1, 5).at(0, 0.6, 1.5) + rod(c.ORANGE, (0, 0.6, 2.8), (0, 4.5, 5), 0.09)
    yield rod(c.BLACK, (0, 0.6, 6.4), (0, 4.5, 5), 0.03) + cone(c.TEAL, 0.7, 3.4).at(0, 4.4, 1.5)


@asset("boat vessel tug", "floats")
def tugboat() -> Parts:
    """A red tug with a tall funnel."""
    yield (
        hull(c.RED, c.STEEL, 5, 13, 1.8)
        + box(c.WHITE, 3, 5, 1.8).at(0, -0.5, 1.8)
        + box(c.WHITE, 2.4, 2.2, 1.9).at(0, -1.7, 3.6)
    )
    yield (box(c.GLASS, 2.46, 1.7, 0.7) + box(c.GLASS, 2, 2.26, 0.7)).at(0, -1.7, 4.5)
    yield (cylinder(c.YELLOW, 0.65, 2.4) + cylinder(c.BLACK, 0.67, 0.5).at(z=2.4)).at(0, 0.9, 3.6)
    yield disc(c.BLACK, 0.45, 0.35).turn(90).at(2.3, 1.3, 1.25).row(3, x=-0.12, y=1.8).mirror_x()


@asset("boat vessel ship freighter container_ship", "floats")
def cargo_ship() -> Parts:
    """A coaster loaded with containers."""
    yield hull(c.NAVY, c.BRICK, 10, 48, 4.5) + box(c.WHITE, 7.5, 6, 7).at(0, 19, 4.5)
    yield box(c.GLASS, 7.6, 6.1, 0.9).at(0, 19, 7.6).stack(2, 2.4) + cylinder(c.RED, 1.1, 3).at(0, 20, 11.5)
    paints = c.ORANGE, c.TEAL, c.RED, c.YELLOW, c.BLUE
    for place in range(12):
        bay, lane = divmod(place, 3)
        yield box(paints[place % 5], 2.35, 6, 2.6 * (1 + (place % 5 < 2))).at(2.45 * (lane - 1), 6.4 * bay - 8, 4.5)


@asset("prop marker", "floats")
def buoy() -> Parts:
    """A red channel buoy with a light."""
    yield lathe(c.RED, (0.5, 0), (0.7, 0.2), (0.65, 0.45)) + lattice(c.RED, 0.7, 0.25, 1.2, 2, 0.04).at(z=0.45)
    yield cylinder(c.WHITE, 0.32, 0.25, top=0.28).at(z=1.35) + ball(c.GLOW, 0.16).at(z=1.78)


@asset("prop mooring_post")
def bollard() -> Parts:
    """An iron mooring post with a turn of rope."""
    yield (
        cylinder(c.BLACK, 0.2, 0.5, top=0.14)
        + dome(c.BLACK, 0.26, 0.15).at(z=0.5)
        + cylinder(c.SAND, 0.22, 0.05).at(z=0.15).stack(2, 0.07)
    )


@asset("prop")
def anchor() -> Parts:
    """A ship's anchor, set upright."""
    yield box(c.SLATE, 0.12, 0.12, 1.5) + box(c.SLATE, 0.75, 0.1, 0.1).at(z=1.2) + disc(c.SLATE, 0.15, 0.08).at(z=1.58)
    yield (
        rod(c.SLATE, (0, 0, 0.07), (0.45, 0, 0.22), 0.09) + rod(c.SLATE, (0.42, 0, 0.2), (0.68, 0, 0.7), 0.14, 0)
    ).mirror_x()
    yield box(c.STONE, 0.6, 0.5, 0.08)


@asset("prop life_ring", "wall_mounted", "floats")
def lifebuoy() -> Parts:
    """A red and white life ring."""
    outline = (-0.095, 0.23), (0.095, 0.23), (0.157, 0.38), (-0.157, 0.38)
    yield (slab(c.RED, 0.1, *outline).ring(4) + slab(c.WHITE, 0.1, *outline).ring(4).turn(45)).pitch(90)


@asset("prop creel trap")
def lobster_pot() -> Parts:
    """A hooped pot covered in netting."""
    arch = (-0.25, 0), (0.25, 0), (0.25, 0.22), (0.12, 0.4), (-0.12, 0.4), (-0.25, 0.22)
    yield profile(c.TEAL, 0.75, *arch) + profile(c.PINEWOOD, 0.04, *arch).scale(1, 1.08, 1.05).row(4, x=0.23)
    yield box(c.WOOD, 0.82, 0.56, 0.04) + disc(c.BLACK, 0.11, 0.77).turn(90).at(z=0.2)


@asset("prop crate box fish")
def fish_crate() -> Parts:
    """A crate of fish on ice."""
    yield tray(c.BLUE, 0.8, 0.55, 0.25, 0.03) + box(c.WHITE, 0.74, 0.49, 0.16).at(z=0.03)
    fish = ball(c.STEEL, 0.22, 0.055, 0.035).at(-0.06, z=0.01) + slab(
        c.STEEL, 0.02, (0.12, 0), (0.28, -0.06), (0.28, 0.06)
    )
    yield fish.at(z=0.2).row(3, y=0.15)


@asset("prop net fishing_net")
def net_rack() -> Parts:
    """A fishing net hung out to dry."""
    yield box(c.TEAL, 0.03, 0.03, 1.4).at(z=0.5).row(11, x=0.25) + box(c.TEAL, 2.53, 0.03, 0.03).at(z=0.5).stack(
        6, 0.24
    )
    yield (
        box(c.WOOD, 0.1, 0.1, 2.1).row(2, x=2.9)
        + box(c.WOOD, 3.1, 0.08, 0.08).at(z=1.9)
        + ball(c.ORANGE, 0.08).at(z=0.48).row(4, x=0.75)
    )


@asset("prop seat chair lounger")
def deckchair() -> Parts:
    """A striped deckchair."""
    canvas = profile(c.RED, 0.11, (-0.1, 0.2), (-0.07, 0.18), (0.5, 0.85), (0.47, 0.87))
    yield canvas.row(3, x=0.22) + box(c.RED, 0.55, 0.42, 0.03).pitch(-17).at(0, -0.28, 0.25)
    yield profile(c.WHITE, 0.11, (-0.1, 0.2), (-0.07, 0.18), (0.5, 0.85), (0.47, 0.87)).row(2, x=0.22)
    frame = rod(c.PINEWOOD, (0, -0.3, 0), (0, 0.5, 0.88), 0.028) + rod(c.PINEWOOD, (0, 0.55, 0), (0, -0.5, 0.33), 0.028)
    yield (frame + rod(c.PINEWOOD, (0, 0.5, 0.02), (0, 0.3, 0.66), 0.028)).at(0.3).mirror_x()
