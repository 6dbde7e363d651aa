import base64
import hashlib
import io

import numpy as np
import pytest
from PIL import Image

from cubemark_schema.puzzle.puzzles import CopyPuzzle
from cubemark_tracks.puzzle.pictures import pictures
from cubemark_tracks.puzzle.prompts import DRAWING
from tests.support.puzzles import STEP, TWO_CORNERS


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(picture.base64))).convert("RGB"))


def test_only_a_build_to_copy_has_pictures():
    assert pictures(TWO_CORNERS) == ()


def test_the_pixels_change_only_with_the_drawing_s_version():
    drawn = np.array([pixels(picture) for picture in pictures(STEP)])

    assert drawn.shape == (4, 1024, 1024, 3)
    assert (DRAWING, hashlib.sha256(drawn.tobytes()).hexdigest()[:16]) == (1, "54ef8c1176d15a70")


@pytest.mark.slow
def test_the_corner_that_a_caption_names_is_the_lowest_in_its_picture():
    corners = {(0, 0): "red", (3, 0): "blue", (0, 2): "green", (3, 2): "yellow"}
    tops = {"red": (229, 56, 59), "blue": (58, 114, 240), "green": (53, 180, 74), "yellow": (255, 223, 51)}
    puzzle = CopyPuzzle(size=(4, 1, 3), boxes=[(colour, x, 0, z, x, 0, z) for (x, z), colour in corners.items()])
    named = []

    for picture in pictures(puzzle):
        image = pixels(picture)
        x, z = max(corners, key=lambda corner: np.argwhere((image == tops[corners[corner]]).all(axis=2))[:, 0].mean())
        named.append((x, z))
        assert picture.caption.endswith(f"x = {x} and z = {z}.")
    assert sorted(named) == sorted(corners)


@pytest.mark.slow
@pytest.mark.parametrize(
    "size", [(1, 1, 1), (32, 32, 32), (32, 1, 1), (1, 32, 1), (32, 1, 32), (12, 12, 12), (2, 11, 20)]
)
def test_a_box_of_any_size_stays_inside_the_picture_with_its_labels(size):
    for picture in pictures(CopyPuzzle(size=size, boxes=[("red", 0, 0, 0, *(side - 1 for side in size))])):
        image = pixels(picture)
        assert (image[[0, -1]] == 255).all()
        assert (image[:, [0, -1]] == 255).all()
