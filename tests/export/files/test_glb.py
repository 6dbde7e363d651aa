import io
import json
import struct

import numpy as np
import pytest
import trimesh

from cubemark_export.files import glb
from cubemark_export.files.gltf import Gltf
from cubemark_tracks.voxel.palette import BLOCKS, CUT_OUT, TRANSPARENT
from tests.support.builds import build_of, random_build
from tests.support.programs import VECTORS, blocks_of, run

STEPS = [tuple(step) for step in np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int)]).tolist()]


def load(data):
    return trimesh.load(io.BytesIO(data), "glb", process=False)


def document(data):
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


@pytest.mark.parametrize("density", [0.2, 0.6, 1])
def test_the_rectangles_cover_each_showing_face_once(density):
    build = random_build(3, density=density, names=["stone", "stone", "glowstone", "glass", "water", "oak_leaves"])
    blocks = blocks_of(build)
    expected = [
        (name, place, step)
        for place, name in blocks.items()
        for step in STEPS
        if (other := blocks.get(tuple(np.add(place, step)))) != name and other in {None, *TRANSPARENT, *CUT_OUT}
    ]

    found = []
    shift = np.add(build.origin, np.multiply(build.cells.shape, [0.5, 0, 0.5]))
    for mesh in load(glb.write(build)).geometry.values():
        assert mesh.vertex_normals[mesh.faces[:, 0]] == pytest.approx(trimesh.triangles.normals(mesh.triangles)[0])
        for corners, normal in zip(mesh.vertices.reshape(-1, 4, 3) + shift, mesh.vertex_normals[::4], strict=True):
            low = (corners.min(axis=0) - np.maximum(normal, 0)).astype(int)
            for offset in np.ndindex(*np.maximum(np.ptp(corners, axis=0), 1).astype(int)):
                found.append((mesh.visual.material.name, tuple(low + offset), tuple(normal)))

    assert sorted(found) == sorted(expected)


def test_a_vector_stands_on_the_origin_with_y_up(vector):
    width, height, depth = vector.cells.shape

    assert load(glb.write(vector)).bounds.tolist() == [[-width / 2, 0, -depth / 2], [width / 2, height, depth / 2]]


def test_materials_are_linear_and_say_what_is_clear_and_what_glows():
    data = glb.write(build_of({(2 * x, 0, 0): name for x, name in enumerate(BLOCKS)}))
    materials = {material["name"]: material for material in document(data)["materials"]}

    # Stone is #8f9297.
    stone = materials["stone"]["pbrMetallicRoughness"]["baseColorFactor"]
    assert stone == pytest.approx([0.2747, 0.2874, 0.3095, 1], abs=1e-4)
    assert {name for name, entry in materials.items() if entry.get("alphaMode") == "BLEND"} == TRANSPARENT
    assert {name for name in materials if "emissiveFactor" in materials[name]} == {"glowstone", "lava", "sea_lantern"}
    assert materials["snow"]["extras"]["minecraftBlockState"] == "minecraft:snow_block"


@pytest.mark.slow
def test_the_harbour_city_has_no_more_triangles_than_in_minebench():
    build, _ = run((VECTORS / "harbour_city.js").read_text(), grid=256, seed=4242)

    assert len(load(glb.write(build)).triangles) <= 195_008


def test_one_mesh_can_stand_in_many_places():
    box, gltf = trimesh.creation.box((2, 4, 6)), Gltf()
    mesh = gltf.mesh("crate", [gltf.primitive(gltf.material("wood", (0.4, 0.2, 0.1)), box.vertices, box.faces)])
    gltf.node("here", mesh)
    gltf.node("there", mesh, [[0, 0, 1, 10], [0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 1]])

    scene = load(gltf.to_bytes())

    assert len(scene.geometry) == 1
    assert scene.bounds.tolist() == [[-1, -2, -3], [13, 2, 3]]
