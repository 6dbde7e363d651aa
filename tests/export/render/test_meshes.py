import math

import numpy as np
import pytest
import trimesh

from cubemark_export.render import meshes, process
from cubemark_export.render.scene import Camera, ColouredMesh, Ground, MeshScene, PlacedMesh, Sky, Sun
from cubemark_schema.errors import BadInput, CubemarkError, TooLarge

CUBE = trimesh.creation.box()
RED, WHITE = (255, 0, 0), (255, 255, 255)
ABOVE = Camera((0, 0, 100), (0, 0, 0), fov=math.degrees(2 * math.atan(0.1)))
"""Sees 20 m of the ground from top to bottom."""


def box(size, centre, colour=RED, tint=None):
    matrix = np.diag([*size, 1.0])
    matrix[:3, 3] = centre
    return PlacedMesh(ColouredMesh(CUBE.vertices, CUBE.faces, colour), matrix, tint)


def picture(scene, camera, width=200, height=200):
    return np.asarray(meshes.render(scene, [camera], width, height)[0]).astype(int)


def is_red(pixels):
    return pixels[..., 0] > pixels[..., 1] + 30


def test_every_view_shows_what_trimeshs_camera_rays_hit():
    random = np.random.default_rng(7)
    corners = random.uniform(-4, 4, (40, 1, 3)) + random.uniform(-3, 3, (40, 3, 3))
    matrix = trimesh.transformations.rotation_matrix(0.7, (1, 2, 3), (1, 0, 0)) @ np.diag([1, -1.5, 0.8, 1])
    triangles = trimesh.transform_points(corners.reshape(-1, 3), matrix).reshape(-1, 3, 3)
    mesh = ColouredMesh(corners.reshape(-1, 3), np.arange(120).reshape(-1, 3), [RED, (0, 255, 0)] * 20)
    # These stand among the triangles, some of which pass behind them.
    cameras = [Camera(tuple(random.uniform(-4, 4, 3)), (0, 0, 0), fov=70) for _ in range(4)]

    pictures = meshes.render(MeshScene([PlacedMesh(mesh, matrix)], ground=None), cameras, 120, 80)

    shares = []
    for camera, rendered in zip(cameras, pictures, strict=True):
        back = trimesh.unitize(camera.eye)
        right = trimesh.unitize(np.cross((0, 0, 1), back))
        rays, _ = trimesh.scene.Camera(resolution=(120, 80), focal=[40 / math.tan(math.radians(35))] * 2).to_rays()
        slopes = rays[:, :2] / -rays[:, 2:]
        order = np.lexsort((slopes[:, 0].round(6), -slopes[:, 1].round(6)))
        nearest = first_hit(triangles, camera.eye, rays[order] @ [right, np.cross(back, right), back])
        expected = ((nearest >= 0) & (nearest % 2 == 0)).reshape(80, 120)
        pixels = np.asarray(rendered).astype(int)
        shares.append(expected.mean())
        assert ((pixels[..., 0] > pixels[..., 1]) == expected).mean() > 0.98
    assert sum(0.1 < share < 0.9 for share in shares) >= 2


def first_hit(triangles, eye, rays):
    """The index of the triangle that each ray meets first, or -1."""
    distances = []
    for a, b, c in triangles:
        system = np.stack(np.broadcast_arrays(rays, a - b, a - c), axis=-1)
        distance, u, v = (np.linalg.inv(system) @ (a - eye)).T
        distances.append(np.where((distance > 0) & (u >= 0) & (v >= 0) & (u + v <= 1), distance, np.inf))
    return np.where(np.isfinite(distances).any(axis=0), np.argmin(distances, axis=0), -1)


def test_from_above_x_is_rightwards_and_y_is_upwards_and_a_rug_shows():
    rows, columns = np.nonzero(is_red(picture(MeshScene([box((2, 4, 0), (5, 3, 0))]), ABOVE)))

    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (140, 159, 50, 89)


@pytest.mark.parametrize("degrees", [30, 60])
def test_a_shadow_is_as_long_as_trigonometry_says(degrees):
    angle = math.radians(degrees)
    sun = Sun((-math.cos(angle), 0, math.sin(angle)))
    scene = MeshScene([box((1, 4, 4), (-0.5, 0, 2))], Ground((150, 150, 150)), sun)

    row = picture(scene, ABOVE)[100, 100:, 1]

    shaded = np.flatnonzero(row < row[-1] - 12)
    assert shaded.max() / 10 == pytest.approx(4 / math.tan(angle), abs=0.25)


def test_open_ground_is_even_and_darkens_at_the_foot_of_a_wall():
    scene = MeshScene([box((1, 8, 3), (-0.5, 0, 1.5))], Ground(WHITE), Sun(intensity=0))

    row = picture(scene, Camera((14, 0, 14), (0, 0, 0)))[101:, 100, 1]

    assert row[:4].mean() < row[-1] - 8
    assert np.ptp(row[40:]) == 0


def test_no_sky_shows_through_the_seams_of_a_closed_room_and_its_tint_colours_it():
    ball = trimesh.creation.icosphere(3, radius=3)
    room = PlacedMesh(ColouredMesh(ball.vertices, ball.faces, WHITE), tint=RED)

    pixels = picture(MeshScene([room], ground=None), Camera((2.8, 0.3, 0), (2.5, 3, 0.2), fov=120))

    assert pixels[..., 0].min() > 0
    assert pixels[..., 1:].max() == 0


def test_a_view_is_the_same_alone_as_after_another():
    scene = MeshScene([box((1, 1, 1), (x, 0, 0.5)) for x in range(-40, 40, 2)])
    close = Camera((1, -3, 2), (0, 0, 0))

    assert meshes.render(scene, [close, ABOVE], 64, 48)[1] == meshes.render(scene, [ABOVE], 64, 48)[0]


def test_an_empty_scene_is_ground_below_the_horizon_and_sky_above():
    pixels = picture(MeshScene([], Ground(RED), sky=Sky((0, 0, 255), (0, 0, 255))), Camera((0, 0, 2), (0, 9, 2)))

    assert (pixels[:100] == (0, 0, 255)).all()
    assert is_red(pixels[110:]).all()


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: Camera((1, 2, 3), (1, 2, 3)), "looks nowhere"),
        (lambda: Camera((1, 2, math.nan), (0, 0, 0)), "finite"),
        (lambda: Camera((1, 2, 1e300), (0, 0, 0)), "within"),
        (lambda: Camera((1, 2, 3), (0, 0, 0), fov=180), "field of view"),
        (lambda: picture(MeshScene([]), ABOVE, width=5000), "pixels a side"),
        (lambda: picture(MeshScene([], sun=Sun((0, 0, 0))), ABOVE), "direction"),
        (lambda: picture(MeshScene([box((1, 1, math.inf), (0, 0, 0))]), ABOVE), "matrix of instance 0"),
        (lambda: picture(MeshScene([box((1, 1, 1), (1e9, 0, 0))]), ABOVE), "must lie within"),
        (lambda: picture(MeshScene([PlacedMesh(ColouredMesh(CUBE.vertices, [(0, 1, 8)], RED))]), ABOVE), "from 0 to 7"),
        (
            lambda: picture(MeshScene([PlacedMesh(ColouredMesh(CUBE.vertices, CUBE.faces, [RED] * 2))]), ABOVE),
            "colours of shape",
        ),
    ],
)
def test_bad_input_is_named(make, complaint):
    with pytest.raises(BadInput, match=complaint):
        make()


def test_too_many_triangles_are_refused():
    heavy = PlacedMesh(ColouredMesh(CUBE.vertices, np.tile(CUBE.faces, (1000, 1)), RED))

    with pytest.raises(TooLarge, match="12,000,000 triangles"):
        picture(MeshScene([heavy] * 1000), ABOVE)


def test_a_missing_deno_is_reported(monkeypatch, tmp_path):
    monkeypatch.setattr(process, "find_deno_bin", lambda: tmp_path / "deno")

    with pytest.raises(CubemarkError, match="cannot start Deno"):
        picture(MeshScene([]), ABOVE)
