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
_RIGHT_X, _RIGHT_Z = 0.8, -0.6
"""The direction that runs to the right on the screen, from where the viewer's camera starts."""
_GAP = 1.5
"""Between the pieces of a row. It is more than rounding two pieces' places to whole cells can take away."""
_ROOM_FOR_LABELS = 3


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
    """Set the pieces out in centred rows, one row above another, with each piece's label over it."""
    colours = _colours(puzzle.pieces)
    labels, per_row = list(colours), ceil(1.1 * sqrt(len(colours)))
    placed: dict[str, list[Cell]] = {}
    floor = 0
    for first in reversed(range(0, len(labels), per_row)):
        row = {label: normalised(puzzle.pieces[label]) for label in labels[first : first + per_row]}
        sizes = [extent(shape) for shape in row.values()]
        widths = [width * _RIGHT_X - depth * _RIGHT_Z + _GAP for width, _, depth in sizes]
        for at, ((label, shape), (width, _, depth)) in enumerate(zip(row.items(), sizes, strict=True)):
            middle = sum(widths[:at]) + (widths[at] - sum(widths)) / 2
            left, back = round(middle * _RIGHT_X - width / 2), round(middle * _RIGHT_Z - depth / 2)
            placed[label] = [(left + x, floor + y, back + z) for x, y, z in shape]
        floor += max(height for _, height, _ in sizes) + _ROOM_FOR_LABELS

    every_cell = [cell for cells in placed.values() for cell in cells]
    left, back = min(x for x, _, _ in every_cell), min(z for _, _, z in every_cell)
    parts = [
        Part(label, colours[label], [(x - left, y, z - back) for x, y, z in placed[label]], 0.94) for label in labels
    ]
    width, height, depth = extent(tuple(cell for part in parts for cell in part.cells))
    return Figure((width, height + 2, depth), parts, [(part.label, _above(part.cells)) for part in parts], boxed=False)


def _above(cells: Sequence[Cell]) -> Cell:
    xs, ys, zs = zip(*cells, strict=True)
    return (min(xs) + max(xs)) // 2, max(ys) + 1, (min(zs) + max(zs)) // 2
