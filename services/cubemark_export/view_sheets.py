"""Several views of a build or a scene in one picture, as a model judge is shown them."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from flask import Response
from PIL import Image, ImageDraw, ImageFont
from pydantic import BaseModel, Field

from cubemark_export.render import blocks, framing
from cubemark_export.scenes.pictures import OVERVIEWS, overview_camera, render_views
from cubemark_export.scenes.routes import internal, rendering_turn
from cubemark_runtime.http.service import current_runtime, public_api, respond
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import exports_prefix, find_build
from cubemark_schema.arena.judging import Kind, ViewSheet, ViewSheetRequest
from cubemark_schema.errors import NotFound
from cubemark_schema.scene.scenes import Scene, Viewpoint
from cubemark_tracks.scene.catalog import Catalog
from cubemark_tracks.scene.placement import place
from cubemark_tracks.scene.storage import find_scene, stored_catalog
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.codec import decode

_BUILD_VIEW = (560, 420)
_SCENE_VIEW = (768, 432)
_PNG: dict[Any, Any] = {200: {"description": "A picture.", "content": {"image/png": {}}}, 404: None}

api = public_api("views", __name__)


class ContentPath(BaseModel):
    id: str = Field(pattern=r"^[0-9a-f]{64}$")


class SheetQuery(BaseModel):
    cut_away: bool = Field(False, description="With two more views, in which part of the build is cut away.")


@api.get("/builds/<id>/views.png", responses=_PNG)
def show_build_views(path: ContentPath, query: SheetQuery) -> Response:
    """Get the picture of a build that a model judge was shown"""
    return _stored_picture("build", path.id, query.cut_away)


@api.get("/scenes/<id>/views.png", responses=_PNG)
def show_scene_views(path: ContentPath) -> Response:
    """Get the picture of a scene that a model judge was shown"""
    return _stored_picture("scene", path.id, False)


@internal.post("/view-sheets")
def make_view_sheet(body: ViewSheetRequest) -> Response:
    runtime = current_runtime()
    if not (kept := runtime.blobs.get(_key(body))):
        with rendering_turn():
            kept = _draw(runtime, body).model_dump_json().encode()
        runtime.blobs.put(_key(body), kept)
    return respond(ViewSheet.model_validate_json(kept))


def build_sheet(build: Build, cut_away: bool) -> ViewSheet:
    """Draw a build from four corners. `cut_away` adds a view without its near half and one without its upper half."""
    aspect = _BUILD_VIEW[0] / _BUILD_VIEW[1]
    views = blocks.render(build, framing.turntable(build.cells, aspect, 4), *_BUILD_VIEW, samples=2)
    covered = float(np.mean([np.asarray(view.getchannel("A")) == 255 for view in views]))
    labelled = [(f"View {number}", view) for number, view in enumerate(views, 1)]
    if cut_away:
        _, height, depth = build.cells.shape
        halves = {"near": build.cells[:, :, : (depth + 1) // 2], "upper": build.cells[:, : (height + 1) // 2]}
        for name, cells in halves.items():
            half = Build.cropped(cells)
            [view] = blocks.render(half, [framing.portrait(half.cells, aspect)], *_BUILD_VIEW, samples=2)
            labelled.append((f"With the {name} half cut away", view))
    return _sheet(labelled, covered)


def scene_sheet(scene: Scene, catalog: Catalog) -> ViewSheet:
    """Draw a scene's four overviews, and two of them again, zoomed in."""
    placed, aspect = place(scene, catalog), _SCENE_VIEW[0] / _SCENE_VIEW[1]
    cameras = [overview_camera(placed, scene.size_m, number, aspect) for number in OVERVIEWS]
    whole = [Viewpoint(eye=camera.eye, target=camera.target, fov=camera.fov) for camera in cameras]
    closer = [view.model_copy(update={"fov": view.fov * 0.45}) for view in whole[::2]]
    views = [Image.open(io.BytesIO(png)) for png in render_views(scene, catalog, whole + closer, *_SCENE_VIEW)]
    [bare] = render_views(scene.model_copy(update={"actors": []}), catalog, whole[:1], *_SCENE_VIEW)
    change = np.abs(np.asarray(views[0], dtype=int) - np.asarray(Image.open(io.BytesIO(bare))))
    labels = [*(f"View {number}" for number in OVERVIEWS), "View 1, closer", "View 3, closer"]
    return _sheet(list(zip(labels, views, strict=True)), float(np.mean(change.max(axis=2) > 12)))


def _draw(runtime: Runtime, wanted: ViewSheetRequest) -> ViewSheet:
    if wanted.kind == "build" and (stored := find_build(runtime, wanted.id)):
        return build_sheet(decode(stored.data), wanted.cut_away)
    if wanted.kind == "scene" and (scene := find_scene(runtime.blobs, wanted.id)):
        return scene_sheet(scene, stored_catalog(runtime.blobs, scene))
    raise NotFound(f"The {wanted.kind} {wanted.id[:12]} is not stored here. Restore the home's blobs.")


def _sheet(views: Sequence[tuple[str, Image.Image]], covered: float) -> ViewSheet:
    width, height = views[0][1].size
    sheet = Image.new("RGB", (2 * width, len(views) // 2 * height), "white")
    drawing, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for number, (label, view) in enumerate(views):
        x, y = number % 2 * width, number // 2 * height
        sheet.paste(view, (x, y), view.convert("RGBA"))
        drawing.rectangle((x, y, x + width, y + height), outline="#999")
        drawing.text((x + 8, y + 6), label, "black", font, stroke_width=2, stroke_fill="white")
    sheet.save(file := io.BytesIO(), "PNG")
    return ViewSheet(png_base64=base64.b64encode(file.getvalue()).decode(), covered=round(covered, 5))


def _stored_picture(kind: Kind, content_id: str, cut_away: bool) -> Response:
    """A visitor gets only what was drawn for a judge, so this route never renders."""
    if not (kept := current_runtime().blobs.get(_key(ViewSheetRequest(kind=kind, id=content_id, cut_away=cut_away)))):
        raise NotFound(f"No judge has been shown this {kind}. Its own picture is at /api/v1/{kind}s/ID.png.")
    png = base64.b64decode(ViewSheet.model_validate_json(kept).png_base64)
    return Response(png, mimetype="image/png", headers={"Cache-Control": "public, max-age=86400"})


def _key(wanted: ViewSheetRequest) -> str:
    return f"{exports_prefix(wanted.id)}views.1{'.cut' * wanted.cut_away}.json"
