"""Rooms and what furnishes them."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.fittings import (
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
    lathe,
    panel,
    profile,
    rod,
    slab,
)
from cubemark_tracks.scene.catalog.meshes import Colour

asset = Recipes("interior")


@asset("ground floor floorboards", "ground_cover", "joins")
def wooden_floor() -> Parts:
    """A square of floorboards, as wide as a wall."""
    yield box(c.PINEWOOD, 4, 0.32, 0.02).row(12, y=1 / 3) + box(c.WOOD, 4, 4, 0.016)


@asset("ground floor tile", "ground_cover", "joins")
def tiled_floor() -> Parts:
    """A square of chequered tiles, as wide as a wall."""
    yield box(c.WHITE, 4, 4, 0.017) + box(c.SLATE, 0.5, 0.5, 0.02).row(2, x=0.5, y=0.5).row(4, x=1).row(4, y=1)


@asset("ground carpet mat", "ground_cover")
def rug() -> Parts:
    """A red rug with a diamond."""
    yield box(c.RED, 2.6, 1.8, 0.026) + box(c.CREAM, 0.1, 1.8, 0.029).row(2, x=2.2)
    yield slab(c.CREAM, 0.029, (-0.7, 0), (0, -0.5), (0.7, 0), (0, 0.5))


def _walling(width: float, height: float) -> Model:
    return box(c.CREAM, width, 0.15, height) + box(c.WHITE, width - 0.01, 0.16, 0.12)


@asset("barrier interior_wall", "joins")
def wall() -> Parts:
    """A section of plastered wall that runs along x."""
    yield _walling(4, 2.7)


@asset("barrier wall window", "joins")
def window_wall() -> Parts:
    """A section of wall with a window."""
    yield _walling(4, 2.7) + windows(0.75, 1.2, 0.1).at(z=1).row(2, x=0.85).scale(1, 0.9, 1)


@asset("barrier wall door doorway", "joins")
def door_wall() -> Parts:
    """A section of wall with an open doorway, 1 m wide."""
    yield _walling(1.45, 2.7).row(2, x=2.55) + box(c.CREAM, 1.1, 0.15, 0.55).at(z=2.15)
    yield box(c.WOOD, 0.1, 0.18, 2.1).row(2, x=1.1) + box(c.WOOD, 1.2, 0.18, 0.1).at(z=2.1)


def _table(colour: Colour, width: float, depth: float, height: float) -> Model:
    legs = box(colour, 0.06, 0.06, height - 0.04).corners(width / 2 - 0.07, depth / 2 - 0.07)
    return box(colour, width, depth, 0.04).at(z=height - 0.04) + legs


@asset("furniture table")
def dining_table() -> Parts:
    """A table for six. Chairs slide under it."""
    yield _table(c.WOOD, 1.8, 0.9, 0.75)


@asset("furniture table cafe_table")
def round_table() -> Parts:
    """A round table on one leg. Chairs slide under it."""
    yield cylinder(c.WHITE, 0.55, 0.04, sides=12).at(z=0.71) + cylinder(c.BLACK, 0.04, 0.71) + cone(c.BLACK, 0.24, 0.08)


@asset("furniture table")
def coffee_table() -> Parts:
    """A low table."""
    yield _table(c.PINEWOOD, 1.1, 0.6, 0.42) + box(c.PINEWOOD, 0.96, 0.46, 0.02).at(z=0.12)


def _drawers(colour: Colour, width: float, depth: float, height: float, count: int) -> Model:
    step = (height - 0.06) / count
    front = box(c.CREAM, width - 0.08, 0.02, step - 0.03) + box(c.BLACK, 0.1, 0.05, 0.025).at(z=step / 2 - 0.02)
    return box(colour, width, depth, height) + front.at(0, -depth / 2, 0.04).stack(count, step)


@asset("furniture table")
def desk() -> Parts:
    """A desk with drawers at the right. A chair slides under it."""
    yield box(c.PINEWOOD, 1.5, 0.7, 0.04).at(z=0.71) + box(c.PINEWOOD, 0.04, 0.65, 0.71).at(-0.71)
    yield _drawers(c.PINEWOOD, 0.36, 0.64, 0.71, 3).at(0.56)


@asset("furniture table nightstand")
def bedside_table() -> Parts:
    """A small cabinet with two drawers."""
    yield _drawers(c.WOOD, 0.45, 0.4, 0.55, 2)


@asset("furniture seat dining_chair")
def chair() -> Parts:
    """A wooden chair."""
    yield _table(c.WOOD, 0.44, 0.44, 0.45) + box(c.WOOD, 0.04, 0.04, 0.45).at(0.2, 0.2, 0.45).mirror_x()
    yield box(c.WOOD, 0.36, 0.025, 0.09).at(0, 0.2, 0.62).stack(2, 0.18)


@asset("furniture seat chair")
def office_chair() -> Parts:
    """A swivel chair."""
    yield box(c.BLUE, 0.48, 0.48, 0.08).at(z=0.42) + box(c.BLUE, 0.45, 0.07, 0.42).at(0, 0.24, 0.6)
    yield (
        cylinder(c.BLACK, 0.035, 0.42)
        + box(c.BLACK, 0.05, 0.3, 0.05).at(y=0.15).ring(5)
        + box(c.BLACK, 0.07, 0.04, 0.35).at(0, 0.27, 0.42)
    )


def _upholstered(colour: Colour, seats: int) -> Model:
    width = 0.6 * seats
    frame = box(colour, width, 0.8, 0.24).at(z=0.08) + box(colour, 0.17, 0.85, 0.54).at(z=0.08).row(2, x=width + 0.17)
    cushions = box(colour, 0.58, 0.62, 0.14, top=(0.54, 0.58)).at(y=-0.1) + box(
        colour, 0.59, 0.24, 0.55, top=(0.54, 0.16)
    ).at(y=0.3)
    return frame + cushions.at(z=0.32).row(seats, x=0.6) + box(c.BARK, 0.07, 0.07, 0.08).corners(width / 2 + 0.08, 0.35)


@asset("furniture seat chair")
def armchair() -> Parts:
    """A red armchair."""
    yield _upholstered(c.RED, 1)


@asset("furniture seat couch settee")
def sofa() -> Parts:
    """A green sofa for three."""
    yield _upholstered(c.GREEN, 3)


@asset("furniture seat")
def stool() -> Parts:
    """A three-legged stool."""
    yield cylinder(c.PINEWOOD, 0.19, 0.05).at(z=0.45) + rod(c.WOOD, (0, 0.19, 0), (0, 0.1, 0.46), 0.028).ring(3)


def _bed(blanket: Colour, width: float, pillows: int) -> Model:
    bedding = box(blanket, width + 0.04, 1.4, 0.25).at(0, -0.28, 0.28) + box(c.WHITE, width, 1.95, 0.2).at(z=0.3)
    frame = (
        box(c.WOOD, width + 0.06, 0.06, 1).at(y=1)
        + box(c.WOOD, width + 0.06, 0.06, 0.5).at(y=-1)
        + box(c.WOOD, width, 2, 0.12).at(z=0.18)
    )
    return bedding + frame + ball(c.WHITE, 0.33, 0.21, 0.08, sides=8).at(0, 0.72, 0.56).row(pillows, x=0.72)


@asset("furniture double_bed")
def bed() -> Parts:
    """A double bed with its foot to the front."""
    yield _bed(c.BLUE, 1.55, 2)


@asset("furniture bed")
def single_bed() -> Parts:
    """A single bed with its foot to the front."""
    yield _bed(c.ORANGE, 0.9, 1)


@asset("furniture cupboard closet cabinet")
def wardrobe() -> Parts:
    """A wardrobe with two doors."""
    yield box(c.WOOD, 1.2, 0.58, 1.95) + box(c.BARK, 1.28, 0.64, 0.06).at(z=1.95)
    yield (
        (box(c.PINEWOOD, 0.52, 0.03, 1.72).at(0.28, z=0.14) + box(c.BLACK, 0.03, 0.08, 0.18).at(0.08, z=0.95))
        .at(y=-0.29)
        .mirror_x()
    )


@asset("furniture dresser drawers cabinet")
def chest_of_drawers() -> Parts:
    """A chest of four drawers."""
    yield _drawers(c.WOOD, 1, 0.48, 0.9, 4)


def _shelving(colour: Colour) -> Model:
    boards = box(colour, 0.94, 0.35, 0.03).at(z=0.02).stack(5, 0.45)
    return boards + box(colour, 0.03, 0.35, 1.85).row(2, x=0.97) + box(colour, 1, 0.015, 1.85).at(y=0.18)


@asset("furniture bookshelf shelf")
def bookcase() -> Parts:
    """A bookcase full of books."""
    yield _shelving(c.WOOD)
    covers = c.RED, c.NAVY, c.STRAW, c.FIR, c.CREAM
    for place in range(28):
        shelf, slot = divmod(place, 7)
        yield box(covers[place * 3 % 5], 0.115, 0.24, 0.26 + place % 3 * 0.04).at(
            0.125 * (slot - 3), z=0.05 + 0.45 * shelf
        )


@asset("furniture shelf shelving", "container")
def shelves() -> Parts:
    """Empty shelves, 0.05, 0.5, 0.95, 1.4 and 1.85 m up."""
    yield _shelving(c.PINEWOOD)


@asset("furniture shelf", "wall_mounted")
def wall_shelf() -> Parts:
    """A shelf on brackets."""
    yield box(c.PINEWOOD, 1, 0.26, 0.03).at(z=0.17) + profile(
        c.BLACK, 0.03, (0.13, 0), (0.13, 0.17), (-0.08, 0.17)
    ).row(2, x=0.7)


def _unit() -> Model:
    front = box(c.TEAL, 0.55, 0.03, 0.7).at(0.29, z=0.12) + box(c.PALE, 0.03, 0.07, 0.14).at(0.08, z=0.62)
    return box(c.TEAL, 1.2, 0.56, 0.7) + front.at(y=-0.28).mirror_x()


@asset("furniture counter worktop cabinet", "joins")
def kitchen_counter() -> Parts:
    """A kitchen cupboard with a worktop."""
    yield _unit() + box(c.TEAL, 1.2, 0.56, 0.16).at(z=0.7) + box(c.WHITE, 1.2, 0.62, 0.04).at(z=0.86)


@asset("furniture instrument")
def piano() -> Parts:
    """An upright piano."""
    yield (
        box(c.BLACK, 1.5, 0.35, 1.25)
        + box(c.BLACK, 1.5, 0.3, 0.1).at(0, -0.32, 0.62)
        + box(c.BLACK, 0.07, 0.07, 0.62).at(0.7, -0.42).mirror_x()
    )
    yield box(c.WHITE, 1.36, 0.24, 0.03).at(0, -0.34, 0.72) + box(c.BLACK, 0.035, 0.13, 0.02).at(0, -0.28, 0.75).row(
        14, x=0.092
    )
    yield box(c.CREAM, 0.4, 0.02, 0.27).at(0, -0.185, 0.87)


@asset("appliance cooker oven")
def stove() -> Parts:
    """A cooker with four rings."""
    yield box(c.WHITE, 0.6, 0.6, 0.89) + cylinder(c.BLACK, 0.1, 0.01).corners(0.14, 0.14).at(z=0.89)
    yield box(c.BLACK, 0.46, 0.02, 0.38).at(0, -0.3, 0.22) + box(c.STEEL, 0.46, 0.06, 0.03).at(0, -0.31, 0.65)
    yield box(c.BLACK, 0.05, 0.04, 0.05).at(0, -0.3, 0.77).row(4, x=0.13)


@asset("appliance refrigerator")
def fridge() -> Parts:
    """A fridge with a freezer."""
    yield box(c.WHITE, 0.7, 0.65, 1.8) + box(c.SLATE, 0.71, 0.02, 0.025).at(0, -0.32, 1.2)
    yield box(c.STEEL, 0.035, 0.07, 0.3).at(-0.27, -0.34, 0.82).stack(2, 0.48)


@asset("appliance basin", "joins")
def sink() -> Parts:
    """A sink with a tap, on a kitchen cupboard."""
    yield _unit() + tray(c.WHITE, 1.2, 0.6, 0.2, 0.09).at(z=0.7) + box(c.GLASS, 1.02, 0.42, 0.04).at(z=0.79)
    yield box(c.STEEL, 0.04, 0.04, 0.26).at(0, 0.25, 0.9) + box(c.STEEL, 0.04, 0.22, 0.04).at(0, 0.16, 1.14)


@asset("appliance bath tub", "container")
def bathtub() -> Parts:
    """A filled bath on feet."""
    yield (
        tray(c.WHITE, 1.7, 0.75, 0.48, 0.07).at(z=0.1)
        + box(c.GLASS, 1.56, 0.61, 0.26).at(z=0.17)
        + box(c.STRAW, 0.08, 0.08, 0.1).corners(0.7, 0.28)
    )
    yield box(c.STEEL, 0.04, 0.04, 0.2).at(0.81, z=0.58) + box(c.STEEL, 0.2, 0.04, 0.04).at(0.73, z=0.76)


@asset("appliance lavatory")
def toilet() -> Parts:
    """A toilet with a cistern."""
    bowl = cylinder(c.WHITE, 0.12, 0.42, top=0.21, sides=10) + cylinder(c.GLASS, 0.13, 0.005, sides=10).at(z=0.42)
    yield (
        bowl.scale(1, 1.25, 1)
        + box(c.WHITE, 0.42, 0.18, 0.42).at(0, 0.31, 0.38)
        + box(c.WHITE, 0.2, 0.3, 0.38).at(y=0.22)
    )
    yield box(c.STEEL, 0.08, 0.03, 0.03).at(0.13, 0.21, 0.7)


@asset("appliance hearth fire")
def fireplace() -> Parts:
    """A brick fireplace with a fire, and a mantelpiece 1.2 m up."""
    yield (
        box(c.BRICK, 0.3, 0.45, 0.85).row(2, x=1.1)
        + box(c.BRICK, 1.4, 0.45, 0.29).at(z=0.85)
        + box(c.BARK, 1.55, 0.55, 0.06).at(z=1.14)
    )
    yield box(c.BLACK, 0.8, 0.1, 0.85).at(y=0.17) + box(c.BARK, 0.6, 0.2, 0.1).at(y=-0.08)
    yield cone(c.ORANGE, 0.13, 0.4, sides=5).at(0, -0.08, 0.1).row(2, x=0.3) + cone(c.YELLOW, 0.14, 0.55, sides=5).at(
        0, -0.1, 0.1
    )


@asset("appliance tv screen", "wall_mounted")
def television() -> Parts:
    """A flat television on a foot."""
    yield box(c.BLACK, 1.15, 0.05, 0.68).at(z=0.07) + box(c.BLACK, 0.45, 0.2, 0.08, top=(0.1, 0.04))
    yield box(c.WATER, 1.07, 0.01, 0.6).at(0, -0.026, 0.11)


@asset("appliance laptop")
def computer() -> Parts:
    """An open laptop."""
    yield box(c.PALE, 0.36, 0.25, 0.015) + box(c.BLACK, 0.31, 0.12, 0.004).at(0, 0.03, 0.015)
    yield (
        (box(c.PALE, 0.36, 0.012, 0.24) + box(c.BLUE, 0.32, 0.004, 0.2).at(0, -0.007, 0.02))
        .pitch(-12)
        .at(0, 0.12, 0.01)
    )


@asset("prop lamp light standard_lamp")
def floor_lamp() -> Parts:
    """A tall lamp with a shade."""
    yield (
        cylinder(c.GLOW, 0.25, 0.32, top=0.15).at(z=1.35)
        + cylinder(c.BLACK, 0.02, 1.35, sides=5)
        + cylinder(c.BLACK, 0.17, 0.03)
    )


@asset("prop lamp light desk_lamp")
def table_lamp() -> Parts:
    """A small lamp with a shade."""
    yield cylinder(c.GLOW, 0.16, 0.2, top=0.09).at(z=0.25) + lathe(c.TEAL, (0.06, 0), (0.09, 0.09), (0.02, 0.25))


@asset("prop lamp light pendant", "ceiling_mounted")
def ceiling_lamp() -> Parts:
    """A shade on a cord."""
    yield (
        dome(c.TEAL, 0.25, 0.2).at(z=0.08) + ball(c.GLOW, 0.09).at(z=0.08) + box(c.BLACK, 0.015, 0.015, 0.45).at(z=0.27)
    )
    yield cylinder(c.BLACK, 0.06, 0.03).at(z=0.7)


def _framed(frame: Colour, face: Colour, width: float, height: float) -> Model:
    return box(frame, width, 0.04, height) + box(face, width - 0.1, 0.01, height - 0.1).at(0, -0.02, 0.05)


@asset("prop picture artwork", "wall_mounted")
def painting() -> Parts:
    """A framed landscape."""
    yield _framed(c.STRAW, c.GLASS, 1, 0.7) + disc(c.ORANGE, 0.07, 0.01).at(0.28, -0.025, 0.5)
    yield panel(c.FIR, 0.01, (-0.45, 0.05), (0.25, 0.05), (-0.15, 0.5)).at(y=-0.025) + panel(
        c.LIME, 0.01, (-0.1, 0.05), (0.45, 0.05), (0.22, 0.3)
    ).at(y=-0.028)


@asset("prop", "wall_mounted")
def mirror() -> Parts:
    """A tall mirror."""
    yield _framed(c.WOOD, c.GLASS, 0.6, 1) + panel(
        c.WHITE, 0.01, (-0.15, 0.35), (0.15, 0.7), (0.15, 0.8), (-0.15, 0.45)
    ).at(y=-0.023)


@asset("prop clock", "wall_mounted")
def wall_clock() -> Parts:
    """A round clock."""
    yield disc(c.RED, 0.2, 0.04, sides=12) + disc(c.WHITE, 0.17, 0.01, sides=12).at(y=-0.02)
    yield (box(c.BLACK, 0.015, 0.01, 0.14) + box(c.BLACK, 0.02, 0.01, 0.1).roll(115)).at(y=-0.027)


@asset("prop chalkboard board", "wall_mounted")
def blackboard() -> Parts:
    """A blackboard with lines of chalk."""
    yield _framed(c.PINEWOOD, c.FIR, 2.2, 1.2)
    for line, length in enumerate((0.7, 1.5, 1.1)):
        yield box(c.WHITE, length, 0.01, 0.03).at(length / 2 - 0.9, -0.023, 0.45 + 0.22 * line)


@asset("prop plant houseplant pot", "soft")
def potted_plant() -> Parts:
    """A leafy plant in a clay pot."""
    yield cylinder(c.BRICK, 0.14, 0.32, top=0.2)
    leaf = lathe(c.GREEN, (0.01, 0), (0.09, 0.42), (0, 0.7), sides=4).scale(1, 0.35, 1)
    yield (leaf.pitch(32).ring(6) + leaf.scale(1.15).pitch(10).ring(3)).at(z=0.28)


@asset("prop flower ornament")
def vase() -> Parts:
    """A blue vase of flowers."""
    yield lathe(c.BLUE, (0.045, 0), (0.08, 0.08), (0.035, 0.22))
    yield (rod(c.GREEN, (0, 0, 0.2), (0, 0.06, 0.35), 0.007) + ball(c.PINK, 0.035).at(0, 0.06, 0.36)).ring(3)


@asset("prop book")
def books() -> Parts:
    """A pile of three books."""
    for level, cover in enumerate((c.RED, c.NAVY, c.FIR)):
        yield (
            (box(cover, 0.24, 0.17, 0.04) + box(c.WHITE, 0.244, 0.16, 0.026).at(0, -0.007, 0.007))
            .turn(14 * level)
            .at(z=0.04 * level)
        )


@asset("prop dish tableware")
def plate() -> Parts:
    """A plate with a blue rim, and a knife and fork on it."""
    yield cylinder(c.BLUE, 0.09, 0.02, top=0.14, sides=12) + cylinder(c.WHITE, 0.12, 0.002, sides=12).at(z=0.02)
    fork = box(c.STEEL, 0.012, 0.13, 0.004) + box(c.STEEL, 0.006, 0.05, 0.004).at(y=0.08).row(3, x=0.011)
    yield (fork.at(-0.03, -0.02) + box(c.STEEL, 0.018, 0.19, 0.004).at(0.03)).at(z=0.022)


@asset("prop cup tableware")
def mug() -> Parts:
    """A mug of coffee."""
    yield cylinder(c.RED, 0.045, 0.1) + cylinder(c.BARK, 0.037, 0.001).at(z=0.1)
    yield box(c.RED, 0.035, 0.012, 0.012).at(0.055, z=0.02).stack(2, 0.05) + box(c.RED, 0.012, 0.012, 0.06).at(
        0.072, z=0.02
    )
