"""What a model is asked."""

from cubemark_schema.puzzle.puzzles import Cell, Puzzle
from cubemark_tracks.puzzle.cells import size_text
from cubemark_tracks.puzzle.families import FAMILIES
from cubemark_tracks.puzzle.views import VIEWS, View

DRAWING = 1
"""A condition of every suite with pictures. Raise it with any change to what the pictures show."""

_BOX = """\
This puzzle is set in a {size} box of cells. A cell is [x,y,z], where x runs from 0 to {0}, y from 0 to {1} and z from \
0 to {2}. The y axis points up."""

_ANSWERING = """\
Work it out yourself, with no tools or code. End your reply with one JSON object of this form:

{"boxes": [["LABEL", x1, y1, z1, x2, y2, z2], ...]}

Each entry gives its label to every cell between the corners [x1,y1,z1] and [x2,y2,z2], both included. For a single \
cell, give the same corner twice. A label may have any number of entries. No cell may have two labels or lie outside \
the box. Any answer that meets the rule is right. If you cannot finish, give as much as you have, since that is also \
measured."""


def prompt(puzzle: Puzzle) -> str:
    """The whole text that is sent. It is made without the solution, and lists everything in a fixed order."""
    box = _BOX.format(*(side - 1 for side in puzzle.size), size=size_text(puzzle.size))
    return f"{box}\n\n{FAMILIES[puzzle.family].question(puzzle)}\n\n{_ANSWERING}"


def captions(puzzle: Puzzle) -> list[str]:
    """One for each picture that follows the text. Only `copy` has any."""
    return [_caption(view, puzzle.size) for view in VIEWS] if puzzle.family == "copy" else []


def _caption(view: View, size: Cell) -> str:
    x, z = (size[0] - 1) * ("+x" in view.faces), (size[2] - 1) * ("+z" in view.faces)
    return f"Picture {view.turns + 1}. The nearest floor tile has x = {x} and z = {z}."
