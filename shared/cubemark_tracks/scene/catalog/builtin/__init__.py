"""The packs that come with Cubemark, made by code."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from cubemark_schema.errors import NotFound
from cubemark_tracks.scene.catalog.packs import Catalog, Pack

_MODULES = {
    "village": ("village_buildings", "village_streets", "people"),
    "farm": ("farm", "farm_animals"),
    "harbour": ("harbour",),
    "industrial": ("industrial",),
    "interior": ("interior",),
    "nature": ("nature", "wild_animals"),
}
PACK_NAMES = tuple(_MODULES)


def builtin_catalog(packs: Iterable[str] = PACK_NAMES) -> Catalog:
    return Catalog(map(_pack, dict.fromkeys(packs)))


@cache
def _pack(name: str) -> Pack:
    if name not in _MODULES:
        raise NotFound(f"There is no built-in pack '{name}'. Choose from {', '.join(PACK_NAMES)}.")
    modules = [import_module(f"{__name__}.{module}") for module in _MODULES[name]]
    return Pack(name, tuple(asset for module in modules for asset in module.asset.defined))
