import base64
import json

import numpy as np
import pytest
import trimesh
from PIL import Image

from cubemark_export.scenes.packing.folders import pack_folder
from cubemark_export.scenes.packing.models import read_model
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_tracks.scene.catalog import Pack
from tests.support.processes import cubemark

# Lying flat, with its tip towards glTF's front.
TRIANGLE = np.array([[-1, 0, 0], [0, 0, 3], [1, 0, 0]], "<f4")
FLOAT, SHORT = 5126, 5123


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def gltf(material=None, **attributes):
    """One triangle, written without trimesh."""
    arrays = {"POSITION": TRIANGLE, **attributes}
    primitive = {"attributes": {name: n for n, name in enumerate(arrays)}} | ({"material": 0} if material else {})
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{"pbrMetallicRoughness": material}] if material else [],
        "buffers": [{"uri": data_uri(a.tobytes()), "byteLength": a.nbytes} for a in arrays.values()],
        "bufferViews": [{"buffer": n, "byteLength": a.nbytes} for n, a in enumerate(arrays.values())],
        "accessors": [
            {
                "bufferView": n,
                "count": 3,
                "type": f"VEC{a.shape[1]}",
                "componentType": FLOAT if a.itemsize == 4 else SHORT,
            }
            for n, a in enumerate(arrays.values())
        ],
    }


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Castle").mkdir()
    return tmp_path / "Castle"


@pytest.fixture
def read(folder):
    def read(document, scale=1):
        (folder / "model.gltf").write_text(json.dumps(document), encoding="utf-8-sig")
        return read_model(folder / "model.gltf", folder, scale)

    return read


def save_box(path, *extents):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(trimesh.creation.box(extents).export(file_type="glb"))


@pytest.mark.parametrize(
    ("glossy", "colour"),
    [
        ({"diffuseFactor": [0.5, 0, 0, 1]}, [188, 0, 0]),
        ({"diffuseTexture": {"index": 0}}, [10, 200, 30]),
        ({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.5, 0]}, [255, 188, 0]),
    ],
)
def test_a_specular_glossiness_material_gives_its_colour_and_not_its_fallbacks(read, folder, glossy, colour):
    Image.new("RGB", (2, 2), (10, 200, 30)).save(folder / "paint.png")
    document = gltf({"baseColorFactor": [0, 0, 1, 1]}, TEXCOORD_0=np.zeros((3, 2), "<f4"))
    document["materials"][0]["extensions"] = {"KHR_materials_pbrSpecularGlossiness": glossy}

    assert read(document | {"textures": [{"source": 0}], "images": [{"uri": "paint.png"}]}).colours.tolist() == [colour]


def rigged(armature, unbind):
    """The triangle's base follows the hips. Its tip is shared with a hand, which is raised by 4."""
    joints = np.array([[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]], "<u2")
    weights = np.array([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [1, 0, 0, 0]], "<f4")
    binding = np.tile(np.diag([unbind, unbind, unbind, 1]).astype("<f4").ravel(), (3, 1))
    document = gltf(JOINTS_0=joints, WEIGHTS_0=weights, binding=binding)
    document["accessors"][3]["type"] = "MAT4"
    del document["meshes"][0]["primitives"][0]["attributes"]["binding"]
    nodes = [{"children": [1, 2], **armature}, {"mesh": 0, "skin": 0, "scale": [7, 7, 7]}, {"children": [3]}]
    hand = {"translation": [0, 4 * unbind, 0]}
    return document | {"nodes": [*nodes, hand], "skins": [{"joints": [2, 3], "inverseBindMatrices": 3}]}


@pytest.mark.parametrize(
    ("armature", "unbind", "size", "upward"),
    [
        ({"scale": [0.01] * 3}, 100, [2, 3, 2], True),
        ({"scale": [2, 2, 2]}, 1, [4, 6, 4], True),
        ({"scale": [-1, 1, 1]}, 1, [2, 3, 2], True),
        ({"rotation": [0, 0, 1, 0]}, 1, [2, 3, 2], False),
        ({"rotation": [0, 0.5**0.5, 0, 0.5**0.5]}, 1, [3, 2, 2], True),
    ],
)
def test_a_skinned_mesh_is_placed_by_its_joints_and_not_by_its_node(read, armature, unbind, size, upward):
    mesh = read(rigged(armature, unbind))

    a, b, c = mesh.vertices[mesh.faces[0]]
    assert np.ptp(mesh.vertices, axis=0) == pytest.approx(size, abs=1e-3)
    assert (np.cross(b - a, c - a)[2] > 0) == upward


def test_gltfs_up_and_front_become_ours(read):
    mesh = read(gltf(), scale=2)

    a, b, c = mesh.vertices[mesh.faces[0]]
    assert b.tolist() == [0, -3, 0]
    assert np.cross(b - a, c - a)[2] > 0
    assert mesh.parts.tolist() == [-1]


def test_nested_and_repeated_nodes_are_placed(read):
    nodes = [{"children": [1, 2], "scale": [2, 2, 2]}, {"mesh": 0}, {"mesh": 0, "translation": [0, 5, 0]}]

    assert read(gltf() | {"nodes": nodes}).size == (4, 6, 10)


@pytest.mark.parametrize(
    ("document", "colour"),
    [
        (gltf(), (255, 255, 255)),
        (gltf({"baseColorFactor": [1, 0.2158605, 0.001, 1]}), (255, 128, 3)),
        (gltf(COLOR_0=np.array([[65535, 14146, 0, 65535]] * 3, "<u2")), (255, 128, 0)),
        (gltf({"baseColorFactor": [0.5, 1, 0, 1]}, COLOR_0=np.array([[0.431721, 1, 1]] * 3, "<f4")), (128, 255, 0)),
    ],
)
def test_linear_colours_become_srgb(read, document, colour):
    assert read(document).colour == colour


@pytest.mark.parametrize(
    ("offset", "colour"), [([0, 0], (200, 10, 20)), ([0, 0.5], (5, 6, 250)), ([1.5, 0], (9, 99, 9))]
)
def test_a_face_takes_the_colour_of_its_patch_of_texture(read, folder, offset, colour):
    pixels = np.array([[[200, 10, 20], [9, 99, 9]], [[5, 6, 250], [0, 0, 0]]], np.uint8)
    Image.fromarray(pixels).save(folder / "my atlas.png")
    texture = {"index": 0, "extensions": {"KHR_texture_transform": {"offset": offset}}}
    document = gltf({"baseColorTexture": texture}, TEXCOORD_0=np.array([[0.1, 0.1], [0.4, 0.1], [0.1, 0.4]], "<f4"))

    assert read(document | {"textures": [{"source": 0}], "images": [{"uri": "my%20atlas.png"}]}).colour == colour


def test_a_texture_inside_a_glb_is_read(folder):
    box = trimesh.creation.box()
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=Image.new("RGB", (4, 4), (10, 120, 230)))
    box.visual = trimesh.visual.TextureVisuals(uv=np.full((8, 2), 0.5), material=material)
    box.export(folder / "box.glb")

    assert read_model(folder / "box.glb", folder, 1).colour == (10, 120, 230)


def test_only_closed_convex_pieces_become_parts(folder):
    pieces = [trimesh.creation.box(), trimesh.creation.annulus(2, 3, 1, sections=6)]
    trimesh.util.concatenate(pieces).export(folder / "two.glb")

    mesh = read_model(folder / "two.glb", folder, 1)

    assert mesh.parts.tolist() == [0] * 12 + [-1] * 48


@pytest.mark.parametrize(
    ("uri", "complaint"),
    [
        ("../beside.bin", "is outside"),
        ("link.bin", "is outside"),
        ("gone.bin", "is missing"),
        ("x://y", "nothing is fetched"),
    ],
)
def test_nothing_is_read_from_outside_the_folder(read, folder, uri, complaint):
    (folder.parent / "beside.bin").write_bytes(TRIANGLE.tobytes())
    (folder / "link.bin").symlink_to(folder.parent / "beside.bin")

    with pytest.raises(BadInput, match=complaint):
        read(gltf() | {"buffers": [{"uri": uri, "byteLength": 36}]})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"extensionsRequired": ["KHR_draco_mesh_compression"]}, "without compression"),
        ({"asset": {"version": "1.0"}}, "not glTF 2"),
        ({"nodes": [{}]}, "no triangles"),
        ({"nodes": [{"mesh": 0, "scale": [1e4, 1, 1]}]}, "--scale"),
        ({"nodes": [{"mesh": 0, "children": [1]}, {"children": [0]}]}, "form a tree"),
        ({"bufferViews": []}, "damaged"),
        ({"meshes": 3}, "damaged"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(read, change, complaint):
    with pytest.raises(BadInput, match=complaint):
        read(gltf() | change)


def test_a_huge_model_is_refused_before_it_is_unpacked(read):
    with pytest.raises(TooLarge):
        read(gltf() | {"accessors": [{"count": 10**10, "type": "VEC3", "componentType": FLOAT}]})


def test_names_come_from_files_and_folders_unless_overridden(folder):
    save_box(folder / "Plants" / "OakTree02.GLB", 1, 2, 3)
    save_box(folder / "stone-wall.glb", 1, 2, 3)
    save_box(folder / "m1.glb", 100, 200, 300)
    (folder / "._m1.glb").write_bytes(b"a Mac's resource fork")
    (folder / "names.yaml").write_text("M1.glb: {ID: punt, Category: boat, traits: [floats], scale: 0.01, turn: 90}")

    oak, punt, wall = Pack.from_data(pack_folder(folder, "castle", 1, folder / "names.yaml")).assets

    assert (oak.id, oak.category, oak.tags, oak.size) == ("oak_tree_02", "plants", ("oak_tree", "tree"), (1, 3, 2))
    assert (wall.name, wall.category) == ("Stone wall", "wall")
    assert (punt.id, punt.category, punt.traits, punt.size) == ("punt", "boat", {"floats"}, (3, 1, 2))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("kep: {}", "names 'kep'"), ("keep: {colour: red}", "colour: unknown"), ("gate: {id: keep}", "both be 'keep'")],
)
def test_a_mistaken_override_is_refused(folder, text, complaint):
    save_box(folder / "keep.glb", 1, 1, 1)
    save_box(folder / "gate.glb", 1, 1, 1)
    (folder / "names.yaml").write_text(text)

    with pytest.raises(BadInput, match=complaint):
        pack_folder(folder, "castle", 1, folder / "names.yaml")


@pytest.mark.slow
def test_a_folder_is_packed_listed_and_drawn(home, folder):
    save_box(folder / "keep.glb", 800, 1200, 600)

    packed = json.loads(cubemark(home, "scene", "pack", "Castle", "--scale", "0.01", "--json").stdout)
    listed = json.loads(cubemark(home, "scene", "catalog", packed["path"], "--sheet", "a.png", "--json").stdout)

    assert packed["path"] == "castle.pack.json"
    assert [(asset["id"], asset["size_m"]) for asset in listed["assets"]] == [("keep", [8, 6, 12])]
    sheet = Image.open(folder.parent / "a.png")
    assert sheet.getpixel((80, 80)) != sheet.getpixel((2, 2))


@pytest.mark.slow
@pytest.mark.parametrize("words", [("catalog", "moon"), ("catalog", "--kind", "dragons"), ("pack", "Castle")])
def test_bad_input_exits_2(home, folder, words):
    done = cubemark(home, "scene", *words)

    assert done.returncode == 2
    assert "Traceback" not in done.stderr
