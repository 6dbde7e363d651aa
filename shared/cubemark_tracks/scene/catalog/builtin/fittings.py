"""Pieces that buildings, vehicles and furniture share."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.kit import Model, box, disc, join, loft, profile, rod
from cubemark_tracks.scene.catalog.meshes import Colour


def roof(colour: Colour, width: float, depth: float, rise: float, eaves: float = 0.3) -> Model:
    """Two slopes for walls of this width and depth, with the ridge along x and nothing beneath."""
    edge, drop, thick = depth / 2 + eaves, -eaves * rise / (depth / 2), eaves / 2
    return profile(
        colour, width + 2 * eaves, (0, rise), (edge, drop), (edge, drop + thick), (0, rise + thick)
    ).mirror_y()


def gabled(colour: Colour, tiles: Colour, width: float, depth: float, height: float, rise: float) -> Model:
    """A solid building under a pitched roof, with the ridge along x."""
    half = depth / 2
    body = profile(colour, width, (-half, 0), (half, 0), (half, height), (0, height + rise), (-half, height))
    return body + roof(tiles, width, depth, rise).at(z=height)


def walls(colour: Colour, width: float, depth: float, height: float, doorway: tuple[float, float]) -> Model:
    """Four walls with no floor. The front has an opening of `doorway`'s width and height."""
    thick, (gap, clear) = 0.15, doorway
    front = box(colour, (width - gap) / 2, thick, height).at((width + gap) / 4).mirror_x()
    front += box(colour, gap, thick, height - clear).at(z=clear)
    back = box(colour, width, thick, height).at(y=(depth - thick) / 2)
    sides = box(colour, thick, depth - 2 * thick, height).at((width - thick) / 2).mirror_x()
    return front.at(y=(thick - depth) / 2) + back + sides


def windows(width: float, height: float, through: float, frame: Colour = c.WHITE) -> Model:
    """A framed window that shows at both the front and the back of a solid which is `through` deep."""
    return box(frame, width + 0.2, through + 0.08, height + 0.2).at(z=-0.1) + box(
        c.GLASS, width, through + 0.14, height
    )


def door(colour: Colour, width: float = 1, height: float = 2.1) -> Model:
    return box(colour, width, 0.16, height) + box(c.YELLOW, 0.08, 0.24, 0.08).at(width * 0.35, z=height / 2)


def wheels(radius: float, track: float, tread: float, hub: Colour = c.PALE, tyre: Colour = c.BLACK) -> Model:
    """A pair on the ground, `track` apart."""
    wheel = disc(tyre, radius, tread) + disc(hub, radius / 2, tread * 1.15, sides=5)
    return wheel.turn(90).at(track / 2, z=radius * 0.924).mirror_x()  # an octagon rests on a side


def tray(colour: Colour, width: float, depth: float, height: float, thick: float) -> Model:
    """A box that is open at the top."""
    ends = box(colour, thick, depth - 2 * thick, height).at((width - thick) / 2).mirror_x()
    sides = box(colour, width, thick, height).at(y=(depth - thick) / 2).mirror_y()
    return box(colour, width - 2 * thick, depth - 2 * thick, thick) + ends + sides


def hull(colour: Colour, deck: Colour, beam: float, length: float, height: float) -> Model:
    """A decked hull, with its bow to the front and its deck at `height`."""
    plan = ((0, -0.5), (0.36, -0.32), (0.5, -0.08), (0.42, 0.5), (-0.42, 0.5), (-0.5, -0.08), (-0.36, -0.32))

    def layer(paint: Colour, *levels: tuple[float, float]) -> Model:
        return loft(paint, *([(x * beam * k, y * length * k, z * height) for x, y in plan] for k, z in levels))

    return (
        layer(colour, (0.76, 0), (0.98, 0.85))
        + layer(c.WHITE, (1, 0.85), (1, 0.97))
        + layer(deck, (0.93, 0.97), (0.93, 1))
    )


def lattice(colour: Colour, base: float, top: float, height: float, bays: int, radius: float) -> Model:
    """A braced tower on four legs, `base` apart at the ground and `top` apart at `height`."""
    levels = [((base + (top - base) * bay / bays) / 2, height * bay / bays) for bay in range(bays + 1)]
    side = [rod(colour, (base / 2, base / 2, 0), (top / 2, top / 2, height), radius)]
    for bay in range(bays):
        (low, start), (high, end), way = levels[bay], levels[bay + 1], (-1) ** bay
        side.append(rod(colour, (way * low, low, start + radius), (-way * high, high, end), radius * 0.6, sides=3))
    return join(side).ring(4)
