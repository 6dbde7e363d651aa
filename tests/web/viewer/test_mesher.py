"""The viewer's decoder, mesher and framing, run in Deno and checked against NumPy."""

import itertools
import json
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from deno import find_deno_bin

from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.codec import encode
from cubemark_tracks.voxel.palette import BLOCKS, CUT_OUT, TRANSPARENT
from tests.support.needs import ROOT


def values(names):
    return [BLOCKS.index(name) + 1 for name in names]


def noise(seed, shape, names, grain=1):
    cells = np.random.default_rng(seed).choice([0, 0, *values(names)], shape).astype(np.uint8)
    return Build.cropped(np.kron(cells, np.ones((grain,) * 3, np.uint8))).cells


MIXED = ["stone", "dirt", "glass", "water", "oak_leaves", "glowstone", "ancient_debris"]
CELLS = {
    "one block": np.ones((1, 1, 1), np.uint8),
    "solid": np.ones((20, 30, 10), np.uint8),
    "widest sheet": np.ones((512, 1, 512), np.uint8),
    "tallest pole": np.ones((1, 512, 1), np.uint8),
    "every block": noise(1, (9, 8, 7), BLOCKS),
    "lumps": noise(2, (6, 5, 7), MIXED, grain=3),
    "stone lumps": noise(4, (5, 5, 5), ["stone"], grain=3),
    "more quads than one part holds": np.indices((130, 1, 130), np.uint8).sum(0, np.uint8) % 2 + 1,
}
GOOD = encode(Build((0, 0, 0), CELLS["solid"]))
BAD_FILES = {
    "a web page": (b"<!doctype html><title>Sign in to this network</title>", "damaged"),
    "newer": (GOOD[:5] + b"\x02" + GOOD[6:], "newer format"),
    "cut short": (GOOD[:-6], "damaged"),
    "oversized": (GOOD[:12] + b"\xff" * 6 + GOOD[18:], "damaged"),
    "too few cells": (GOOD[:18] + zlib.compress(bytes([1, 9])), "damaged"),
    "too many cells": (GOOD[:18] + zlib.compress(bytes([1, 255] * 30)), "damaged"),
    "unknown block": (GOOD[:18] + zlib.compress(bytes([78, 199] * 30)), "damaged"),
    "checkerboard": (encode(Build((0, 0, 0), np.indices((160,) * 3, np.uint8).sum(0, np.uint8) % 2)), "too intricate"),
}

each_build = pytest.mark.parametrize("name", CELLS)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cubes")
    contents = {name: encode(Build((0, 0, 0), cells)) for name, cells in CELLS.items()}
    contents |= {name: data for name, (data, _) in BAD_FILES.items()}
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    script = Path(__file__).with_name("report_mesh.ts")
    imports = {"@drawing/": f"{ROOT.as_uri()}/shared/cubemark_tracks/voxel/drawing/"}
    (folder / "imports.json").write_text(json.dumps({"imports": imports}))
    command = [find_deno_bin(), "run", "--no-config", "--import-map=imports.json", "--allow-read=.", script, *contents]
    return dict(zip(contents, json.loads(subprocess.check_output(command, cwd=folder)), strict=True))


def unpack(numbers):
    """Each quad's four corners, its cell, its face, and the openness of each corner."""
    quads = np.array(numbers, int).reshape(-1, 4, 4)
    bits = quads[..., 3]
    return quads[..., :3], bits[:, 0] & 127, bits[:, 0] >> 7 & 7, bits >> 10 & 3


def paint(numbers, shape):
    """For each face and cell, the sum of the blocks drawn there. Overlapping quads would add up."""
    corners, cells, faces, _ = unpack(numbers)
    painted = np.zeros((6, *shape), int)
    along = np.eye(3, dtype=int)[faces // 2]
    lows = corners.min(axis=1) - along * (faces % 2)[:, None]
    highs = lows + np.ptp(corners, axis=1) + along
    for face, cell, low, high in zip(*(array.tolist() for array in (faces, cells, lows, highs)), strict=True):
        painted[face, *map(slice, low, high)] += cell
    return painted


@each_build
def test_the_size_and_block_count_are_read(reports, name):
    assert tuple(reports[name]["size"]) == CELLS[name].shape
    assert reports[name]["blockCount"] == np.count_nonzero(CELLS[name])


@each_build
def test_quads_cover_each_showing_face_exactly_once(reports, name):
    cells = CELLS[name]
    painted = paint(reports[name]["vertices"], cells.shape)

    for face, (axis, step) in enumerate(itertools.product(range(3), (-1, 1))):
        neighbours = np.roll(np.pad(cells, 1), -step, axis)[1:-1, 1:-1, 1:-1]
        shows = (neighbours != cells) & np.isin(neighbours, [0, *values(TRANSPARENT | CUT_OUT)])
        assert np.array_equal(painted[face], cells * shows)


@pytest.mark.parametrize("name", ["one block", "solid", "widest sheet", "tallest pole"])
def test_a_box_is_six_quads(reports, name):
    assert len(unpack(reports[name]["vertices"])[0]) == 6


def test_both_triangles_of_each_quad_face_outwards(reports):
    corners, _, faces, _ = unpack(reports["lumps"]["vertices"])
    outwards = np.eye(3)[faces // 2] * (faces % 2 * 2 - 1)[:, None]

    for second in (1, 2):
        normals = np.cross(corners[:, second] - corners[:, 0], corners[:, second + 1] - corners[:, 0])
        assert np.array_equal(np.sign(normals), outwards)


def test_a_corner_is_shaded_by_the_blocks_that_stand_over_it(reports):
    corners, _, faces, openness = unpack(reports["stone lumps"]["vertices"])
    solid = np.pad(CELLS["stone lumps"] > 0, 1)

    for quad, face, found in zip(corners, faces, openness, strict=True):
        for (x, y, z), corner_openness in zip(quad, found, strict=True):
            over = solid[x : x + 2, y : y + 2, z : z + 2].take(face % 2, face // 2)
            is_closed = over.diagonal().all() or np.fliplr(over).diagonal().all()
            assert corner_openness == (0 if is_closed else 3 - over.sum())
    assert set(openness.flat) == {0, 1, 2, 3}


@each_build
def test_a_slice_is_closed_by_the_blocks_of_its_top_layer(reports, name):
    cells = CELLS[name]
    layer = (cells.shape[1] - 1) // 2
    expected = np.zeros((6, *cells.shape), int)
    expected[3, :, layer] = cells[:, layer]

    assert np.array_equal(paint(reports[name]["cutVertices"], cells.shape), expected)


@each_build
def test_the_frame_holds_the_whole_build_from_every_side_with_little_to_spare(reports, name):
    width, _, depth = CELLS[name].shape
    points = np.unique(unpack(reports[name]["vertices"])[0].reshape(-1, 3), axis=0)
    yaws = np.linspace(0, 2 * np.pi, 24, endpoint=False)[:, None]
    turned = (points[:, 0] - width / 2 + 1j * (points[:, 2] - depth / 2)) * np.exp(1j * yaws)

    for frame in reports[name]["frames"]:
        tilted = (turned.imag + 1j * (points[:, 1] - frame["aim"])) * np.exp(-1j * frame["pitch"])
        half_height = (frame["distance"] - tilted.real) * np.tan(frame["fieldOfView"] / 2)
        reach = np.maximum(abs(turned.real) / frame["aspect"], abs(tilted.imag)) / half_height
        assert half_height.min() > 0
        assert 0.85 < reach.max() < 1


@pytest.mark.parametrize("name", BAD_FILES)
def test_what_cannot_be_shown_is_refused_in_plain_words(reports, name):
    assert BAD_FILES[name][1] in reports[name]["error"]
