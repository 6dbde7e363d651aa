"""Small puzzles that can be checked by eye."""

from functools import cache
from itertools import islice

from cubemark_generation.tracks.puzzle.sets import puzzle_suite_lines
from cubemark_schema.puzzle.puzzles import CopyPuzzle, PackPuzzle, PipesPuzzle
from cubemark_tracks.puzzle.generator import generate, numbered_puzzles

SUITE_FILE = """\
track: puzzle
name: mine
puzzles:
  - id: two-corners
    family: pack
    size: [3, 2, 1]
    pieces: {A: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], B: [[0, 0, 0], [0, 0, 1], [0, 1, 1]]}
  - id: over-and-under
    family: pipes
    size: [3, 2, 3]
    ends: {A: [[0, 0, 1], [2, 0, 1]], B: [[1, 0, 0], [1, 0, 2]]}
    rock: []
  - id: step
    family: copy
    size: [3, 3, 3]
    boxes: [[red, 0, 0, 0, 1, 0, 0], [blue, 1, 1, 0, 1, 1, 0]]
"""

TWO_CORNERS = PackPuzzle(
    size=(3, 2, 1), pieces={"A": [(0, 0, 0), (1, 0, 0), (0, 1, 0)], "B": [(0, 0, 0), (0, 0, 1), (0, 1, 1)]}
)
TWO_CORNERS_ANSWER = '{"boxes": [["A",0,0,0,0,1,0], ["A",1,0,0,1,0,0], ["B",2,0,0,2,1,0], ["B",1,1,0,1,1,0]]}'
OVER_AND_UNDER = PipesPuzzle(size=(3, 2, 3), ends={"A": ((0, 0, 1), (2, 0, 1)), "B": ((1, 0, 0), (1, 0, 2))})
OVER_AND_UNDER_BOXES = [
    ("A", 0, 0, 1, 2, 0, 1),
    ("B", 1, 0, 0, 1, 0, 0),
    ("B", 1, 1, 0, 1, 1, 2),
    ("B", 1, 0, 2, 1, 0, 2),
]
STEP = CopyPuzzle(size=(3, 3, 3), boxes=[("red", 0, 0, 0, 1, 0, 0), ("blue", 1, 1, 0, 1, 1, 0)])


@cache
def generated(family, level, count=3, seed=1, training=False):
    return list(islice(generate(seed, family, level, training=training), count))


def planted(puzzle):
    return puzzle.boxes if puzzle.family == "copy" else puzzle.solution


def write_puzzle_suite(folder, private=False):
    path = folder / "mine.yaml"
    path.write_text(f"{SUITE_FILE}private: {private}\n")
    return path


def write_generated_suite(folder, name, levels=(1, 3), count=1):
    path = folder / f"{name}.yaml"
    path.write_text("".join(puzzle_suite_lines(numbered_puzzles(1, ["pack", "pipes"], levels, count), private=False)))
    return path
