from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from cubemark_export import pictures
from cubemark_export.render import blocks
from cubemark_export.render.scene import Camera
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.palette import BLOCKS


def build_of(shape, **parts):
    cells = np.zeros(shape, np.uint8)
    for name, where in parts.items():
        cells[where] = BLOCKS.index(name) + 1
    return Build((0, 0, 0), cells)


def pixels_of(file):
    return np.asarray(Image.open(BytesIO(file))).astype(int)


def middle_of(pixels, channel):
    """The mean row and column of the pixels that are mostly red, green or blue."""
    others = np.delete(pixels[..., :3], channel, axis=-1).max(axis=-1)
    return np.argwhere(pixels[..., channel] > 1.3 * others + 20).mean(axis=0)


def from_the_front(build):
    """Seen along -z from afar, ten pixels to a block."""
    width, height, depth = build.cells.shape
    fov = np.degrees(2 * np.arctan(height / 2 / 400))
    camera = Camera((width / 2, height / 2, depth + 400), (width / 2, height / 2, 0), fov, up=(0, 1, 0))
    return np.asarray(blocks.render(build, [camera], 10 * width, 10 * height)[0]).astype(int)


AXES = build_of((9, 9, 9), red_wool=np.s_[1:, 0, 0], lime_wool=np.s_[0, 1:, 0], blue_wool=np.s_[0, 0, 1:])


def test_a_png_is_upright_not_mirrored_and_the_same_each_time():
    file = pictures.png(AXES, 160)

    pixels = pixels_of(file)
    (x_row, x_column), (y_row, y_column), (z_row, z_column) = (middle_of(pixels, axis) for axis in range(3))
    assert pixels.shape == (120, 160, 4)
    assert z_column < y_column < x_column
    assert y_row < min(x_row, z_row)
    assert pictures.png(Build((5, 6, 7), AXES.cells), 160) == file


def test_a_png_has_smooth_edges_and_a_shadow_on_a_clear_background():
    pixels = pixels_of(pictures.png(build_of((4, 4, 4), snow=np.s_[:]), 160))

    alpha, is_shade = pixels[..., 3], pixels[..., 0] < 20
    assert not np.r_[alpha[0], alpha[-1], alpha[:, 0], alpha[:, -1]].any()
    assert ((alpha > 60) & (alpha < 200) & (pixels[..., 0] > 150)).sum() > 50
    assert np.argwhere(is_shade & (alpha > 30))[:, 1].mean() > 100


def test_glass_and_water_show_what_is_behind_them_and_each_adds_its_opacity():
    build = build_of((8, 8, 3), glass=np.s_[:4, :, 2], water=np.s_[2:6, :, 1], red_wool=np.s_[:, :4, 0])

    pixels = from_the_front(build)

    glass, both, water, neither = pixels[15, [15, 35, 55, 75], 3] / 255
    assert (glass, both, water, neither) == pytest.approx((0.36, 1 - 0.64 * 0.22, 0.78, 0), abs=0.02)
    assert pixels[65, 15, 0] > pixels[65, 15, 2]
    assert pixels[65, 55, 0] > pixels[15, 55, 0] + 15


def test_a_lamp_shines_in_the_shade_and_lights_the_wall_beside_it():
    porch = {"stone": np.s_[:, :, 0], "dirt": np.s_[:, 7, :]}

    dark = from_the_front(build_of((24, 8, 14), **porch))
    lit = from_the_front(build_of((24, 8, 14), **porch, glowstone=np.s_[12, 3, 1]))

    assert lit[45, 125, 0] > 220
    assert lit[45, 145, 0] > dark[45, 145, 0] + 5
    assert lit[45, 15, 0] == dark[45, 15, 0]


def test_every_block_can_be_drawn_and_looks_like_no_other():
    cells = np.zeros((len(BLOCKS), 8, 1), np.uint8)
    cells[:, 4, 0] = np.arange(1, len(BLOCKS) + 1)

    faces = from_the_front(Build((0, 0, 0), cells))[32:38].reshape(6, -1, 10, 4)[:, :, 2:8].mean(axis=(0, 2))

    assert faces[:, 3].min() > 80
    assert len(np.unique(faces, axis=0)) == len(BLOCKS)


def test_a_gif_loops_through_one_turn_on_white():
    turntable = Image.open(BytesIO(pictures.gif(AXES, 96)))

    frames = [np.asarray(frame.convert("RGB")).astype(int) for frame in ImageSequence.Iterator(turntable)]
    leads = [middle_of(frame, 0)[1] - middle_of(frame, 2)[1] for frame in frames[::24]]
    assert (len(frames), turntable.size, turntable.info["loop"]) == (48, (96, 72), 0)
    assert leads[0] > 0 > leads[1]
    assert all((frame[0, 0] == 255).all() for frame in frames)


@pytest.mark.parametrize(("export", "side"), [(pictures.png, 144), (pictures.gif, 96)])
def test_a_checkerboard_is_refused(export, side):
    odd = (np.arange(side) % 2).astype(np.uint8)

    with pytest.raises(TooLarge, match="too intricate"):
        export(Build((0, 0, 0), odd[:, None, None] ^ odd[:, None] ^ odd))


@pytest.mark.parametrize(("export", "size"), [(pictures.png, 0), (pictures.png, 5000), (pictures.gif, 2000)])
def test_a_size_out_of_range_is_refused(export, size):
    with pytest.raises(BadInput, match="pixels wide"):
        export(AXES, size)


@pytest.mark.slow
def test_a_picture_drawn_in_bands_matches_a_small_one_drawn_whole():
    large = Image.open(BytesIO(pictures.png(AXES, 1600))).reduce(8)

    difference = np.asarray(large)[..., 3] - pixels_of(pictures.png(AXES, 200))[..., 3]

    assert np.abs(difference).max() < 70
    assert np.abs(difference).mean() < 1


@pytest.mark.slow
def test_the_far_corners_of_the_largest_grid_are_drawn():
    build = build_of((512, 512, 512), blue_wool=np.s_[:20, :20, -20:], red_wool=np.s_[-20:, -20:, :20])

    pixels = pixels_of(pictures.png(build, 320))

    (red_row, red_column), (blue_row, blue_column) = middle_of(pixels, 0), middle_of(pixels, 2)
    assert red_row < 60 < 180 < blue_row
    assert blue_column < 80 < 240 < red_column
