"""Works, yards and the machines in them."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.builtin.fittings import (
    door,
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
    panel,
    profile,
    rod,
    slab,
)

asset = Recipes("industrial")


@asset("building shelter depot hangar", "container")
def warehouse() -> Parts:
    """A hollow steel warehouse. Its open doorway is 6 m wide and 4.6 m high."""
    yield walls(c.STEEL, 16, 20, 6.5, doorway=(6, 4.6)) + box(c.STEEL, 16, 20, 2, top=(0, 20)).at(z=6.5)
    yield roof(c.PALE, 20, 16, 2).turn(90).at(z=6.5) + box(c.BLUE, 7, 0.3, 0.9).at(0, -10, 4.6)
    yield (
        box(c.YELLOW, 0.3, 0.3, 4.6).at(3.14, -10).mirror_x()
        + box(c.GLASS, 0.25, 3, 1).at(7.925, z=4.5).row(4, y=4.5).mirror_x()
    )


@asset("building works plant_building")
def factory() -> Parts:
    """A brick factory with a saw-tooth roof and a chimney."""
    yield box(c.BRICK, 20, 12, 6) + panel(c.SLATE, 12, (-2.5, 6), (2.5, 6), (2.5, 8.6)).row(4, x=5)
    yield box(c.GLASS, 0.1, 11, 1.7).at(2.5, z=6.5).row(4, x=5) + windows(2, 2, 12, c.SLATE).at(z=3.3).row(5, x=3.8)
    yield (
        box(c.STEEL, 4, 0.2, 2.8).at(y=-6)
        + cylinder(c.BRICK, 1.2, 16, top=0.8).at(-8, 4)
        + cylinder(c.BLACK, 0.95, 0.6).at(-8, 4, 16)
    )


@asset("building office_block")
def office() -> Parts:
    """An office block of four storeys."""
    yield box(c.PALE, 12, 9, 13) + box(c.STEEL, 3, 3, 1.4).at(2.5, 1, 13) + box(c.SLATE, 12.3, 9.3, 0.3).at(z=12.8)
    yield (box(c.WATER, 2.2, 9.1, 1.7).row(4, x=2.8) + box(c.WATER, 12.1, 7, 1.7)).at(z=4).stack(3, 3)
    yield box(c.GLASS, 5, 0.2, 2.6).at(y=-4.5) + box(c.SLATE, 6, 1.5, 0.25).at(0, -5, 2.7)


@asset("building cabin hut site_office")
def site_cabin() -> Parts:
    """A portable site office."""
    yield box(c.YELLOW, 6, 2.6, 2.4).at(z=0.2) + box(c.SLATE, 6.1, 2.7, 0.2).stack(2, 2.6)
    yield door(c.SLATE, 0.9, 2).at(-2, -1.3, 0.2) + windows(1.2, 0.9, 2.6).at(0.9, z=1.2).row(2, x=2)


@asset("structure smokestack")
def chimney() -> Parts:
    """A tall brick chimney."""
    yield cylinder(c.BRICK, 1.5, 22, top=0.9) + box(c.STONE, 3.4, 3.4, 2)
    yield cylinder(c.WHITE, 1.08, 0.9).at(z=17.5).stack(2, 2) + cylinder(c.BLACK, 1.05, 0.5).at(z=22)


@asset("structure tank oil_tank")
def storage_tank() -> Parts:
    """A round oil tank with a ladder."""
    yield (
        cylinder(c.WHITE, 4, 6, sides=14)
        + cone(c.PALE, 4.05, 0.9, sides=14).at(z=6)
        + cylinder(c.RED, 4.04, 0.7, sides=14).at(z=4.2)
    )
    yield (box(c.SLATE, 0.08, 0.1, 6.6).row(2, x=0.6) + box(c.SLATE, 0.6, 0.08, 0.08).at(z=0.5).stack(10, 0.6)).at(y=-4)


@asset("structure tower tank")
def water_tower() -> Parts:
    """A water tank on a steel frame."""
    yield cylinder(c.TEAL, 2.7, 3.6, sides=10).at(z=9) + cone(c.SLATE, 2.95, 1.4, sides=10).at(z=12.6)
    yield lattice(c.STEEL, 4.6, 3.2, 9, 3, 0.17) + cylinder(c.STEEL, 0.25, 9)


@asset("structure crane")
def tower_crane() -> Parts:
    """A builder's crane with its jib to the front."""
    yield lattice(c.YELLOW, 1.6, 1.6, 22, 9, 0.16).at(z=0.6) + box(c.STONE, 4, 4, 0.8)
    yield box(c.YELLOW, 1, 25, 0.8, top=(0.2, 25)).at(0, -5.5, 22.5) + box(c.YELLOW, 1.4, 1.4, 4, top=(0, 0)).at(z=22.6)
    yield rod(c.BLACK, (0, 0, 26.4), (0, -14, 23.2), 0.07) + rod(c.BLACK, (0, 0, 26.4), (0, 6.5, 23.2), 0.07)
    yield box(c.STONE, 1.4, 2.2, 2).at(0, 5.8, 21) + box(c.GLASS, 1.3, 1.6, 1.7).at(1.3, -0.8, 20.9)
    yield box(c.BLACK, 0.1, 0.1, 8).at(0, -13, 14.5) + ball(c.RED, 0.45).at(0, -13, 14.3)


@asset("structure power_line transmission_tower")
def pylon() -> Parts:
    """An electricity pylon."""
    yield lattice(c.STEEL, 5, 0.5, 22, 7, 0.16)
    for height, reach in ((14, 4.5), (17, 3.8), (20, 3)):
        yield panel(c.STEEL, 0.4, (-reach, height), (reach, height), (0, height + 0.8))
        yield box(c.WHITE, 0.2, 0.2, 0.9).at(reach - 0.2, z=height - 0.9).mirror_x()


@asset("structure turbine", "wades")
def wind_turbine() -> Parts:
    """A wind turbine with three blades."""
    yield (
        cylinder(c.WHITE, 1.1, 26, top=0.55)
        + box(c.WHITE, 1.4, 3.6, 1.4).at(z=26)
        + ball(c.RED, 0.75).at(0, -2.1, 26.7)
    )
    yield slab(c.WHITE, 0.2, (-0.2, 0), (0.2, 0), (1, 2.5), (0.1, 12), (-0.2, 12)).ring(3).pitch(90).at(0, -2, 26.7)


@asset("structure pipe", "joins")
def pipeline() -> Parts:
    """A section of pipe on supports, with a valve. It runs along x."""
    yield disc(c.TEAL, 0.4, 8).turn(90).at(z=1.1) + disc(c.SLATE, 0.5, 0.15).turn(90).at(z=1.1).row(3, x=3.9)
    yield (
        box(c.STONE, 0.4, 1, 0.8).row(2, x=5)
        + cylinder(c.SLATE, 0.07, 0.4).at(1, z=1.4)
        + cylinder(c.RED, 0.3, 0.06).at(1, z=1.8)
    )


@asset("structure conveyor_belt machine", "joins")
def conveyor() -> Parts:
    """A section of conveyor that runs along x. Its belt is 0.9 m up."""
    yield box(c.YELLOW, 5, 0.06, 0.2).at(0, 0.48, 0.72).mirror_y() + box(c.BLACK, 5, 0.9, 0.12).at(z=0.78)
    yield box(c.STEEL, 0.08, 0.08, 0.75).row(3, x=2.2).row(2, y=0.9) + box(c.STEEL, 0.05, 0.9, 0.01).at(z=0.892).row(
        9, x=0.55
    )


@asset("structure scaffolding", "joins")
def scaffold() -> Parts:
    """A bay of scaffolding with boards 2 m and 4 m up."""
    yield box(c.STEEL, 0.07, 0.07, 5.1).corners(1.5, 0.6) + box(c.PINEWOOD, 3, 1.2, 0.06).at(z=1.94).stack(2, 2)
    yield box(c.STEEL, 3, 0.05, 0.05).at(0, 0.6, 3).stack(2, 2).mirror_y() + rod(
        c.STEEL, (-1.5, 0.6, 0.1), (1.5, 0.6, 1.9), 0.04
    ).stack(2, 2)


@asset("structure solar_array")
def solar_panel() -> Parts:
    """A tilted array of solar cells."""
    yield (
        (box(c.NAVY, 0.9, 0.9, 0.07).at(z=0.01).row(4, x=0.97).row(2, y=0.97) + box(c.PALE, 4, 2.05, 0.05))
        .pitch(30)
        .at(z=1)
    )
    yield (box(c.STEEL, 0.08, 0.08, 0.62).at(1.5, -0.7) + box(c.STEEL, 0.08, 0.08, 1.4).at(1.5, 0.7)).mirror_x()


@asset("vehicle lorry")
def truck() -> Parts:
    """A box lorry with a blue cab."""
    yield (
        box(c.BLUE, 2.3, 1.9, 2.1).at(0, -3, 0.6)
        + box(c.WHITE, 2.5, 5.8, 2.5).at(0, 1, 1.1)
        + box(c.BLACK, 1.6, 7.4, 0.5).at(z=0.6)
    )
    yield box(c.GLASS, 2, 0.1, 0.8).at(0, -3.93, 1.7) + box(c.GLASS, 2.36, 1, 0.7).at(0, -3.2, 1.75)
    yield wheels(0.52, 2.1, 0.35).at(y=-2.9) + wheels(0.52, 2.1, 0.35).at(y=2.2).row(2, y=1.15)
    yield box(c.GLOW, 0.35, 0.08, 0.22).at(0.85, -3.95, 0.85).mirror_x()


@asset("vehicle")
def van() -> Parts:
    """A white delivery van."""
    yield profile(c.WHITE, 1.95, (-2.5, 0.3), (2.5, 0.3), (2.5, 2.2), (-1.3, 2.2), (-2.5, 1)) + wheels(
        0.38, 1.8, 0.24
    ).row(2, y=3.1)
    yield profile(c.GLASS, 1.7, (-2.2, 1.35), (-1.5, 1.35), (-1.48, 2.07)) + profile(
        c.GLASS, 2, (-1.95, 1.35), (-0.6, 1.35), (-0.6, 1.95), (-1.35, 1.95)
    )
    yield box(c.GLOW, 0.35, 0.06, 0.18).at(0.7, -2.5, 0.7).mirror_x() + box(c.ORANGE, 1.99, 2.6, 0.25).at(0, 1, 1.2)


@asset("vehicle machine forklift_truck")
def forklift() -> Parts:
    """An orange forklift."""
    yield (
        box(c.ORANGE, 1.1, 1.8, 0.65).at(z=0.2)
        + box(c.ORANGE, 1.1, 0.45, 0.35).at(0, 0.67, 0.85)
        + wheels(0.3, 1.05, 0.2).row(2, y=1.15)
    )
    yield box(c.BLACK, 0.06, 0.06, 1.25).corners(0.5, 0.5).at(z=0.85) + box(c.ORANGE, 1.1, 1.1, 0.06).at(z=2.1)
    yield box(c.BLACK, 0.5, 0.12, 0.5).at(0, 0.35, 0.85)
    yield (
        (box(c.SLATE, 0.1, 0.12, 2.3).at(y=-0.96) + box(c.STEEL, 0.12, 1.1, 0.05).at(y=-1.55))
        .at(0.3, z=0.05)
        .mirror_x()
    )


@asset("vehicle machine digger")
def excavator() -> Parts:
    """A yellow digger on tracks."""
    yield box(c.YELLOW, 2.4, 3, 1.1).at(0, 0.3, 0.85) + box(c.GLASS, 1.05, 1.3, 0.95).at(-0.62, -0.5, 1.95)
    yield box(c.YELLOW, 1.15, 1.4, 0.1).at(-0.62, -0.5, 2.9)
    yield profile(c.BLACK, 0.6, (-1.6, 0), (1.6, 0), (2, 0.45), (1.7, 0.85), (-1.7, 0.85), (-2, 0.45)).at(1).mirror_x()
    yield rod(c.YELLOW, (0.5, -0.6, 1.6), (0.5, -3.2, 4.2), 0.33) + rod(
        c.YELLOW, (0.5, -3.1, 4.3), (0.5, -4.9, 1.6), 0.28, 0.18
    )
    yield profile(c.SLATE, 1, (-5.2, 1.7), (-5.3, 1), (-4.8, 0.6), (-3.9, 0.7), (-4.6, 1.7)).at(0.5)


@asset("vehicle train engine")
def locomotive() -> Parts:
    """A green steam engine, as wide as the track."""
    yield disc(c.GREEN, 0.95, 5.4, sides=10).at(0, -1.1, 2.15) + box(c.GREEN, 2.5, 2.4, 2.3).at(0, 2.7, 1.25)
    yield (
        box(c.RED, 2.6, 8.2, 0.3).at(z=1)
        + box(c.BLACK, 2.7, 2.8, 0.2).at(0, 2.7, 3.55)
        + box(c.GLASS, 2.56, 1.2, 0.8).at(0, 2.7, 2.5)
    )
    yield cylinder(c.BLACK, 0.25, 1.1, top=0.42).at(0, -3, 2.95) + dome(c.YELLOW, 0.42, 0.6).at(0, -0.8, 3)
    yield disc(c.BLACK, 0.8, 0.1, sides=10).at(0, -3.83, 2.15) + wheels(0.62, 1.5, 0.2, c.RED).row(3, y=2.4)


@asset("vehicle train wagon railway_wagon", "container")
def freight_wagon() -> Parts:
    """An open railway wagon. Its floor is 1.1 m up."""
    yield (
        tray(c.BRICK, 2.6, 7, 1.5, 0.1).at(z=1)
        + box(c.BLACK, 1.3, 7.6, 0.3).at(z=0.7)
        + wheels(0.52, 1.5, 0.2, c.STEEL).row(2, y=4.4)
    )
    yield box(c.SLATE, 0.08, 0.14, 1.45).at(1.32, z=1).row(5, y=1.65).mirror_x()


@asset("barrier fence chain_link_fence", "joins")
def security_fence() -> Parts:
    """A section of tall steel fence that runs along x."""
    yield box(c.STEEL, 0.1, 0.1, 2.3).row(2, x=2.9) + box(c.STEEL, 0.04, 0.03, 2.1).at(z=0.1).row(13, x=0.21)
    yield box(c.STEEL, 2.9, 0.05, 0.05).at(z=0.3).stack(3, 0.85)


@asset("barrier roadblock", "joins")
def concrete_barrier() -> Parts:
    """A road barrier that runs along x."""
    yield box(c.PALE, 2, 0.6, 0.3, top=(2, 0.25)) + box(c.PALE, 2, 0.25, 0.55).at(z=0.3)
    yield panel(c.RED, 0.27, (-0.22, 0.45), (0.05, 0.45), (0.22, 0.78), (-0.05, 0.78)).row(3, x=0.6)


@asset("ground yard concrete paving", "ground_cover", "joins")
def concrete_yard() -> Parts:
    """A square of concrete slabs."""
    yield box(c.STONE, 4.9, 4.9, 0.032).row(4, x=5).row(4, y=5) + box(c.SLATE, 20, 20, 0.026)


@asset("ground railway rail railroad", "ground_cover", "joins")
def railway_track() -> Parts:
    """A section of track that runs along x."""
    yield (
        box(c.STONE, 10, 3, 0.04)
        + box(c.BARK, 0.28, 2.4, 0.07).row(13, x=0.77)
        + box(c.PALE, 10, 0.1, 0.1).row(2, y=1.5)
    )


@asset("prop container cargo")
def shipping_container() -> Parts:
    """A closed 20-foot container with its doors at the front. Containers stack."""
    yield box(c.ORANGE, 2.34, 6, 2.59) + box(c.ORANGE, 2.44, 0.25, 2.55).row(12, y=0.52)
    yield box(c.PALE, 0.05, 0.06, 2.4).at(0, -3.03, 0.1).row(4, x=0.5)


@asset("prop")
def pallet() -> Parts:
    """A wooden pallet."""
    yield box(c.PINEWOOD, 1.2, 0.14, 0.03).at(z=0.12).row(5, y=0.215) + box(c.WOOD, 0.1, 1, 0.12).row(3, x=0.55)


@asset("prop rack shelf", "container")
def pallet_rack() -> Parts:
    """Empty racking with shelves 0.2, 1.7 and 3.2 m up."""
    yield box(c.BLUE, 0.1, 0.1, 4).corners(1.45, 0.6) + box(c.ORANGE, 2.9, 1.2, 0.12).at(z=0.08).stack(3, 1.5)


@asset("prop drum barrel cargo")
def oil_drum() -> Parts:
    """A blue steel drum."""
    yield cylinder(c.BLUE, 0.29, 0.88, sides=10) + cylinder(c.NAVY, 0.305, 0.03, sides=10).at(z=0.28).stack(2, 0.29)
    yield cylinder(c.PALE, 0.04, 0.005).at(0.15, z=0.88)


@asset("prop cone")
def traffic_cone() -> Parts:
    """An orange traffic cone."""
    yield (
        cylinder(c.ORANGE, 0.16, 0.7, top=0.03)
        + cylinder(c.WHITE, 0.11, 0.15, top=0.082).at(z=0.3)
        + box(c.BLACK, 0.4, 0.4, 0.04)
    )


@asset("prop dumpster bin", "container")
def skip() -> Parts:
    """An empty yellow skip."""
    yield panel(c.YELLOW, 0.06, (-1.1, 0), (1.1, 0), (1.8, 1.2), (-1.8, 1.2)).at(y=0.85).mirror_y()
    yield panel(c.YELLOW, 1.64, (1.03, 0), (1.1, 0), (1.8, 1.2), (1.73, 1.2)).mirror_x() + box(c.SLATE, 2.1, 1.64, 0.06)


@asset("prop machine")
def generator() -> Parts:
    """A diesel generator."""
    yield (
        box(c.GREEN, 2.2, 1, 1.15).at(z=0.15)
        + box(c.BLACK, 2.3, 1.1, 0.15)
        + cylinder(c.STEEL, 0.07, 0.5).at(0.7, z=1.3)
    )
    yield box(c.BLACK, 0.9, 1.04, 0.07).at(0.45, z=0.45).stack(5, 0.15) + box(c.PALE, 0.55, 0.06, 0.5).at(
        -0.6, -0.5, 0.6
    )
    yield disc(c.RED, 0.08, 0.06).at(-0.6, -0.54, 0.85)


@asset("prop lamp light")
def floodlight() -> Parts:
    """Two lamps on a mast."""
    yield cylinder(c.STEEL, 0.13, 7, top=0.08) + box(c.STEEL, 1.5, 0.1, 0.1).at(z=6.9) + box(c.STONE, 0.7, 0.7, 0.25)
    yield (
        (box(c.SLATE, 0.75, 0.25, 0.55) + box(c.GLOW, 0.65, 0.05, 0.45).at(0, -0.13, 0.05))
        .pitch(15)
        .at(z=6.95)
        .row(2, x=0.95)
    )
