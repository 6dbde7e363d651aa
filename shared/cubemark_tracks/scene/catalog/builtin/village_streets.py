"""The village's roads, and what stands and moves on them."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.fittings import (
    wheels,
)
from cubemark_tracks.scene.catalog.builtin.recipes import Parts, Recipes
from cubemark_tracks.scene.catalog.kit import (
    ball,
    box,
    cone,
    cylinder,
    lathe,
    panel,
    profile,
    rod,
)

asset = Recipes("village")


@asset("barrier wall", "joins")
def stone_wall() -> Parts:
    """A section of dry-stone wall that runs along x."""
    yield box(c.STONE, 4, 0.5, 0.95) + box(c.PALE, 0.6, 0.56, 0.16).at(z=0.95).row(6, x=0.67)
    yield box(c.PALE, 0.5, 0.54, 0.22).at(z=0.15).row(4, x=1) + box(c.STEEL, 0.5, 0.54, 0.22).at(z=0.55).row(3, x=1.1)


@asset("barrier fence", "joins")
def picket_fence() -> Parts:
    """A section of white garden fence that runs along x."""
    yield panel(c.WHITE, 0.03, (-0.06, 0), (0.06, 0), (0.06, 0.9), (0, 1), (-0.06, 0.9)).row(8, x=0.25)
    yield box(c.WHITE, 2, 0.04, 0.08).at(0, 0.03, 0.25).stack(2, 0.42)


@asset("barrier hedgerow vegetation", "joins", "soft")
def hedge() -> Parts:
    """A section of clipped hedge that runs along x."""
    yield box(c.GREEN, 3, 0.8, 1.15, top=(3, 0.65)) + ball(c.GREEN, 0.46, 0.45, 0.4).at(z=1).row(4, x=0.69)


@asset("ground street lane", "ground_cover", "joins")
def road() -> Parts:
    """A section of two-lane road that runs along x."""
    yield box(c.ASPHALT, 12, 6, 0.05)
    yield box(c.WHITE, 1.5, 0.18, 0.055).row(4, x=3) + box(c.WHITE, 12, 0.12, 0.055).at(y=2.75).mirror_y()


@asset("ground road street junction intersection", "ground_cover", "joins")
def crossroads() -> Parts:
    """Where four roads meet, with a crossing on each side."""
    yield box(c.ASPHALT, 6, 6, 0.06) + box(c.WHITE, 0.35, 0.9, 0.065).at(y=2.5).row(5, x=0.75).ring(4)


@asset("ground path footpath pavement", "ground_cover", "joins")
def cobbled_path() -> Parts:
    """A section of paved path that runs along x."""
    yield box(c.STONE, 6, 2, 0.035)
    yield box(c.PALE, 0.7, 0.5, 0.045).row(7, x=0.85).row(2, y=1.3) + box(c.PALE, 0.7, 0.5, 0.045).row(6, x=0.85)


@asset("ground square courtyard paving", "ground_cover", "joins")
def plaza() -> Parts:
    """A square of flagstones."""
    yield box(c.PALE, 3.8, 3.8, 0.04).row(4, x=4).row(4, y=4) + box(c.STONE, 16, 16, 0.03)


@asset("prop lamp light lamp_post streetlight lantern")
def street_lamp() -> Parts:
    """A lantern on an iron post."""
    yield cylinder(c.BLACK, 0.18, 0.7, top=0.08) + cylinder(c.BLACK, 0.06, 3.2, sides=6)
    yield box(c.GLOW, 0.24, 0.24, 0.5, top=(0.42, 0.42)).at(z=3.2) + box(c.BLACK, 0.54, 0.54, 0.25, top=(0, 0)).at(
        z=3.7
    )


@asset("prop seat park_bench")
def bench() -> Parts:
    """A slatted park bench."""
    yield box(c.WOOD, 1.8, 0.14, 0.04).at(z=0.42).row(3, y=0.16) + box(c.WOOD, 1.8, 0.04, 0.13).at(0, 0.23, 0.56).stack(
        2, 0.18
    )
    frame = box(c.BLACK, 0.06, 0.06, 0.42).at(y=-0.2) + box(c.BLACK, 0.06, 0.06, 0.86).at(y=0.27)
    yield (frame + box(c.BLACK, 0.06, 0.5, 0.05).at(z=0.37)).at(0.75).mirror_x()


@asset("prop sign")
def signpost() -> Parts:
    """A post with two pointing boards."""
    board = panel(c.CREAM, 0.04, (0, 0), (0.7, 0), (0.88, 0.12), (0.7, 0.24), (0, 0.24))
    yield board.at(z=2) + board.turn(170).at(z=1.65) + box(c.WOOD, 0.11, 0.11, 2.4)


@asset("prop flag banner")
def flagpole() -> Parts:
    """A red flag on a white pole."""
    yield box(c.RED, 1.8, 0.03, 1.1).at(0.95, z=4.8) + cylinder(c.WHITE, 0.07, 6) + cylinder(c.STONE, 0.35, 0.25)
    yield ball(c.YELLOW, 0.12).at(z=6.05)


@asset("prop cask keg cargo")
def barrel() -> Parts:
    """A wooden barrel with iron hoops."""
    yield lathe(c.WOOD, (0.27, 0), (0.35, 0.3), (0.35, 0.6), (0.27, 0.9), sides=10)
    yield cylinder(c.SLATE, 0.355, 0.05, sides=10).at(z=0.22).stack(2, 0.41)


@asset("prop box cargo")
def crate() -> Parts:
    """A wooden crate. Crates stack."""
    yield box(c.PINEWOOD, 0.76, 0.76, 0.8) + box(c.WOOD, 0.1, 0.1, 0.79).corners(0.35, 0.35)
    yield box(c.WOOD, 0.79, 0.79, 0.09).stack(2, 0.7) + rod(c.WOOD, (-0.3, 0.36, 0.1), (0.3, 0.36, 0.7), 0.05).ring(4)


@asset("prop flower_box flower_bed flower")
def planter() -> Parts:
    """A trough of flowers."""
    yield box(c.BRICK, 1.3, 0.4, 0.4, top=(1.4, 0.5)) + box(c.GREEN, 1.3, 0.42, 0.18, top=(1.2, 0.3)).at(z=0.4)
    yield ball(c.PINK, 0.1).at(0, 0.05, 0.63).row(3, x=0.5) + ball(c.YELLOW, 0.1).at(0, -0.08, 0.61).row(2, x=0.5)


@asset("prop grave tombstone headstone")
def gravestone() -> Parts:
    """A headstone with a cross."""
    yield panel(c.STONE, 0.14, (-0.3, 0), (0.3, 0), (0.3, 0.75), (0.15, 0.92), (-0.15, 0.92), (-0.3, 0.75))
    yield (
        box(c.STONE, 0.75, 0.35, 0.1)
        + box(c.SLATE, 0.06, 0.16, 0.42).at(z=0.35)
        + box(c.SLATE, 0.28, 0.16, 0.06).at(z=0.6)
    )


@asset("prop table")
def picnic_table() -> Parts:
    """A table with a bench fixed to each side."""
    yield box(c.PINEWOOD, 1.8, 0.75, 0.05).at(z=0.7) + box(c.PINEWOOD, 1.8, 0.26, 0.05).at(0, 0.65, 0.4).mirror_y()
    leg = profile(c.WOOD, 0.06, (0.5, 0), (0.62, 0), (0.3, 0.7), (0.18, 0.7))
    yield (leg.mirror_y() + box(c.WOOD, 0.05, 1.5, 0.08).at(z=0.32)).at(0.65).mirror_x()


@asset("prop umbrella sunshade")
def parasol() -> Parts:
    """A sunshade on a stand."""
    yield cone(c.ORANGE, 1.3, 0.5).at(z=2.05) + cylinder(c.WHITE, 1.3, 0.1).at(z=1.95)
    yield cylinder(c.WHITE, 0.03, 2, sides=4) + cylinder(c.SLATE, 0.22, 0.08)


@asset("prop playground")
def swing() -> Parts:
    """A frame with two swings."""
    yield rod(c.RED, (1.6, 0.9, 0), (1.5, 0, 2.3), 0.07).mirror_x().mirror_y() + box(c.RED, 3.2, 0.12, 0.12).at(z=2.25)
    yield (box(c.YELLOW, 0.55, 0.22, 0.05) + box(c.SLATE, 0.03, 0.03, 1.8).row(2, x=0.48)).at(z=0.48).row(2, x=1.3)


@asset("vehicle automobile")
def car() -> Parts:
    """A red family car."""
    yield profile(c.RED, 1.7, (-2.1, 0.25), (2.1, 0.25), (2.1, 0.9), (-1, 0.9), (-2.1, 0.75))
    yield box(c.GLASS, 1.6, 2.6, 0.5, top=(1.35, 1.5)).at(0, 0.35, 0.9) + box(c.RED, 1.4, 1.56, 0.06).at(0, 0.35, 1.4)
    yield box(c.RED, 1.63, 0.14, 0.5, top=(1.38, 0.14)).at(0, 0.35, 0.9)
    yield wheels(0.35, 1.55, 0.22).row(2, y=2.6) + box(c.GLOW, 0.35, 0.06, 0.15).at(0.58, -2.1, 0.55).mirror_x()


@asset("vehicle coach")
def bus() -> Parts:
    """A yellow bus."""
    yield box(c.YELLOW, 2.5, 10, 2.5).at(z=0.4) + box(c.WHITE, 2.5, 10, 0.15, top=(2.1, 9.6)).at(z=2.9)
    yield box(c.GLASS, 2.56, 1.25, 0.95).at(z=1.6).row(6, y=1.55) + box(c.GLASS, 2.2, 10.06, 1.2).at(z=1.45)
    yield wheels(0.55, 2.25, 0.35).row(2, y=6) + box(c.GLOW, 0.35, 0.08, 0.25).at(0.85, -5, 0.75).mirror_x()


@asset("vehicle bike cycle")
def bicycle() -> Parts:
    """A blue bicycle."""
    rear, crank, seat, head, fore = (0, 0.53, 0.33), (0, 0.1, 0.3), (0, 0.24, 0.85), (0, -0.36, 0.85), (0, -0.53, 0.33)
    for start, end in ((rear, crank), (rear, seat), (crank, seat), (crank, head), (seat, head), (head, fore)):
        yield rod(c.BLUE, start, end, 0.028)
    yield box(c.BLACK, 0.215, 0.04, 0.04).at(0, 0.31, -0.02).ring(10).roll(90).at(z=0.33).row(2, y=1.06)
    yield box(c.BLACK, 0.08, 0.25, 0.05, top=(0.14, 0.25)).at(0, 0.25, 0.87)
    yield box(c.PALE, 0.03, 0.03, 0.15).at(*head) + box(c.BLACK, 0.55, 0.04, 0.04).at(0, -0.36, 1)
