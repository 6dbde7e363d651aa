"""The assets that scenes are made of.

    catalog = builtin_catalog()                 # or builtin_catalog(["farm", "nature"])
    barn = catalog["barn"]
    barn.is_a("building"), barn.has("container"), barn.size, barn.mesh.painted((40, 90, 200))

Lengths are metres. Z is up, an asset's front faces -y, and its origin is the centre of the base of its bounds.
"""

from cubemark_schema.scene.packs import Trait
from cubemark_tracks.scene.catalog.assets import Asset
from cubemark_tracks.scene.catalog.builtin import PACK_NAMES, builtin_catalog
from cubemark_tracks.scene.catalog.meshes import FRONT, Mesh
from cubemark_tracks.scene.catalog.packs import Catalog, Pack, parse_pack
from cubemark_tracks.scene.catalog.stand_ins import stand_in_catalog

__all__ = [
    "FRONT",
    "PACK_NAMES",
    "Asset",
    "Catalog",
    "Mesh",
    "Pack",
    "Trait",
    "builtin_catalog",
    "parse_pack",
    "stand_in_catalog",
]
