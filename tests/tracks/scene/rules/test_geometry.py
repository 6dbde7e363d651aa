import itertools
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from cubemark_tracks.scene.catalog import Catalog, Mesh, Pack
from cubemark_tracks.scene.catalog.kit import box
from cubemark_tracks.scene.placement import place
from cubemark_tracks.scene.rules import describe, measure
from cubemark_tracks.scene.rules.solids import meets
from tests.support.stages import CATALOG, height, put, scene_of


def faults(*actors, catalog=CATALOG):
    found = measure(scene_of(*actors, catalog=catalog), catalog)
    return sorted(
        [f"{each.actor} floats" for each in found.floating]
        + [f"{each.actor} {each.kind}" for each in found.collisions]
        + [f"{actor} out" for actor in found.out_of_bounds]
    )


def loose(catalog):
    """The same assets as bare triangles, as in a user's pack."""
    meshes = {asset: replace(asset.mesh, parts=np.full(len(asset.mesh.faces), -1)) for asset in catalog}
    return Catalog([Pack("loose", tuple(replace(asset, make_mesh=lambda m=m: m) for asset, m in meshes.items()))])


def thrown(random, asset, reach):
    pose = {"rotation": tuple(random.uniform(-180, 180, 3)), "scale": tuple(random.uniform(0.5, 2, 3))}
    return put(asset, *random.uniform(-reach, reach, 3)) | pose


def test_actors_are_placed_where_trimesh_puts_them():
    random = np.random.default_rng(1)
    for body in place(scene_of(*(thrown(random, "cart", 9) for _ in range(10))), CATALOG):
        matrix = trimesh.transformations.compose_matrix(
            scale=body.actor.scale, angles=np.radians(body.actor.rotation), translate=body.actor.position
        )
        vertices = trimesh.transform_points(body.asset.mesh.vertices, matrix)
        assert np.allclose([body.low, body.high], [vertices.min(axis=0), vertices.max(axis=0)])


def test_boxes_meet_unless_an_axis_separates_them():
    block = replace(CATALOG["crate"], make_mesh=box((9, 9, 9), 1, 0.6, 0.3).mesh)
    catalog, random, outcomes = Catalog([Pack("blocks", (block,))]), np.random.default_rng(2), []
    for _ in range(150):
        a, b = place(scene_of(thrown(random, "crate", 0.7), thrown(random, "crate", 0.7), catalog=catalog), catalog)
        edges = [*a.matrix[:3, :3].T, *b.matrix[:3, :3].T]
        axes = np.array([np.cross(*pair) for pair in itertools.combinations(edges, 2)])
        one, other = (body.to_world(block.mesh.vertices) @ axes.T for body in (a, b))
        outcomes.append(((one.max(0) >= other.min(0)) & (other.max(0) >= one.min(0))).all())
        assert meets(a, b)[0] == outcomes[-1]
    assert 30 < sum(outcomes) < 120


def crosses(a, b):
    """Every edge of one against every triangle of the other, by Möller and Trumbore."""
    edged, faced = (body.to_world(body.asset.mesh.vertices)[body.asset.mesh.faces] for body in (a, b))
    start, step = edged.reshape(-1, 1, 3), (np.roll(edged, 1, axis=1) - edged).reshape(-1, 1, 3)
    first, second, offset = faced[:, 1] - faced[:, 0], faced[:, 2] - faced[:, 0], start - faced[:, 0]
    p, q = np.cross(step, second), np.cross(offset, first)
    with np.errstate(all="ignore"):
        u, v, t = np.array([(offset * p).sum(2), (step * q).sum(2), (second * q).sum(2)]) / (first * p).sum(2)
        return ((u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0) & (t <= 1)).any()


@pytest.mark.parametrize("form", [lambda catalog: catalog, loose], ids=["convex parts", "bare triangles"])
def test_hollow_meshes_meet_when_their_triangles_cross(form):
    catalog = form(Catalog([Pack("two", (CATALOG["chair"], CATALOG["dining_table"]))]))
    random, outcomes = np.random.default_rng(3), []
    for _ in range(40):
        pair = thrown(random, "chair", 0.6), thrown(random, "dining_table", 0.6)
        a, b = place(scene_of(*pair, catalog=catalog), catalog)
        outcomes.append(crosses(a, b) or crosses(b, a))
        assert meets(a, b)[0] == outcomes[-1]
    assert 5 < sum(outcomes) < 35


CRATE, TABLE = height("crate"), height("dining_table")
LAYOUTS = {
    "chair under a table": ([put("dining_table"), put("chair", 0, 0.45)], []),
    "chair through a table": ([put("dining_table"), put("chair", 0, -0.1)], ["a1 overlaps"]),
    "cart in a barn": ([put("barn", turn=30), put("cart", turn=30)], []),
    "cart through a barn's wall": ([put("barn"), put("cart", 5, turn=90)], ["a1 overlaps"]),
    "mug within a cottage's solid": ([put("cottage"), put("mug")], ["a1 overlaps"]),
    "crates side by side and stacked": ([put("crate"), put("crate", 0.8), put("crate", 0, 0, CRATE)], []),
    "slightly sunk": ([put("crate", z=-0.03), put("crate", z=CRATE - 0.08)], []),
    "slightly raised": ([put("dining_table"), put("vase", z=TABLE + 0.04)], []),
    "raised": ([put("dining_table"), put("vase", z=TABLE + 0.07)], ["a1 floats"]),
    "a floating stack": ([put("crate", z=1), put("crate", z=1 + CRATE)], ["a0 floats", "a1 floats"]),
    "a stack listed from the top": ([put("crate", z=CRATE * level) for level in (3, 2, 1, 0)], []),
    "a bridge of two supports": ([put("crate", -0.8), put("crate", 0.8), put("pallet", z=CRATE, scale=1.5)], []),
    "stuck to a wall": ([put("wall"), put("crate", 0, -0.46, 1)], ["a1 floats"]),
    "within a table's box, but on nothing": ([put("dining_table"), put("mug", z=0.3)], ["a1 floats"]),
    "on a needle": ([put("crate", scale=(0.01, 0.01, 5)), put("cow", z=5 * CRATE)], ["a1 floats"]),
    "a painting on a wall": ([put("wall"), put("painting", 0, -0.12, 1.2)], []),
    "a painting on nothing": ([put("wall"), put("painting", 0, -1, 1.2)], ["a1 floats"]),
    "on a road, and in it": ([put("road"), put("car", -3, z=height("road")), put("car", 3), put("road", 9)], []),
    "fences that join": ([put("fence"), put("fence", 2.8), put("fence", -1.4, 1.4, turn=90)], []),
    "a fence twice": ([put("fence"), put("fence", 0.1, 0.05)], ["a1 duplicates"]),
    "trees that brush": ([put("oak_tree"), put("oak_tree", 4), put("bench", -1.5)], []),
    "a tree through a house": ([put("house"), put("oak_tree")], ["a1 overlaps"]),
    "a boat and a car at sea": ([put("sea"), put("fishing_boat", z=-0.5), put("car", 9)], ["a2 in_water"]),
    "a man on a pier": ([put("sea"), put("pier"), put("man", z=height("pier"))], []),
    "buried": ([put("cow", z=-1), put("boulder", 9, z=-0.9)], ["a0 sunk"]),
    "off the plate": ([put("cow", 51), put("barn", 0, 49), put("sea", 0, -45)], ["a0 out", "a1 out"]),
}


@pytest.mark.parametrize(("actors", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_what_is_a_fault(actors, expected):
    assert faults(*actors) == expected


def test_bare_triangles_support_and_enclose():
    cube = trimesh.creation.box()
    mesh = Mesh.of(cube.vertices, cube.faces, np.zeros((12, 3)), [False] * 12, [-1] * 12)
    catalog = Catalog([Pack("cube", (replace(CATALOG["crate"], make_mesh=lambda: mesh),))])
    actors = (
        put("crate", scale=3),
        put("crate", z=3),
        put("crate", 0.9, 0.9, 0.04, scale=0.5),
    )

    assert faults(*actors, catalog=catalog) == ["a2 overlaps"]


def test_a_description_says_how_far_to_lower_an_actor():
    scene = scene_of(put("dining_table"), put("vase", z=TABLE + 0.5), put("cow", 9, z=2), put("cow", -9, z=2))

    text = describe(measure(scene, CATALOG), most=2)

    assert "Floating: 3\n- a1 is 0.5 m above a0\n- a2 is 2 m above the ground\n- and 1 more\nCollisions: 0" in text
