import io

import numpy as np
import pytest
import trimesh
from PIL import Image
from werkzeug.test import Client

from cubemark_export.scenes import glb
from cubemark_export.scenes.pictures import render_views
from cubemark_runtime.clients.export import ExportClient
from cubemark_schema.errors import NotFound
from cubemark_schema.scene.scenes import RenderRequest, Viewpoint
from cubemark_tracks.scene.catalog import stand_in_catalog
from cubemark_tracks.scene.placement import place
from cubemark_tracks.scene.storage import store_catalog, store_scene
from cubemark_tracks.scene.tasks import parse_task
from tests.support.scenes import TASK
from tests.support.stages import CATALOG, put, scene_of


def magenta(png):
    red, green, blue = np.asarray(Image.open(io.BytesIO(png)), int).transpose(2, 0, 1)
    return (red > green + 40) & (blue > green + 40)


def test_trimesh_finds_each_actor_by_its_id_in_its_place_and_colour():
    scene = scene_of(put("barn", 5, 9, tint="#0000ff"), put("barn", -9, 2, 1, scale=(1, 2, 3), rotation=(10, 20, 30)))

    read = trimesh.load(io.BytesIO(glb.write(scene, CATALOG)), "glb", merge_primitives=False)

    for body in place(scene, CATALOG):
        parts = [read.graph[node] for node in read.graph.transforms.children[body.actor.id]]
        points = np.concatenate([trimesh.transform_points(read.geometry[name].vertices, at) for at, name in parts])
        points = points[:, [0, 2, 1]] * (1, -1, 1)
        assert np.allclose([points.min(axis=0), points.max(axis=0)], [body.low, body.high], atol=1e-4)
        colours = [read.geometry[name].visual.material.baseColorFactor.tolist() for _, name in parts]
        assert ([0, 0, 255, 255] in colours) == bool(body.actor.tint)


@pytest.mark.parametrize("spread", [1, 30])
def test_every_overview_frames_the_whole_scene_whatever_its_size(spread):
    actors = [
        put("shipping_container", x * spread, y * spread, scale=spread / 10, tint="#ff00ff") for x, y in np.eye(2)
    ]
    stray = put("cow", 9000)

    for seen in map(magenta, render_views(scene_of(*actors, stray), CATALOG, width=160, height=90)):
        assert seen.mean() > 0.03
        assert seen[1:-1, 1:-1].sum() == seen.sum()


def test_a_scene_of_stored_stand_ins_is_rendered_and_served(platform, runtime):
    catalog = stand_in_catalog(parse_task(TASK.read_bytes(), "task.yaml"))
    scene = scene_of(put("barn", tint="#ff00ff"), catalog=catalog)
    views = [Viewpoint(eye=(0, -20, 4), target=(0, y, 4)) for y in (0, -40)]
    export, visitor = runtime.client(ExportClient), Client(platform)
    request = RenderRequest(scene=scene, views=views, width=96, height=64)
    with pytest.raises(NotFound, match="pack 'stand_ins'"):
        export.render_scene(request)

    store_catalog(runtime.blobs, catalog)
    address = f"/api/v1/scenes/{store_scene(runtime.blobs, scene)}"

    assert [magenta(png).any() for png in export.render_scene(request)] == [True, False]
    assert export.scene(scene.id) == scene
    assert visitor.get(f"{address}.glb").data == glb.write(scene, catalog)
    picture = visitor.get(f"{address}.png?view=3&size=small")
    assert magenta(picture.data).shape == (360, 640)
    assert (
        visitor.get(f"{address}.png?view=3&size=small", headers={"If-None-Match": picture.headers["ETag"]}).status_code
        == 304
    )
    refused = [f"{address}.stl", f"{address}.png?view=5", f"/api/v1/scenes/{'0' * 64}.glb", "/api/v1/scenes/...json"]
    assert [visitor.get(path).status_code for path in refused] == [404, 422, 404, 404]
