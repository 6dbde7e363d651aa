"""Puzzles and answers as coloured cells, which the viewer draws in 3D and a page draws layer by layer."""

import colorsys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt

from cubemark_schema.puzzle.puzzles import Cell, CopyPuzzle, PackPuzzle, PipesPuzzle, Puzzle
from cubemark_schema.puzzle.results import PuzzleFault
from cubemark_tracks.puzzle.cells import extent, in_label_order, normalised
from cubemark_tracks.puzzle.families.base import Parts, by_label
from cubemark_tracks.puzzle.families.copy import COLOURS, blocks_of

_ROCK = "#8d8a84"
_GOLDEN_TURN = 0.381966
"""Hues that are this far apart stay distinct for longest."""


@dataclass(frozen=True)
class Part:
    label: str
    colour: str
    cells: Sequence[Cell]
    thickness: float
    """The side of each cube, as a share of its cell."""
    joined: bool = False
    """Whether neighbouring cubes are bridged into one solid."""


@dataclass(frozen=True)
class Figure:
    size: Cell
    parts: list[Part]
    names: list[tuple[str, Cell]] = field(default_factory=list)
    """Labels to show in 3D, each at a cell."""
    faults: list[Cell] = field(default_factory=list)
    boxed: bool = True
    """Whether `size` is the puzzle's box. Otherwise it is only the room that the parts are laid out in."""

    def layers(self) -> dict[int, list[tuple[int, int, Part | None, bool]]]:
        """For each y, the x and z of every cell that is filled or faulty, its part, and whether it is faulty."""
        parts, faults = {cell: part for part in self.parts for cell in part.cells}, set(self.faults)
        layers: dict[int, list[tuple[int, int, Part | None, bool]]] = {y: [] for y in range(self.size[1])}
        for x, y, z in sorted(faults.union(parts)):
            layers[y].append((x, z, parts.get((x, y, z)), (x, y, z) in faults))
        return layers


def puzzle_figure(puzzle: Puzzle) -> Figure:
    """What a model is given: the pieces side by side, the ends in their box, or the build."""
    if isinstance(puzzle, PackPuzzle):
        return _laid_out(puzzle)
    return answer_figure(puzzle, by_label(blocks_of(puzzle)) if isinstance(puzzle, CopyPuzzle) else {})


def answer_figure(puzzle: Puzzle, given: Parts, faults: Iterable[PuzzleFault] = ()) -> Figure:
    answer = {label: sorted(cells) for label, cells in given.items()}
    marked = sorted({cell for fault in faults for cell in fault.cells})
    if isinstance(puzzle, CopyPuzzle):
        return Figure(
            puzzle.size, [Part(name, COLOURS[name], cells, 0.94) for name, cells in answer.items()], [], marked
        )
    if isinstance(puzzle, PipesPuzzle):
        colours = _colours(puzzle.ends)
        parts = [Part("rock", _ROCK, puzzle.rock, 0.9)]
        parts += [Part(label, colours[label], ends, 0.52) for label, ends in puzzle.ends.items()]
        parts += [Part(label, colours[label], cells, 0.26, joined=True) for label, cells in answer.items()]
        names = [(label, end) for label, ends in puzzle.ends.items() for end in ends if not answer]
        return Figure(puzzle.size, parts, names, marked)
    colours = _colours(puzzle.pieces)
    parts = [Part(label, colours[label], cells, 0.8, joined=True) for label, cells in answer.items()]
    return Figure(puzzle.size, parts, [], marked)


def _colours(labels: Iterable[str]) -> dict[str, str]:
    """Light enough for dark letters to be read on them."""
    colours = {}
    for index, label in enumerate(in_label_order(labels)):
        channels = colorsys.hls_to_rgb((0.03 + index * _GOLDEN_TURN) % 1, (0.6, 0.72, 0.52)[index % 3], 0.62)
        colours[label] = "#" + bytes(round(255 * channel) for channel in channels).hex()
    return colours


def _laid_out(puzzle: PackPuzzle) -> Figure:
    """The pieces in rows, one row above another so that none hides another. Each is turned as it is given."""
    colours = _colours(puzzle.pieces)
    shapes = {label: normalised(puzzle.pieces[label]) for label in colours}
    width, height, depth = (max(sides) + 1 for sides in zip(*map(extent, shapes.values()), strict=True))
    across = ceil(sqrt(len(shapes)))
    rows, parts, names = ceil(len(shapes) / across), [], []
    for index, (label, shape) in enumerate(shapes.items()):
        cells = [(x + width * (index % across), y + height * (rows - 1 - index // across), z) for x, y, z in shape]
        parts.append(Part(label, colours[label], cells, 0.94))
        names.append((label, max(cells, key=lambda cell: cell[1])))
    size = width * across - 1, height * rows - 1, depth - 1
    return Figure(size, parts, names, boxed=False)
