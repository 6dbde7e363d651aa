"""Pack: fill a box with pieces that are given in turned positions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from math import ceil, prod

from cubemark_schema.puzzle.puzzles import Cell, PackPuzzle
from cubemark_tracks.draws import Draws
from cubemark_tracks.puzzle.cells import (
    TURNS,
    Polycube,
    as_boxes,
    box_of_step,
    cell_text,
    cells_in,
    extent,
    in_label_order,
    label_of,
    mirrored,
    neighbours_within,
    normalised,
    orientations,
    reachable,
    size_text,
)
from cubemark_tracks.puzzle.families.base import (
    FIRST_HARD_LEVEL,
    Answer,
    Parts,
    PuzzleFamily,
    PuzzleFinding,
    SearchTooLong,
    gaps,
)

_RULE = """\
Pack these {count} pieces into the box so that they fill it exactly. Each piece is a rigid solid of unit cubes, listed \
below as cells in an arbitrary position. You may turn a piece by quarter turns about any axes and move it, but you may \
not mirror it. Use every piece once. Label each cell of the box with the piece that fills it."""

_LAST_GENTLE_LEVEL = 5
_PIECE_SIZES = (4, 5, 6, 6, 6, 7, 8)
"""The cells in a piece, by level. Small pieces fill a large box in so many ways that patience finds one of them."""
_AS_GIVEN_STEPS = 20_000
_GREEDY_CHOICES = 24
"""Greedy placement tries only so many pieces at a cell, so that it stays quick in the largest boxes."""
# The moves that the generator tries for each cell of the box.
_MIXING_MOVES = 25
_MENDING_MOVES = 20


class PackFamily(PuzzleFamily[PackPuzzle]):
    title = "Pack"
    summary = "Fill a box exactly with pieces that may be turned and moved, but not mirrored."
    ladder = (
        "Each level adds a layer to the box, and from level 6 it adds two. Pieces grow from about four cells at level "
        "1 to eight at level 7. From level 3 no piece is flat, or looks the same when turned."
    )

    def labels(self, puzzle: PackPuzzle) -> Collection[str]:
        return puzzle.pieces

    def question(self, puzzle: PackPuzzle) -> str:
        lines = [f"{label}: {' '.join(map(cell_text, shape))}" for label, shape in _shapes(puzzle).items()]
        return "\n".join([_RULE.format(count=len(lines)), "", *lines])

    def judge(self, puzzle: PackPuzzle, answer: Answer) -> tuple[float, list[PuzzleFinding]]:
        faults = {
            label: fault
            for label in in_label_order(puzzle.pieces)
            if (fault := _misfit(label, puzzle.pieces[label], answer.parts.get(label, ())))
        }
        placed = len(puzzle.pieces.keys() - faults.keys() - answer.spoiled)
        empty = set(neighbours_within(puzzle.size)).difference(*answer.parts.values())
        return placed / len(puzzle.pieces), [*faults.values(), *gaps(empty)]

    def flaws(self, puzzle: PackPuzzle) -> Iterator[str]:
        for label, cells in puzzle.pieces.items():
            if len(set(cells)) < len(cells):
                yield f"piece {label} lists a cell twice. List each cell once"
            if loose := set(cells) - reachable(cells[0], set(cells)):
                yield f"{cell_text(min(loose))} is not joined to the rest of piece {label}. Join its cells face to face"
        if (volume := sum(map(len, puzzle.pieces.values()))) != prod(puzzle.size):
            yield (
                f"the pieces have {volume:,} cells, but the {size_text(puzzle.size)} box has {prod(puzzle.size):,}. "
                "Change a piece or the size"
            )
        for label, shape in _shapes(puzzle).items():
            if any(needed > side for needed, side in zip(sorted(extent(shape)), sorted(puzzle.size), strict=True)):
                yield f"piece {label} does not fit in the box, however it is turned. Change the piece or the size"

    def greedy(self, puzzle: PackPuzzle) -> Parts:
        """Take the cells in order, and cover each with the first piece that fits there."""
        left, empty, parts = _turned_shapes(puzzle), set(cells_in(puzzle.size)), {}
        for cell in cells_in(puzzle.size):
            offered = dict(islice(left.items(), _GREEDY_CHOICES))
            if cell in empty and (placement := next(_placements(cell, offered, empty), None)):
                label, parts[label] = placement
                empty.difference_update(parts[label])
                del left[label]
        return parts

    def search(self, puzzle: PackPuzzle, steps: int) -> Parts | None:
        return _cover(puzzle.size, _turned_shapes(puzzle), steps)

    def size_at(self, level: int) -> Cell:
        return box_of_step(level + max(0, level - _LAST_GENTLE_LEVEL))

    def contents_at(self, level: int) -> str:
        return f"{self._piece_count(level)} pieces"

    def plant(self, level: int, draws: Draws) -> PackPuzzle | None:
        size, hard = self.size_at(level), level >= FIRST_HARD_LEVEL
        if (cut := _cut(size, self._piece_count(level), level, draws)) is None:
            return None
        parts = {label_of(index): cells for index, cells in enumerate(draws.shuffled(cut))}
        pieces = {label: list(draws.choice(orientations(normalised(cells)))) for label, cells in parts.items()}
        puzzle = PackPuzzle(size=size, level=level, pieces=pieces, solution=as_boxes(parts))
        return None if hard and self._is_trivial(puzzle) else puzzle

    def identity(self, puzzle: PackPuzzle) -> object:
        shapes = _shapes(puzzle).values()
        return sorted(puzzle.size), min(sorted(map(_kind, hand)) for hand in (shapes, map(mirrored, shapes)))

    def _piece_count(self, level: int) -> int:
        return ceil(prod(self.size_at(level)) / _piece_size(level))

    def _is_trivial(self, puzzle: PackPuzzle) -> bool:
        """Whether greedy placement solves it, or a search that never turns a piece."""
        if len(self.greedy(puzzle)) == len(puzzle.pieces):
            return True
        with suppress(SearchTooLong):
            as_given = {label: [shape] for label, shape in _shapes(puzzle).items()}
            return _cover(puzzle.size, as_given, _AS_GIVEN_STEPS) is not None
        return False


def _shapes(puzzle: PackPuzzle) -> dict[str, Polycube]:
    """The pieces with no trace of where their cells were, or of the order that they were listed in."""
    return {label: normalised(puzzle.pieces[label]) for label in in_label_order(puzzle.pieces)}


def _turned_shapes(puzzle: PackPuzzle) -> dict[str, Sequence[Polycube]]:
    return {label: orientations(shape) for label, shape in _shapes(puzzle).items()}


def _kind(shape: Polycube) -> Polycube:
    """The same for every way that a shape is turned."""
    return min(orientations(shape))


def _misfit(label: str, piece: list[Cell], cells: Collection[Cell]) -> PuzzleFinding | None:
    if not cells:
        return PuzzleFinding("missing", f"Piece {label} is not in the box.")
    if len(cells) == len(piece):
        shape, allowed = normalised(cells), orientations(normalised(piece))
        if shape in allowed:
            return None
        if mirrored(shape) in allowed:
            return PuzzleFinding("mirrored", f"Piece {label}, at {cell_text(min(cells))}, is mirrored.", cells)
        problem = "does not have its shape"
    else:
        problem = f"should have {len(piece):,} cells, but has {len(cells):,}"
    return PuzzleFinding("wrong_shape", f"Piece {label}, at {cell_text(min(cells))}, {problem}.", cells)


def _placements(
    cell: Cell, pieces: Mapping[str, Sequence[Polycube]], empty: set[Cell]
) -> Iterator[tuple[str, list[Cell]]]:
    """Each way to lay a piece in empty cells with its first cell on `cell`."""
    for label, shapes in pieces.items():
        for shape in shapes:
            dx, dy, dz = cell[0] - shape[0][0], cell[1] - shape[0][1], cell[2] - shape[0][2]
            if all((x + dx, y + dy, z + dz) in empty for x, y, z in shape):
                yield label, [(x + dx, y + dy, z + dz) for x, y, z in shape]


def _cover(size: Cell, pieces: Mapping[str, Sequence[Polycube]], steps: int) -> Parts | None:
    """Fill the box by backtracking, always at its first empty cell. A step is one piece tried at one cell."""
    empty = set(cells_in(size))
    placed: list[tuple[str, list[Cell]]] = []
    choices = [_placements(min(empty), pieces, empty)]
    while choices:
        if len(placed) == len(choices):
            empty.update(placed.pop()[1])
        if (placement := next(choices[-1], None)) is None:
            choices.pop()
            continue
        placed.append(placement)
        empty.difference_update(placement[1])
        if not empty:
            return dict(placed)
        used = dict(placed)
        left = {label: shapes for label, shapes in pieces.items() if label not in used}
        if (steps := steps - len(left)) < 0:
            raise SearchTooLong
        choices.append(_placements(min(empty), left, empty))
    return None


def _piece_size(level: int) -> int:
    return _PIECE_SIZES[min(level, len(_PIECE_SIZES)) - 1]


def _cut(size: Cell, count: int, level: int, draws: Draws) -> list[set[Cell]] | None:
    """Cut the box into pieces: slice a path through it, then pass cells between neighbours until every piece suits."""
    beside, path = neighbours_within(size), _serpentine(size)
    owner = {cell: place * count // len(path) for place, cell in enumerate(path)}
    pieces: list[set[Cell]] = [set() for _ in range(count)]
    for cell in path:
        pieces[owner[cell]].add(cell)

    def pass_cell(cell: Cell, to: int) -> None:
        giver, taker = pieces[owner[cell]], pieces[to]
        if giver is not taker and len(taker) <= _piece_size(level) <= len(giver):
            rest = giver - {cell}
            if reachable(min(rest), rest) == rest:
                giver.remove(cell)
                taker.add(cell)
                owner[cell] = to

    for _ in range(_MIXING_MOVES * len(path)):
        cell = draws.choice(path)
        pass_cell(cell, owner[draws.choice(beside[cell])])

    unchecked = list(range(count)) if level >= FIRST_HARD_LEVEL else []
    for _ in range(_MENDING_MOVES * len(path)):
        while unchecked and _is_awkward(normalised(pieces[unchecked[-1]])):
            unchecked.pop()
        if not unchecked:
            return pieces
        cell = draws.choice(sorted(pieces[unchecked[-1]]))
        if draws.chance(0.25):
            # The pieces around it may have no cell to spare until they have changed too.
            cell = draws.choice(beside[cell])
        near = draws.choice(beside[cell])
        unchecked += [owner[cell], owner[near]]
        given, to = (cell, owner[near]) if draws.chance(0.5) else (near, owner[cell])
        pass_cell(given, to)
    return None


def _is_awkward(shape: Polycube) -> bool:
    """Flat pieces, and pieces that look the same when turned, are much easier to place."""
    return min(extent(shape)) > 1 and len(orientations(shape)) == len(TURNS)


def _serpentine(size: Cell) -> list[Cell]:
    """A path through every cell of the box, back and forth."""
    rows = [(x, y) for x in range(size[0]) for y in range(size[1])[:: -1 if x % 2 else 1]]
    return [(x, y, z) for row, (x, y) in enumerate(rows) for z in range(size[2])[:: -1 if row % 2 else 1]]
