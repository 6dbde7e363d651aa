"""Downloading saved scenes, and rendering any scene for another service."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from flask import Response, request
from pydantic import BaseModel, Field

from cubemark_export.routes import CACHE_LIFETIME
from cubemark_export.scenes import glb
from cubemark_export.scenes.pictures import render_views
from cubemark_runtime.http.paging import respond_with_page
from cubemark_runtime.http.service import (
    OPTIONAL_KEY,
    current_runtime,
    internal_api,
    public_api,
    respond,
)
from cubemark_runtime.storage.builds import ALIAS_PREFIX, blobs_seen_by, open_alias
from cubemark_schema.errors import Forbidden, NotFound, Unavailable
from cubemark_schema.paging import Paging
from cubemark_schema.scene.packs import AssetSummary, PackList, PackSummary
from cubemark_schema.scene.scenes import Actor, OverviewNumber, RenderRequest, RenderResult, Scene
from cubemark_tracks.scene.building import empty_scene
from cubemark_tracks.scene.catalog import Asset, builtin_catalog
from cubemark_tracks.scene.storage import find_scene, stored_catalog

REVISION = 1
"""Raised when the files change, so that those already kept are made again."""
QUEUE_SECONDS = 10

_MEDIA_TYPES = {"json": "application/json", "glb": "model/gltf-binary", "png": "image/png"}
_RESPONSES: dict[Any, Any] = {
    200: {"description": "The file.", "content": {kind: {} for kind in _MEDIA_TYPES.values()}}
}
# A render takes a core and some hundreds of megabytes.
_rendering = threading.Semaphore(2)

api = public_api("scenes", __name__)
internal = internal_api(__name__)


class ScenePath(BaseModel):
    id: str
    format: str = Field(json_schema_extra={"enum": [*_MEDIA_TYPES]})


class SceneQuery(BaseModel):
    view: OverviewNumber = Field(1, description="Which of the four overview views a `png` shows.")
    size: Literal["full", "small"] = Field("full", description="A `png` is 1280 by 720, or half that.")


class AssetPath(BaseModel):
    asset: str


@api.get("/scenes/catalog", responses={200: PackList})
def list_packs(query: Paging) -> Response:
    """List the built-in packs and their assets"""
    packs = [
        PackSummary(name=pack.name, hash=pack.hash, assets=list(map(_summary, pack.assets)))
        for pack in builtin_catalog().packs
    ]
    return respond_with_page(PackList(packs=packs), "packs", query)


@api.get("/scenes/catalog/<asset>.png", responses={200: {"description": "A picture.", "content": {"image/png": {}}}})
def show_asset(path: AssetPath) -> Response:
    """Get a small picture of a built-in asset"""
    asset, blobs = builtin_catalog()[path.asset], current_runtime().blobs
    catalog = builtin_catalog([asset.pack])
    alone = {"actors": [Actor(id="asset", asset=asset.id)], "ground": "concrete"}
    scene = empty_scene(catalog, 100).model_copy(update=alone)
    if not (data := blobs.get(key := f"exports/{scene.id}/r{REVISION}.asset.png")):
        with rendering_turn():
            data = render_views(scene, catalog, [1], 240, 180)[0]
        blobs.put(key, data)
    return Response(data, mimetype="image/png", headers={"Cache-Control": "public, max-age=3600"})


@api.get("/scenes/<id>.<format>", responses=_RESPONSES, security=OPTIONAL_KEY)
def download_scene(path: ScenePath, query: SceneQuery) -> Response:
    """Download a scene

    In the `glb`, y is up and each actor is a node that is named by its id. An unpublished scene needs its team's key.
    """
    if path.format not in _MEDIA_TYPES:
        raise NotFound(f"There is no such format. End the address in one of: .{', .'.join(_MEDIA_TYPES)}.")
    runtime, blind = current_runtime(), path.id.startswith(ALIAS_PREFIX)
    if blind and path.format == "png":
        raise Forbidden("A matchup's scenes are served only as .glb and .json. Vote to get their pictures.")
    scene = public = find_scene(runtime.blobs, open_alias(runtime.sealer, path.id) or "" if blind else path.id)
    if not scene and (own := blobs_seen_by(runtime, request.headers.get("Authorization"))):
        scene = find_scene(own, path.id)
    if not scene:
        raise NotFound("There is no scene at this address. Check that all of it was copied.")
    scene = _without_actor_names(scene) if blind else scene
    name = f"{path.id}/r{REVISION}." + (f"{query.view}.{query.size}.png" if path.format == "png" else path.format)
    data = scene.model_dump_json() if path.format == "json" else _kept(f"exports/{name}", scene, path.format, query)
    response = Response(data, mimetype=_MEDIA_TYPES[path.format])
    response.set_etag(name, weak=True)
    lasting = f"public, max-age={int(CACHE_LIFETIME.total_seconds())}, immutable"
    response.headers["Cache-Control"] = lasting if public else "no-store"
    response.make_conditional(request)
    return response


@internal.post("/renders")
def render_scene(body: RenderRequest) -> Response:
    with rendering_turn():
        catalog = stored_catalog(current_runtime().blobs, body.scene)
        return respond(RenderResult(pictures=render_views(body.scene, catalog, body.views, body.width, body.height)))


def _without_actor_names(scene: Scene) -> Scene:
    """A model names its actors, so it could sign a scene with them."""
    actors = [actor.model_copy(update={"id": str(number)}) for number, actor in enumerate(scene.actors)]
    return scene.model_copy(update={"actors": actors})


def _summary(asset: Asset) -> AssetSummary:
    return AssetSummary(id=asset.id, name=asset.name, description=asset.description, size_m=asset.size)


def _kept(key: str, scene: Scene, file_format: str, query: SceneQuery) -> bytes:
    blobs = current_runtime().blobs
    if data := blobs.get(key):
        return data
    with rendering_turn():
        catalog, size = stored_catalog(blobs, scene), (1280, 720) if query.size == "full" else (640, 360)
        data = (
            glb.write(scene, catalog) if file_format == "glb" else render_views(scene, catalog, [query.view], *size)[0]
        )
    blobs.put(key, data)
    return data


@contextmanager
def rendering_turn() -> Iterator[None]:
    if not _rendering.acquire(timeout=QUEUE_SECONDS):
        raise Unavailable("As many scenes are being drawn as can be at once. Try again shortly.")
    try:
        yield
    finally:
        _rendering.release()
