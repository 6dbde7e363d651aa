"""The colours that have names."""

from colorsys import rgb_to_hsv

from cubemark_schema.scene.cases import ColourName
from cubemark_schema.scene.scenes import GroundName
from cubemark_tracks.scene.catalog import palette
from cubemark_tracks.scene.catalog.meshes import Colour

TINTS: dict[ColourName, Colour] = {
    "black": palette.BLACK,
    "grey": palette.STONE,
    "white": palette.WHITE,
    "red": palette.RED,
    "orange": palette.ORANGE,
    "yellow": palette.YELLOW,
    "green": palette.GREEN,
    "cyan": (52, 190, 200),
    "blue": palette.BLUE,
    "purple": palette.PURPLE,
    "pink": palette.PINK,
    "brown": palette.WOOD,
    "beige": palette.SAND,
}
GROUNDS: dict[GroundName, Colour] = {
    "grass": (132, 164, 96),
    "dirt": (150, 118, 84),
    "sand": (222, 202, 156),
    "snow": (232, 238, 244),
    "stone": (138, 136, 130),
    "concrete": (176, 176, 172),
    "wood": (178, 134, 88),
}
_HUES: dict[ColourName, float] = {"red": 16, "orange": 42, "yellow": 68, "green": 165, "cyan": 195, "blue": 255}
"""The hue at which each ends."""


def to_hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def from_hex(text: str | None) -> Colour | None:
    if text is None:
        return None
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue


def colour_name(colour: Colour) -> ColourName:
    """Every colour has exactly one, so that no tint can meet a demand for red and another for brown."""
    turn, saturation, value = rgb_to_hsv(*(channel / 255 for channel in colour))
    hue = turn * 360
    if value < 0.2:
        return "black"
    if saturation < 0.15 or (saturation < 0.25 and value < 0.6):
        return "white" if value > 0.82 else "grey"
    if 16 <= hue < 60 and saturation < 0.42 and value >= 0.7:
        return "beige"
    if 16 <= hue < 45 and (value < 0.68 or (saturation < 0.55 and value < 0.85)):
        return "brown"
    if not 16 <= hue < 340:
        return "pink" if saturation < 0.5 and value > 0.75 else "red"
    if hue >= 255:
        return "pink" if hue >= 305 and value > 0.65 else "purple"
    return next(name for name, end in _HUES.items() if hue < end)
