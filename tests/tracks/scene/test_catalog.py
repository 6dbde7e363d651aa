import dataclasses
import json

import numpy as np
import pytest
import trimesh

from cubemark_schema.errors import BadInput, NotFound
from cubemark_tracks.scene.catalog import Catalog, Mesh, Pack, builtin_catalog, kit, parse_pack, stand_in_catalog
from cubemark_tracks.scene.catalog.palette import RED
from cubemark_tracks.scene.tasks import Code4SceneTask

CATALOG = builtin_catalog()


def is_solid_at(mesh, points):
    inside = [(np.asarray(points) @ normals.T < offsets - 1e-3).all(axis=1) for _, normals, offsets in parts_of(mesh)]
    return np.any(inside, axis=0)


def parts_of(mesh):
    """Each part's corners, and the outward normals and offsets of its faces."""
    for number in range(mesh.parts.max() + 1):
        triangles = mesh.vertices[mesh.faces[mesh.parts == number]]
        normals, has_area = trimesh.triangles.normals(triangles)
        yield np.unique(triangles.reshape(-1, 3), axis=0), normals, (triangles[has_area, 0] * normals).sum(axis=1)


def points_in(low, high):
    return np.random.default_rng(0).uniform(low, high, (2000, 3))


def task_listing(*lines):
    return Code4SceneTask("case", "", "\n".join(lines), ["pack"], None, {}, 1, None)


def test_there_are_six_packs_of_described_low_poly_assets():
    assert len(CATALOG.packs) == 6
    assert all(len(pack.assets) >= 20 for pack in CATALOG.packs)
    assert len(CATALOG) >= 200
    assert [asset.id for asset in CATALOG if not asset.description or len(asset.mesh.faces) > 500] == []
    assert len({asset.mesh.hash for asset in CATALOG}) == len(CATALOG)


def test_every_asset_stands_centred_on_the_origin():
    for asset in CATALOG:
        low, high = asset.mesh.vertices.min(axis=0), asset.mesh.vertices.max(axis=0)
        assert [*(low + high)[:2], low[2]] == pytest.approx([0, 0, 0], abs=2e-4), asset.id


def test_every_part_is_closed_convex_and_wound_outwards():
    for asset in CATALOG:
        edges = asset.mesh.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()
        assert sorted(edges) == sorted([b, a] for a, b in edges), asset.id
        for corners, normals, offsets in parts_of(asset.mesh):
            assert (corners @ normals.T - offsets).max() < 0.01, asset.id
            assert (normals @ corners.mean(axis=0) < offsets).all(), asset.id


@pytest.mark.parametrize(
    ("model", "volume"),
    [
        (kit.box(RED, 2, 3, 4).turn(30).pitch(40).roll(50), 24),
        (kit.box(RED, 2, 3, 4, top=(0, 0)), 8),
        (kit.box(RED, 2, 3, 4, top=(2, 0)).at(5).mirror_x(), 24),
        (kit.cylinder(RED, 1, 2, sides=6), 3 * 3**0.5),
        (kit.rod(RED, (1, 1, 1), (2, 3, 3), 1), 6),
        (kit.profile(RED, 2, (0, 0), (3, 0), (0, 1)).row(3, x=5), 9),
    ],
)
def test_the_kits_solids_have_the_volumes_that_geometry_gives(model, volume):
    mesh = model.mesh()

    assert trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).volume == pytest.approx(volume, rel=1e-3)


@pytest.mark.parametrize(
    ("asset_id", "axis", "least", "most"),
    [("man", 2, 1.7, 1.9), ("dining_table", 2, 0.72, 0.78), ("car", 1, 4, 4.8), ("shipping_container", 2, 2.58, 2.6)],
)
def test_assets_are_true_to_size(asset_id, axis, least, most):
    assert least <= CATALOG[asset_id].size[axis] <= most


@pytest.mark.parametrize(
    ("shelter", "guest"),
    [("barn", "tractor"), ("warehouse", "truck"), ("boathouse", "rowing_boat"), ("stable", "horse"), ("shed", "man")],
)
def test_a_shelter_lets_its_guest_in_from_the_front(shelter, guest):
    mesh, (width, depth, height) = CATALOG[shelter].mesh, CATALOG[guest].size

    way_in = points_in((-width / 2, -mesh.size[1], 0), (width / 2, depth / 2, height))

    assert not is_solid_at(mesh, way_in).any()
    assert is_solid_at(mesh, points_in((0, 0, 1), (0, mesh.size[1], 1))).any()


@pytest.mark.parametrize("table", ["dining_table", "round_table", "desk"])
@pytest.mark.parametrize("seat", ["chair", "office_chair", "stool"])
def test_a_seat_slides_under_a_table(table, seat):
    table, seat = CATALOG[table], CATALOG[seat]
    points = points_in((-0.3, -0.3, 0), (0.3, 0.3, 1))

    pushed_in = points[is_solid_at(seat.mesh, points)] + [0, table.size[1] / 2, 0]

    assert len(pushed_in)
    assert not is_solid_at(table.mesh, pushed_in).any()


def test_ground_cover_is_flat_unless_it_is_a_crop():
    assert [a.id for a in CATALOG if a.has("ground_cover") and not a.has("soft") and a.size[2] > 0.1] == []


def test_a_tint_repaints_a_car_but_not_its_tyres():
    mesh = CATALOG["car"].mesh

    painted = mesh.painted((1, 2, 3))

    assert mesh.colour == RED
    assert RED not in set(map(tuple, painted.tolist()))
    on_the_ground = mesh.vertices[mesh.faces, 2].min(axis=1) == 0
    assert (painted[on_the_ground] == mesh.colours[on_the_ground]).all()


def test_an_asset_is_known_by_its_id_category_and_synonyms():
    assert all(map(CATALOG["rowing_boat"].is_a, ["Rowing boat", "boat", "dinghy"]))
    assert not CATALOG["boathouse"].is_a("boat")
    assert {asset.id for asset in CATALOG.matching("bed")} == {"bed", "single_bed"}


def test_a_mistyped_id_gets_a_suggestion():
    with pytest.raises(NotFound, match="Did you mean tractor"):
        CATALOG["tracter"]


def test_two_packs_cannot_share_an_id():
    with pytest.raises(BadInput, match="'barn' is in the pack 'farm' and again"):
        Catalog([*CATALOG.packs, Pack("mine", (CATALOG["barn"],))])


def test_a_pack_keeps_its_hash_through_a_file():
    for pack in CATALOG.packs:
        saved = b"\xef\xbb\xbf" + pack.to_data().model_dump_json().encode()
        assert parse_pack(saved, "pack.json").hash == pack.hash


def test_the_built_in_packs_are_the_same_on_every_platform():
    # Saved scenes refer to packs by hash, so this changes only when an asset is changed on purpose.
    assert CATALOG.hash[:16] == "845f115ca8f141d5"


def test_a_hash_notices_shape_and_tags_but_not_a_last_bit():
    def hash_of(width, **changes):
        mesh = kit.box(RED, width, 1, 1).mesh()
        return Pack("p", (dataclasses.replace(CATALOG["crate"], make_mesh=lambda: mesh, **changes),)).hash

    assert hash_of(0.0251 + 1e-16) == hash_of(0.0251 - 1e-16)
    assert len({hash_of(1), hash_of(1.001), hash_of(1, tags=("chest",))}) == 3


def test_a_pack_whose_faces_lack_vertices_is_refused():
    data = Pack("p", (CATALOG["crate"],)).to_data().model_dump()
    data["assets"][0]["mesh"]["faces"][0] = 10_000

    with pytest.raises(BadInput, match=r"p\.json is not a pack.*vertices that exist"):
        parse_pack(json.dumps(data).encode(), "p.json")


def test_a_shared_mesh_cannot_be_changed():
    mesh: Mesh = CATALOG["crate"].mesh

    with pytest.raises(ValueError, match="read-only"):
        mesh.vertices[0] = 1


def test_boxes_stand_in_for_a_tasks_assets():
    catalog = stand_in_catalog(
        task_listing("- barn | Barn | prop | 14.0x10.0x8.0 m | /Game/Barn", "- Mat-1 | Mat | decal | 2x3x0 m | /Game/M")
    )

    assert {asset.id: asset.size for asset in catalog} == {"barn": (14, 10, 8), "Mat-1": (2, 3, 0.01)}
    assert catalog["Mat-1"].has("ground_cover")
    assert CATALOG.comparable
    assert not catalog.comparable
    assert not Catalog([Pack.from_data(catalog.packs[0].to_data())]).comparable


def test_a_task_with_no_palette_is_refused():
    with pytest.raises(BadInput, match="lists no assets"):
        stand_in_catalog(task_listing("A barn."))
