"""The four overview views of a scene, and screenshots from anywhere."""

import io
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from cubemark_export.render import scene as drawn
from cubemark_export.render.meshes import render
from cubemark_export.render.scene import Camera, Sky, Sun
from cubemark_schema.scene.scenes import LightName, Scene, Viewpoint
from cubemark_tracks.scene.cameras import FOV, overview_pose
from cubemark_tracks.scene.catalog import Catalog
from cubemark_tracks.scene.looks import GROUNDS, from_hex
from cubemark_tracks.scene.placement import Placed, place

WIDTH, HEIGHT = 1280, 720
OVERVIEWS = (1, 2, 3, 4)
"""From the south-east, north-east, north-west and south-west."""

_LIGHTS: dict[LightName, tuple[Sun, Sky]] = {
    "day": (Sun(), Sky()),
    "dawn": (Sun((0.85, -0.4, 0.35), (255, 212, 184), 1.05), Sky((158, 164, 216), (252, 216, 200), 0.9)),
    "dusk": (Sun((-0.85, -0.4, 0.3), (255, 186, 120), 1.3), Sky((116, 128, 196), (240, 190, 160), 1.1)),
    "overcast": (Sun((-0.2, -0.3, 0.9), (236, 240, 246), 0.2), Sky((168, 174, 184), (208, 212, 216), 1.5)),
    "night": (Sun((0.4, -0.5, 0.7), (164, 186, 255), 0.45), Sky((20, 28, 66), (56, 70, 116), 3.0)),
}


def render_views(
    scene: Scene,
    catalog: Catalog,
    views: Sequence[int | Viewpoint] = OVERVIEWS,
    width: int = WIDTH,
    height: int = HEIGHT,
    processes: int = 1,
) -> list[bytes]:
    """A PNG for each view: the number of an overview, or a viewpoint. So many `processes` may draw at once."""
    placed = place(scene, catalog)
    meshes = {
        (asset, tint): drawn.ColouredMesh(asset.mesh.vertices, asset.mesh.faces, asset.mesh.painted(from_hex(tint)))
        for asset, tint in {(each.asset, each.actor.tint) for each in placed}
    }
    instances = [drawn.PlacedMesh(meshes[each.asset, each.actor.tint], each.matrix) for each in placed]
    cameras = [
        Camera(view.eye, view.target, view.fov)
        if isinstance(view, Viewpoint)
        else overview_camera(placed, scene.size_m, view, width / height)
        for view in views
    ]
    subject = drawn.MeshScene(instances, drawn.Ground(GROUNDS[scene.ground]), *_LIGHTS[scene.light])
    with ThreadPoolExecutor(processes) as pool:
        return list(pool.map(_png, render(subject, cameras, width, height, processes)))


def overview_camera(placed: Sequence[Placed], size_m: float, number: int, aspect: float) -> Camera:
    eye, target = overview_pose(placed, size_m, number, aspect)
    return Camera((eye[0], eye[1], eye[2]), (target[0], target[1], target[2]), FOV)


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    # On smooth shading, coding runs alone is both quicker and smaller than searching for repeats.
    picture.save(file, "PNG", compress_level=3, compress_type=zlib.Z_RLE)
    return file.getvalue()
