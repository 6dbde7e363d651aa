"""One picture of many assets, each filling a labelled cell."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cubemark_export.render.meshes import render
from cubemark_export.render.scene import Camera, ColouredMesh, Ground, MeshScene, PlacedMesh
from cubemark_schema.errors import TooLarge
from cubemark_tracks.scene.catalog import Asset

MAX_CELLS = 600

_SPAN = 4.0
"""Every asset is scaled to this diagonal, in metres, so that all are lit alike."""
_FOV = 20
_TOWARDS_EYE = np.array([-0.54, -0.74, 0.4])
_BATCH = 12
_CAPTION = 18
_PAPER, _INK = (188, 198, 204), (30, 32, 36)


def contact_sheet(assets: Sequence[Asset], cell: int) -> Image.Image:
    """Each asset from its front left, in a cell `cell` pixels wide."""
    if len(assets) > MAX_CELLS:
        raise TooLarge(f"A contact sheet holds up to {MAX_CELLS} assets, not {len(assets):,}. Name fewer packs.")
    columns = min(len(assets), math.ceil(math.sqrt(1.6 * len(assets))))
    sheet = Image.new("RGB", (columns * cell, math.ceil(len(assets) / columns) * (cell + _CAPTION)), "white")
    font = ImageFont.load_default(12)
    pictures = (each for at in range(0, len(assets), _BATCH) for each in _portraits(assets[at : at + _BATCH], cell))
    for index, (asset, picture) in enumerate(zip(assets, pictures, strict=True)):
        tile = Image.new("RGB", (cell, cell + _CAPTION), "white")
        tile.paste(picture)
        size = max(7, min(12, int(12 * (cell - 4) / font.getlength(asset.id))))
        middle = cell / 2, cell + _CAPTION / 2
        ImageDraw.Draw(tile).text(middle, asset.id, _INK, anchor="mm", font_size=size)
        sheet.paste(tile, (index % columns * tile.width, index // columns * tile.height))
    return sheet


def _portraits(assets: Sequence[Asset], cell: int) -> list[Image.Image]:
    """The assets stand in a line across the view, so that one run of the renderer draws them all."""
    instances, cameras = [], []
    distance = 0.53 * _SPAN / math.tan(math.radians(_FOV / 2))
    for index, asset in enumerate(assets):
        scale = _SPAN / max(math.hypot(*asset.size), 1e-3)
        matrix = np.diag([scale, scale, scale, 1])
        matrix[:2, 3] = np.array([-_TOWARDS_EYE[1], _TOWARDS_EYE[0]]) * 1.6 * _SPAN * index
        target = matrix[:3, 3] + [0, 0, 0.5 * scale * asset.size[2]]
        instances.append(PlacedMesh(ColouredMesh(asset.mesh.vertices, asset.mesh.faces, asset.mesh.colours), matrix))
        cameras.append(Camera(tuple(target + _TOWARDS_EYE * distance), tuple(target), _FOV))
    return render(MeshScene(instances, Ground(_PAPER)), cameras, cell, cell)
