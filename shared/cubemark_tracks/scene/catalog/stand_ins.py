"""Boxes in place of the assets that a Code4Scene task lists, which are not ours to ship."""

import zlib
from functools import partial

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.scene.packs import MAX_ASSETS, MAX_METRES, Trait
from cubemark_tracks.scene.catalog import palette
from cubemark_tracks.scene.catalog.assets import Asset
from cubemark_tracks.scene.catalog.kit import box
from cubemark_tracks.scene.catalog.meshes import Mesh
from cubemark_tracks.scene.catalog.packs import Catalog, Pack
from cubemark_tracks.scene.tasks import Code4SceneTask, PaletteEntry

THINNEST = 0.01
"""What a listed size of 0 becomes, so that the box can be seen."""

_COLOURS = (palette.STONE, palette.SAND, palette.BRICK, palette.WOOD, palette.STEEL, palette.TEAL, palette.CREAM)


def stand_in_catalog(task: Code4SceneTask) -> Catalog:
    """A box of the listed size for each line of the task's palette. Of lines with one id, the first counts."""
    entries: dict[str, PaletteEntry] = {}
    for entry in task.palette:
        entries.setdefault(entry.id, entry)
    if not entries:
        raise BadInput(
            f"The task '{task.id}' lists no assets. "
            "Its prompt needs lines such as `- barn | Barn | prop | 14.0x10.0x8.0 m | /Game/Pack/SM_Barn`."
        )
    if len(entries) > MAX_ASSETS:
        raise TooLarge(f"The task '{task.id}' lists {len(entries):,} assets. Keep to {MAX_ASSETS:,}.")
    return Catalog([Pack("stand_ins", tuple(map(_stand_in, entries.values())), stand_in=True)])


def _stand_in(entry: PaletteEntry) -> Asset:
    if max(entry.size_m) > 2 * MAX_METRES:
        raise TooLarge(f"The asset '{entry.id}' is listed as over {2 * MAX_METRES:,} m. Give its size in metres.")
    width, depth, height = entry.size_m
    traits: list[Trait] = ["ground_cover"] if height <= 0.1 and min(width, depth) >= 1 else []
    name, category = entry.name or entry.id, entry.category or "prop"
    description = f"A box that stands in for {entry.spawn_path}."
    return Asset(entry.id, "stand_ins", name, description, category, (), frozenset(traits), partial(_box, entry))


def _box(entry: PaletteEntry) -> Mesh:
    width, depth, height = (max(length, THINNEST) for length in entry.size_m)
    return box(_COLOURS[zlib.crc32(entry.category.encode()) % len(_COLOURS)], width, depth, height).mesh()
