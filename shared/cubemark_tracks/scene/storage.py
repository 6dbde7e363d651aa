"""Scenes and packs, kept under the hash of their content in whatever store is passed in."""

import gzip
import re
from typing import Protocol

from cubemark_schema.scene.scenes import Scene
from cubemark_tracks.scene.building import catalog_of
from cubemark_tracks.scene.catalog import Catalog, Pack, parse_pack


class KeyValueStore(Protocol):
    """`cubemark_runtime.storage.blobs.Blobs` is one."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, data: bytes) -> None: ...

    def exists(self, key: str) -> bool: ...


class MemoryStore(dict[str, bytes]):
    def put(self, key: str, data: bytes) -> None:
        self[key] = data

    def exists(self, key: str) -> bool:
        return key in self


def store_scene(store: KeyValueStore, scene: Scene) -> str:
    """Returns its id. Store its catalog too, once."""
    scene_id = scene.id
    store.put(f"scenes/{scene_id}", gzip.compress(scene.model_dump_json().encode(), 3, mtime=0))
    return scene_id


def find_scene(store: KeyValueStore, scene_id: str) -> Scene | None:
    data = store.get(f"scenes/{scene_id}") if re.fullmatch(r"[0-9a-f]{64}", scene_id) else None
    return Scene.model_validate_json(gzip.decompress(data)) if data else None


def store_catalog(store: KeyValueStore, catalog: Catalog) -> None:
    """Built-in packs are stored too, so that a scene outlives a release that changes them."""
    for pack in catalog.packs:
        if not store.exists(f"packs/{pack.hash}"):
            store.put(f"packs/{pack.hash}", gzip.compress(pack.to_data().model_dump_json().encode(), 3, mtime=0))


def find_pack(store: KeyValueStore, pack_hash: str) -> Pack | None:
    data = store.get(f"packs/{pack_hash}")
    return parse_pack(gzip.decompress(data), "A stored pack") if data else None


def stored_catalog(store: KeyValueStore, scene: Scene) -> Catalog:
    """Raises `NotFound` if one of the scene's packs is neither built in nor stored."""
    return catalog_of(scene, lambda pack_hash: find_pack(store, pack_hash))
