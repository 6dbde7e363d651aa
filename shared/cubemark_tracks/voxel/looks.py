"""How each block looks. The renderers read the same blocks.json, through the TypeScript in drawing/."""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

Kind = Literal["opaque", "cut_out", "transparent", "emissive"]


@dataclass(frozen=True)
class Look:
    name: str
    kind: Kind
    """A face is hidden by the same block, and by an `opaque` or `emissive` one."""
    colour: str
    """`#rrggbb`, in sRGB."""
    pattern: str
    """Which texture is generated for it."""
    accent: str | None = None
    """The pattern's second colour."""
    opacity: float = 1.0
    metal: bool = False

    @property
    def srgb(self) -> tuple[int, int, int]:
        """The colour as an image file holds it, from 0 to 255."""
        red, green, blue = bytes.fromhex(self.colour.removeprefix("#"))
        return red, green, blue

    @property
    def linear(self) -> tuple[float, float, float]:
        """The colour in linear light, from 0 to 1."""
        red, green, blue = (_to_linear(channel / 255) for channel in self.srgb)
        return red, green, blue

    @property
    def glow(self) -> float:
        """1 for a block that gives its own light, and 0 for the rest."""
        return float(self.kind == "emissive")


def _to_linear(value: float) -> float:
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


LOOKS: tuple[Look, ...] = tuple(
    Look(**entry) for entry in json.loads(files("cubemark_tracks.voxel").joinpath("blocks.json").read_bytes())
)
"""In the order of `BLOCKS`: a cell that holds `i + 1` looks like `LOOKS[i]`."""
