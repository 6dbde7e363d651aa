"""The bodies of people and animals."""

from cubemark_tracks.scene.catalog import palette as c
from cubemark_tracks.scene.catalog.kit import Model, ball, box, disc, rod
from cubemark_tracks.scene.catalog.meshes import Colour


def figure(shirt: Colour, trousers: Colour, hair: Colour, skin: Colour = c.SKIN) -> Model:
    """Someone standing, 1.76 m tall."""
    torso = box(shirt, 0.34, 0.2, 0.6, top=(0.42, 0.23)).at(z=0.86)
    leg = box(trousers, 0.12, 0.14, 0.8, top=(0.16, 0.19)).at(z=0.07) + box(c.BLACK, 0.13, 0.26, 0.08).at(y=-0.05)
    arm = rod(shirt, (0.23, 0, 1.43), (0.3, 0, 0.92), 0.075, 0.06) + box(skin, 0.07, 0.09, 0.12).at(0.3, z=0.81)
    head = box(skin, 0.19, 0.2, 0.25).at(z=1.46) + box(hair, 0.21, 0.2, 0.1).at(0, 0.005, 1.66)
    head += (
        box(hair, 0.21, 0.1, 0.12).at(0, 0.06, 1.54) + box(c.BLACK, 0.03, 0.02, 0.03).at(0.045, -0.1, 1.6).mirror_x()
    )
    return torso + (leg.at(0.09) + arm).mirror_x() + head


def quadruped(coat: Colour, length: float, girth: float, leg: float, legs: Colour | None = None) -> Model:
    """A trunk of radius `girth`, whose middle is `leg` above the ground, on four legs."""
    trunk = disc(coat, girth, length).scale(0.9, 1, 1).at(z=leg)
    limb = box(legs or coat, girth * 0.3, girth * 0.32, leg, top=(girth * 0.48, girth * 0.6))
    return trunk + limb.corners(girth * 0.5, length / 2 - girth * 0.35)


def bird(body: Colour, head: Colour, wing: Colour, leg: float) -> Model:
    """A bird 0.45 m long, with its belly `leg` above the ground and its head at y = -0.15."""
    parts = ball(body, 0.1, 0.18, 0.09).at(z=0.08) + ball(wing, 0.035, 0.14, 0.055).at(0.08, 0.04, 0.1).mirror_x()
    parts += rod(wing, (0, 0.1, 0.09), (0, 0.25, 0.16), 0.06, 0.02)
    parts += rod(head, (0, -0.1, 0.1), (0, -0.15, 0.23), 0.055, 0.04) + ball(head, 0.052).at(0, -0.15, 0.25)
    parts += rod(c.YELLOW, (0, -0.18, 0.245), (0, -0.26, 0.235), 0.028, 0.008)
    foot = box(c.ORANGE, 0.015, 0.015, leg + 0.02) + box(c.ORANGE, 0.05, 0.07, 0.01).at(y=-0.02)
    return parts.at(z=leg) + foot.at(0.04).mirror_x()
