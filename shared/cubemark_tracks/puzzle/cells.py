"""Cells, boxes of cells, and the turns of a cube."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import permutations, product

from cubemark_schema.puzzle.puzzles import Box, Cell

Polycube = tuple[Cell, ...]
"""Cells in sorted order, moved so that the least x, y and z are each 0."""
Symmetry = tuple[tuple[int, ...], tuple[int, ...]]
"""The old axis that each new axis is read from, and the sign that it is given."""

SYMMETRIES: list[Symmetry] = list(product(permutations(range(3)), product((1, -1), repeat=3)))
# Swapping two axes mirrors a shape, and so does reversing one. A turn has an even number of these in all.
TURNS = [(axes, signs) for axes, signs in SYMMETRIES if ((axes[1] - axes[0]) % 3 == 1) == (signs.count(-1) % 2 == 0)]


def cells_in(size: Cell) -> list[Cell]:
    """Every cell of a box, in sorted order."""
    return list(product(range(size[0]), range(size[1]), range(size[2])))


def is_inside(cell: Cell, size: Cell) -> bool:
    return 0 <= cell[0] < size[0] and 0 <= cell[1] < size[1] and 0 <= cell[2] < size[2]


@lru_cache(maxsize=4096)
def neighbours(cell: Cell) -> tuple[Cell, ...]:
    """The six cells that share a face with this one."""
    x, y, z = cell
    return (x - 1, y, z), (x + 1, y, z), (x, y - 1, z), (x, y + 1, z), (x, y, z - 1), (x, y, z + 1)


@lru_cache(maxsize=32)
def neighbours_within(size: Cell) -> Mapping[Cell, list[Cell]]:
    """For each cell of a box, in sorted order, its neighbours in that box."""
    return {cell: [near for near in neighbours(cell) if is_inside(near, size)] for cell in cells_in(size)}


def reachable(start: Cell, cells: Collection[Cell]) -> set[Cell]:
    """The cells that can be reached from `start`, face to face, through `cells`."""
    reached, pending = {start}, [start]
    while pending:
        for near in neighbours(pending.pop()):
            if near in cells and near not in reached:
                reached.add(near)
                pending.append(near)
    return reached


def normalised(cells: Iterable[Cell]) -> Polycube:
    ordered = sorted(cells)
    left, bottom, back = map(min, zip(*ordered, strict=True))
    return tuple([(x - left, y - bottom, z - back) for x, y, z in ordered])


def extent(shape: Polycube) -> list[int]:
    """How many cells long the shape is along x, y and z."""
    return [max(axis) + 1 for axis in zip(*shape, strict=True)]


def transformed(cells: Iterable[Cell], symmetry: Symmetry) -> list[Cell]:
    (i, j, k), (a, b, c) = symmetry
    return [(a * cell[i], b * cell[j], c * cell[k]) for cell in cells]


def mirrored(shape: Polycube) -> Polycube:
    return normalised((-x, y, z) for x, y, z in shape)


@lru_cache(maxsize=4096)
def orientations(shape: Polycube) -> tuple[Polycube, ...]:
    """Each different way that a shape can be turned, starting with the way that it lies. There are at most 24."""
    return tuple(dict.fromkeys(normalised(transformed(shape, turn)) for turn in TURNS))


def box_of_step(step: int) -> Cell:
    """The boxes that levels are played in. Step 0 is 2×2×2, and each step adds one cell to x, z and y in turn."""
    return 2 + (step + 2) // 3, 2 + step // 3, 2 + (step + 1) // 3


def cells_of(box: Box) -> Iterator[Cell]:
    _, x1, y1, z1, x2, y2, z2 = box
    return product(
        range(min(x1, x2), max(x1, x2) + 1), range(min(y1, y2), max(y1, y2) + 1), range(min(z1, z2), max(z1, z2) + 1)
    )


def as_boxes(parts: Mapping[str, Iterable[Cell]]) -> list[Box]:
    """Labelled cells as an answer would give them, with each straight run of cells as one box."""
    boxes: list[Box] = []
    for label in in_label_order(parts):
        left = set(parts[label])
        for start in sorted(left):
            if start in left:
                run = max((_run(start, axis, left) for axis in range(3)), key=len)
                left.difference_update(run)
                boxes.append((label, *start, *run[-1]))
    return boxes


def label_of(index: int) -> str:
    """A to Z, then AA, AB and so on, as the columns of a spreadsheet."""
    return (label_of(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def in_label_order(labels: Iterable[str]) -> list[str]:
    return sorted(labels, key=lambda label: (len(label), label))


def cell_text(cell: Cell) -> str:
    return f"[{cell[0]},{cell[1]},{cell[2]}]"


def size_text(size: Cell) -> str:
    return "×".join(map(str, size))


def _run(start: Cell, axis: int, cells: set[Cell]) -> list[Cell]:
    run = [start]
    while (following := neighbours(run[-1])[2 * axis + 1]) in cells:
        run.append(following)
    return run
