"""The four pictures of a build to copy.

Every pixel is set here, lettering included, and Pillow only writes the PNG. So the pictures look the same whatever
library or fonts are installed.
"""

import base64
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cubemark_schema.models import Picture
from cubemark_schema.puzzle.puzzles import Cell, CopyPuzzle, Puzzle
from cubemark_tracks.puzzle.families.copy import COLOURS, blocks_of
from cubemark_tracks.puzzle.prompts import captions
from cubemark_tracks.puzzle.views import NOTHING, STEPS, VIEWS, Frame, Ints, View, filled, nearest_faces

Pixels = NDArray[np.uint8]

SIDE = 1024
"""In pixels. Some providers shrink a picture of this size to 768, at which lines and numbers are still clear."""
_MARGIN = 80
_LARGEST_SCALE = 26

_PAPER, _INK, _TILE_EDGE, _TILE, _OTHER_TILE, _FIRST_COLOUR = range(6)
_SHADES = (0.66, 1.0, 0.84)
"""The brightness of the faces that look right, up and left."""
_PALETTE = bytes.fromhex("ffffff 111111 8c8c8c ececec dcdcdc") + bytes(
    round(channel * shade) for colour in COLOURS.values() for shade in _SHADES for channel in bytes.fromhex(colour[1:])
)

_LETTERS = "0123456789xyz"
_LETTERING = """
.###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###. ..... ..... .....
#...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...# ..... #...# .....
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# #...# #...# #####
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### .#.#. #...# ...#.
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....# ..#.. .#### ..#..
#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....# .#.#. ....# .#...
.###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###. #...# .###. #####
"""
_GLYPHS = np.array([[mark == "#" for mark in f"{row} "] for row in _LETTERING.strip().split("\n")])


def pictures(puzzle: Puzzle) -> tuple[Picture, ...]:
    """The pictures that go with a puzzle's question. Only `copy` has any."""
    if not isinstance(puzzle, CopyPuzzle):
        return ()
    return tuple(
        Picture(caption=caption, media_type="image/png", base64=base64.b64encode(_png(puzzle, view)).decode())
        for view, caption in zip(VIEWS, captions(puzzle), strict=True)
    )


def _png(puzzle: CopyPuzzle, view: View) -> bytes:
    image, file = Image.fromarray(_draw(puzzle, view)), io.BytesIO()
    image.putpalette(_PALETTE)
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _draw(puzzle: CopyPuzzle, view: View) -> Pixels:
    """One view, as indexes into the palette."""
    size, blocks = view.size(puzzle.size), blocks_of(puzzle)
    frame = _frame(size)
    canvas = np.full((SIDE, SIDE), _PAPER, np.uint8)
    _draw_floor(canvas, size, frame)
    _label_axes(canvas, view, size, frame)

    colours = np.zeros(puzzle.size, np.int32)
    for cell, colour in blocks.items():
        colours[cell] = list(COLOURS).index(colour)
    shades = _FIRST_COLOUR + 3 * view.turned(colours).reshape(-1, 1) + np.arange(3)
    faces = nearest_faces(view.turned(filled(blocks, puzzle.size)), frame)
    _draw_faces(canvas, faces, shades, _INK, 3 if frame.scale > 5 else 2)
    return canvas


def _frame(size: Cell) -> Frame:
    """The box in the middle of the picture, at a scale that is the same from every side."""
    longest = max(max(Frame.around(turned, 1)[:2]) for turned in (size, size[::-1]))
    tight = Frame.around(size, min((SIDE - 2 * _MARGIN) // longest, _LARGEST_SCALE))
    left, top = (SIDE - tight.width) // 2 + _MARGIN // 4, (SIDE - tight.height) // 2 - _MARGIN // 4
    return Frame(SIDE, SIDE, tight.left + left, tight.top + top, tight.scale)


def _draw_floor(canvas: Pixels, size: Cell, frame: Frame) -> None:
    """The floor is the top of a layer of cubes, one cell down."""
    layer = np.ones((size[0], 1, size[2]), np.int32)
    faces = nearest_faces(layer, frame._replace(top=frame.top + 6 * frame.scale), axes=[1])
    tiles = np.where(np.indices(layer.shape).sum(axis=0) % 2, _OTHER_TILE, _TILE)
    _draw_faces(canvas, faces, np.repeat(tiles, 3), _TILE_EDGE, 2)


def _draw_faces(canvas: Pixels, faces: Ints, shades: NDArray[np.integer], ink: int, thickness: int) -> None:
    """Fill each face with its shade, and draw a line wherever one face meets another."""
    # Most of a picture is blank, so the work is kept to the rows and columns that are not.
    rows, columns = (np.flatnonzero(faces.max(axis=axis) != NOTHING) for axis in (1, 0))
    used = np.s_[rows[0] - thickness : rows[-1] + thickness + 1, columns[0] - thickness : columns[-1] + thickness + 1]
    canvas, faces = canvas[used], faces[used]
    np.copyto(canvas, shades.astype(np.uint8).ravel().take(faces), where=faces != NOTHING)
    before, after = thickness // 2, thickness - thickness // 2
    canvas[before:-after][faces[thickness:] != faces[:-thickness]] = ink
    canvas[:, before:-after][faces[:, thickness:] != faces[:, :-thickness]] = ink


def _label_axes(canvas: Pixels, view: View, size: Cell, frame: Frame) -> None:
    """Number the floor's two near edges, and stand a ruler at its left corner. No cube can hide these."""

    def pixel(*point: float) -> tuple[int, int]:
        right, down = np.array(point) @ STEPS * frame.scale
        return frame.left + int(right), frame.top + int(down)

    zoom = max(1, min(frame.scale // 3, 4))
    first, height, second = size
    for axis, direction in ((0, view.faces[0]), (2, view.faces[2])):
        for row in range(size[axis]):
            text = f"{direction[1]}{row if direction[0] == '+' else size[axis] - 1 - row}"
            x, y = pixel(row + 0.5, 0, second) if axis == 0 else pixel(first, 0, row + 0.5)
            half_width = 3 * zoom * len(text)
            _write(
                canvas,
                text,
                *((x - 4 * zoom, y + 8 * zoom) if axis == 0 else (x + half_width + 4 * zoom, y + 4 * zoom)),
                zoom,
            )

    x, bottom = pixel(0, 0, second)
    canvas[pixel(0, height, second)[1] : bottom, x - 1 : x + 1] = _TILE_EDGE
    for layer in range(height + 1):
        y = pixel(0, layer, second)[1]
        canvas[y - 1 : y + 1, x - 4 * zoom : x] = _TILE_EDGE
        if layer < height:
            _write(canvas, f"y{layer}", x - 3 * zoom * (len(str(layer)) + 2), y - 3 * frame.scale, zoom)


def _write(canvas: Pixels, text: str, x: int, y: int, zoom: int) -> None:
    """Write text with its middle at a pixel."""
    marks = np.hstack([_GLYPHS[:, 6 * _LETTERS.index(letter) :][:, :6] for letter in text])
    marks = marks.repeat(zoom, axis=0).repeat(zoom, axis=1)
    top, left = y - marks.shape[0] // 2, x - marks.shape[1] // 2
    canvas[top : top + marks.shape[0], left : left + marks.shape[1]][marks] = _INK
