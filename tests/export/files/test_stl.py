import io

import numpy as np
import pytest
import trimesh

from cubemark_export.files import stl
from cubemark_tracks.voxel.build import Build
from tests.support.builds import build_of, checkerboard, random_build


def load(build, mm=None):
    return trimesh.load(io.BytesIO(stl.write(build, mm)), "stl")


def assert_printable(build, mm=None):
    mesh = load(build, mm)
    scale = mm / max(build.cells.shape) if mm else 1
    # Two triangles on every edge also rules out T-junctions, whose edges have one.
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert mesh.area_faces.min() > 0.1 * scale**2
    assert mesh.volume / scale**3 == pytest.approx(build.block_count, rel=2e-4)
    return mesh


def test_a_vector_is_watertight_and_has_its_volume(vector):
    assert_printable(vector)


@pytest.mark.parametrize("density", [0.1, 0.3, 0.5, 0.7, 0.9])
@pytest.mark.parametrize("mm", [None, 1, 87.3])
def test_a_random_build_is_watertight_and_has_its_volume(density, mm):
    assert_printable(random_build(int(density * 10), density=density), mm)


def test_every_way_that_eight_cells_can_meet_gives_a_true_surface():
    cells = np.zeros((48, 2, 48), np.uint8)
    for pattern in range(256):
        x, z = 3 * (pattern // 16), 3 * (pattern % 16)
        cells[x : x + 2, :, z : z + 2] = np.unpackbits(np.uint8(pattern)).reshape(2, 2, 2)

    mesh = assert_printable(Build.cropped(cells))

    # On a true surface, the triangles at a vertex form one ring: two sheets never touch at a point.
    rings = [
        (3 * one + list(mesh.faces[one]).index(vertex), 3 * other + list(mesh.faces[other]).index(vertex))
        for (one, other), edge in zip(mesh.face_adjacency, mesh.face_adjacency_edges, strict=True)
        for vertex in edge
    ]
    assert len(trimesh.graph.connected_components(rings)) == len(mesh.vertices)


def test_blocks_that_share_an_edge_between_a_floor_and_a_roof_are_parted():
    cells = np.ones((2, 3, 2), np.uint8)
    cells[0, 1, 0] = cells[1, 1, 1] = 0

    assert assert_printable(Build((0, 0, 0), cells)).euler_number == 0


def test_a_checkerboard_is_as_many_cubes_on_a_flat_base():
    mesh = assert_printable(checkerboard(4))

    assert mesh.body_count == 32
    assert mesh.bounds.tolist() == [[-2, -2, 0], [2, 2, 4]]


def test_precision_holds_at_the_far_corners_of_the_largest_grid():
    places = [(0, 0, 0), (1, 1, 0), (510, 510, 2), (511, 511, 3)]

    assert assert_printable(build_of(dict.fromkeys(places, "stone")), mm=33.3).body_count == 4


def test_it_stands_upright_at_the_size_asked_for_and_is_not_mirrored():
    arms = [(x, 0, 0) for x in range(2)] + [(0, y, 0) for y in range(8)] + [(0, 0, z) for z in range(4)]
    x, y, z = np.mean(sorted(set(arms)), axis=0) + 0.5 - [1, 0, 2]

    mesh = load(build_of(dict.fromkeys(arms, "glass")), mm=80)

    assert mesh.bounds.tolist() == [[-10, -20, 0], [10, 20, 80]]
    assert mesh.center_mass == pytest.approx([10 * x, -10 * z, 10 * y])


def test_a_solid_of_many_types_is_twelve_triangles_with_outward_normals():
    data = stl.write(random_build(1, density=1))
    records = np.frombuffer(data, "(3,)<f4, (3,3)<f4, <u2", offset=84)

    assert int.from_bytes(data[80:84], "little") == len(records) == 12
    assert records["f0"] == pytest.approx(trimesh.triangles.normals(records["f1"])[0])
