"""Copy: rebuild a structure from pictures of its four sides."""

from collections.abc import Collection, Iterator, Mapping
from math import prod

import numpy as np

from cubemark_schema.puzzle.puzzles import Cell, CopyPuzzle
from cubemark_tracks.draws import Draws
from cubemark_tracks.puzzle.cells import (
    SYMMETRIES,
    as_boxes,
    box_of_step,
    cell_text,
    cells_in,
    cells_of,
    is_inside,
    neighbours_within,
    normalised,
    size_text,
    transformed,
)
from cubemark_tracks.puzzle.families.base import Answer, Parts, PuzzleFamily, PuzzleFinding, by_label
from cubemark_tracks.puzzle.views import (
    NOTHING,
    READABLE_SHARE,
    VIEWS,
    Frame,
    Ints,
    View,
    face_pixels,
    filled,
    nearest_faces,
    numbered_cells,
)

COLOURS = {
    "red": "#e5383b",
    "blue": "#3a72f0",
    "green": "#35b44a",
    "yellow": "#ffdf33",
    "purple": "#b45ae6",
    "orange": "#ff8c1a",
    "cyan": "#3fe0e0",
    "pink": "#ffa6cc",
    "brown": "#96623a",
    "white": "#ffffff",
    "grey": "#9a9ea6",
    "black": "#4a4a52",
}
_GENERATED_COLOURS = ("red", "blue")
"""With more colours, a cube is easier to recognise from another side."""
_STEPS = (2, 4, 6, 10, 14, 19, 25, 31)
"""The box of each of the first levels, for `box_of_step`."""
_MOST_COVERED_CELLS = 1_000_000
_SAMPLING_SCALE = 2
"""The checker looks at each face through about a hundred points."""

_RULE = """\
The four pictures show one build of coloured unit cubes, from above each corner of its floor, with no perspective. \
The floor lies just under the cells with y = 0. The numbers along its edges give the x and z of each row of tiles, and \
the ruler at its left corner gives the y of each layer at that corner. Cubes may overhang.

Copy the build. From the same four sides, your answer must show the same faces of the same cells in the same colours. \
What no picture shows is free, and so is a cube of which no picture shows as much as a third of a face. Label each \
cube with its colour: {colours}."""

Face = tuple[Cell, str]
"""A cell, and the direction that the face looks in."""


class Copy(PuzzleFamily[CopyPuzzle]):
    title = "Copy"
    summary = "Rebuild a branching structure of coloured cubes from pictures of its four sides."
    ladder = (
        "The box about doubles with each level up to level 8, and then gains a layer with each. It is always "
        "three-eighths full of red and blue cubes, so more of each cube is hidden."
    )

    def labels(self, puzzle: CopyPuzzle) -> Collection[str]:
        return COLOURS

    def question(self, puzzle: CopyPuzzle) -> str:
        return _RULE.format(colours=", ".join(sorted(set(blocks_of(puzzle).values()))))

    def judge(self, puzzle: CopyPuzzle, answer: Answer) -> tuple[float, list[PuzzleFinding]]:
        build, copy = blocks_of(puzzle), {cell: colour for colour, cells in answer.owned.items() for cell in cells}
        wanted, shown, obvious = _compare_views(build, copy, puzzle.size)
        right = {cell for cell, colour in copy.items() if build.get(cell) == colour and cell not in answer.shared}
        found = {face for face in wanted & shown if face[0] in right}
        false = {face for face in obvious if face[0] not in right}

        faults = [_difference(cell, build, copy) for cell in sorted({cell for cell, _ in (wanted - found) | false})]
        # A face that is covered is the effect of another fault, so that fault is named first.
        faults.sort(key=lambda fault: fault.kind == "blocked")
        return 2 * len(found) / (len(wanted) + len(found) + len(false)), faults

    def flaws(self, puzzle: CopyPuzzle) -> Iterator[str]:
        colours: dict[Cell, str] = {}
        covered = 0
        for box in puzzle.boxes:
            colour = box[0].lower()
            if colour not in COLOURS:
                yield f"{box[0]!r} is not a colour. Choose from {', '.join(COLOURS)}"
            if outside := [corner for corner in (box[1:4], box[4:7]) if not is_inside(corner, puzzle.size)]:
                yield f"{cell_text(outside[0])} is outside the {size_text(puzzle.size)} box. Cells count from 0"
                continue
            for cell in cells_of(box):
                covered += 1
                if colours.setdefault(cell, colour) != colour:
                    yield f"{cell_text(cell)} is both {colours[cell]} and {colour}. Give each cell one colour"
            if covered > _MOST_COVERED_CELLS:
                yield f"its boxes cover more than {_MOST_COVERED_CELLS:,} cells with repeats. Leave the repeats out"

    def greedy(self, puzzle: CopyPuzzle) -> Parts:
        """Without looking at the pictures, fill the box with the first colour that the question names."""
        return {min(blocks_of(puzzle).values()): cells_in(puzzle.size)}

    def search(self, puzzle: CopyPuzzle, steps: int) -> Parts:
        return by_label(blocks_of(puzzle))

    def size_at(self, level: int) -> Cell:
        return box_of_step(_STEPS[level - 1] if level <= len(_STEPS) else _STEPS[-1] + level - len(_STEPS))

    def contents_at(self, level: int) -> str:
        return f"{self._block_count(level)} cubes"

    def plant(self, level: int, draws: Draws) -> CopyPuzzle | None:
        size, colours = self.size_at(level), _GENERATED_COLOURS
        if (cells := _grow(size, self._block_count(level), draws)) is None:
            return None
        return CopyPuzzle(size=size, level=level, boxes=as_boxes(by_label({c: draws.choice(colours) for c in cells})))

    def identity(self, puzzle: CopyPuzzle) -> object:
        upright = [(axes, signs) for axes, signs in SYMMETRIES if axes[1] == signs[1] == 1]
        return min(normalised(transformed(blocks_of(puzzle), symmetry)) for symmetry in upright)

    def _block_count(self, level: int) -> int:
        return prod(self.size_at(level)) * 3 // 8


def blocks_of(puzzle: CopyPuzzle) -> dict[Cell, str]:
    """The colour of each cell of the build."""
    return {cell: box[0].lower() for box in puzzle.boxes for cell in cells_of(box)}


def _compare_views(build: Collection[Cell], copy: Collection[Cell], size: Cell) -> tuple[set[Face], ...]:
    """The faces that can be read in the build, those that show at all in the copy, and those that are obvious in it.

    A face of the copy is obvious if it can be read without counting the pixels where the build has a free cube. So a
    copy is never blamed for what it reveals by leaving out a free cube.
    """
    cells, grids = cells_in(size), (filled(build, size), filled(copy, size))
    frames = {view: Frame.around(view.size(size), _SAMPLING_SCALE) for view in VIEWS}
    numbers = {view: view.turned(numbered_cells(size)).ravel() for view in VIEWS}
    of_build, of_copy = ({view: nearest_faces(view.turned(g), frames[view]) for view in VIEWS} for g in grids)

    def faces(pixels: Mapping[View, Ints], least_share: float) -> set[Face]:
        least = np.array([len(face_pixels(axis, _SAMPLING_SCALE)[0]) for axis in range(3)]) * least_share
        found = set()
        for view, seen in pixels.items():
            counts = np.bincount(seen[seen != NOTHING], minlength=3 * len(cells)).reshape(-1, 3)
            for place, axis in np.argwhere((counts > 0) & (counts >= least)).tolist():
                found.add((cells[numbers[view][place]], view.faces[axis]))
        return found

    wanted = faces(of_build, READABLE_SHARE)
    free = filled(set(build) - {cell for cell, _ in wanted}, size)
    on_free = {view: (seen != NOTHING) & (view.turned(free).ravel()[seen // 3] > 0) for view, seen in of_build.items()}
    return wanted, faces(of_copy, 0), faces({view: of_copy[view][~on_free[view]] for view in VIEWS}, READABLE_SHARE)


def _difference(cell: Cell, build: Mapping[Cell, str], copy: Mapping[Cell, str]) -> PuzzleFinding:
    where, wanted, given = cell_text(cell), build.get(cell), copy.get(cell)
    if wanted is None:
        return PuzzleFinding("extra", f"The {given} cube at {where} is not in the pictures.", [cell])
    if given is None:
        return PuzzleFinding("missing", f"The {wanted} cube at {where} is missing.", [cell])
    if given != wanted:
        return PuzzleFinding("wrong_colour", f"The cube at {where} is {given}, but should be {wanted}.", [cell])
    return PuzzleFinding("blocked", f"A face of the {wanted} cube at {where} is covered, but the pictures show it.")


def _grow(size: Cell, count: int, draws: Draws) -> list[Cell] | None:
    """Grow a tree from the floor, in which each new cube touches exactly one earlier cube."""
    beside = neighbours_within(size)
    touching, grown = dict.fromkeys(beside, 0), dict[Cell, None]()
    candidates = [(draws.below(size[0]), 0, draws.below(size[2]))]
    while candidates and len(grown) < count:
        cell = draws.take(candidates)
        if cell not in grown and touching[cell] <= 1:
            grown[cell] = None
            candidates += beside[cell]
            for near in beside[cell]:
                touching[near] += 1
    return list(grown) if len(grown) == count else None
