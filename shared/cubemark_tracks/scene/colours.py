"""Naming a colour, where one name is clearly the nearest."""

import math
from collections.abc import Sequence

PROTOTYPES = {
    "black": (0.03, 0.03, 0.03),
    "blue": (0.08, 0.20, 0.82),
    "brown": (0.45, 0.24, 0.10),
    "beige": (0.76, 0.68, 0.52),
    "cyan": (0.08, 0.78, 0.82),
    "gray": (0.50, 0.50, 0.50),
    "green": (0.10, 0.58, 0.16),
    "olive": (0.45, 0.50, 0.10),
    "orange": (0.95, 0.40, 0.05),
    "pink": (0.94, 0.42, 0.62),
    "purple": (0.48, 0.13, 0.65),
    "red": (0.82, 0.06, 0.05),
    "salmon": (0.98, 0.45, 0.38),
    "white": (0.94, 0.94, 0.94),
    "yellow": (0.92, 0.82, 0.06),
}
_SYNONYMS = {"grey": "gray", "olive green": "olive", "salmon pink": "salmon"}


def prototype_named(name: str) -> str | None:
    plain = " ".join(name.lower().replace("-", " ").replace("_", " ").split())
    return plain if plain in PROTOTYPES else _SYNONYMS.get(plain)


def nearest_prototype(srgb: Sequence[float]) -> str | None:
    (best, name), (second, _), *_ = sorted((math.dist(srgb, colour), name) for name, colour in PROTOTYPES.items())
    return name if best <= 0.30 and second - best >= 0.05 else None


def to_srgb(linear: float) -> float:
    linear = min(max(linear, 0), 1)
    return 12.92 * linear if linear <= 0.0031308 else 1.055 * math.pow(linear, 1 / 2.4) - 0.055
