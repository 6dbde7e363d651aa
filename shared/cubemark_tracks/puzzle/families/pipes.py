"""Pipes: join each pair of ends, perhaps using every cell of the box."""

from collections import deque
from collections.abc import Collection, Iterator
from math import prod

from cubemark_schema.puzzle.puzzles import Cell, PipesPuzzle
from cubemark_tracks.draws import Draws
from cubemark_tracks.puzzle.cells import (
    SYMMETRIES,
    as_boxes,
    box_of_step,
    cell_text,
    in_label_order,
    is_inside,
    label_of,
    neighbours,
    neighbours_within,
    reachable,
    size_text,
    transformed,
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
Lay {count} pipes in the box. Each pipe has a label and two ends, which are listed below. Give its label to a chain of \
cells that includes both of its ends, with each cell sharing a face with the next. No cell may belong to two pipes."""
_LOOSE = "Cells may be left empty."
_FILL = """\
The pipes must fill the box, so no cell may be left empty. A pipe may not branch or touch itself: each of its ends \
must share a face with exactly one cell of its own label, and each of its other cells with exactly two. Different \
pipes may touch each other."""
_ROCK = "These cells are rock. They count as filled, and no pipe may use them: {cells}"

_SHORTEST_PIPE = 3
_MOVES = 150
"""The moves that the generator tries for each cell of the box, before it starts again."""
_LEAST_MOVES = 20


class Pipes(PuzzleFamily[PipesPuzzle]):
    title = "Pipes"
    summary = "Join each pair of ends by a pipe. From level 3 the pipes fill the box, and never touch themselves."
    ladder = (
        "Each level adds a layer to the box, and a cell to the mean length of a pipe, from six up to twelve. "
        "From level 3 the pipes must fill the box."
    )

    def labels(self, puzzle: PipesPuzzle) -> Collection[str]:
        return puzzle.ends

    def question(self, puzzle: PipesPuzzle) -> str:
        ends = [f"{label}: {cell_text(first)} and {cell_text(last)}" for label, (first, last) in _ends(puzzle).items()]
        rock = ["", _ROCK.format(cells=" ".join(map(cell_text, sorted(set(puzzle.rock)))))] if puzzle.rock else []
        return "\n".join([f"{_RULE.format(count=len(ends))} {_FILL if puzzle.fill else _LOOSE}", "", *ends, *rock])

    def judge(self, puzzle: PipesPuzzle, answer: Answer) -> tuple[float, list[PuzzleFinding]]:
        taken = dict.fromkeys(puzzle.rock, "") | {end: label for label, ends in puzzle.ends.items() for end in ends}
        faults = {
            label: fault
            for label in in_label_order(puzzle.ends)
            if (fault := _leak(puzzle, label, answer.parts.get(label, set()), taken))
        }
        held = len(puzzle.ends.keys() - faults.keys() - answer.spoiled)
        empty = _open_cells(puzzle).difference(*answer.parts.values()) if puzzle.fill else ()
        return held / len(puzzle.ends), [*faults.values(), *gaps(empty)]

    def flaws(self, puzzle: PipesPuzzle) -> Iterator[str]:
        taken = dict.fromkeys(puzzle.rock, "rock")
        for cell in puzzle.rock:
            if not is_inside(cell, puzzle.size):
                yield f"the rock at {cell_text(cell)} is outside the {size_text(puzzle.size)} box. Cells count from 0"
        for label, ends in puzzle.ends.items():
            for end in ends:
                name = f"an end of pipe {label}"
                if not is_inside(end, puzzle.size):
                    yield f"{name}, {cell_text(end)}, is outside the {size_text(puzzle.size)} box. Cells count from 0"
                if end in taken:
                    yield f"{name} shares the cell {cell_text(end)} with {taken[end]}. Give each its own cell"
                taken[end] = name
        yield from _walled_off(puzzle)
        # On a chessboard a pipe alternates, so its ends say how many more black cells it has than white.
        ends_excess = sum(_chess_colour(end) for ends in puzzle.ends.values() for end in ends)
        if puzzle.fill and ends_excess != 2 * sum(map(_chess_colour, _open_cells(puzzle))):
            yield (
                "pipes between these ends cannot fill the box: coloured as a chessboard, they would cover the wrong "
                "number of black cells. Move an end by one cell, or leave out `fill`"
            )

    def greedy(self, puzzle: PipesPuzzle) -> Parts:
        """Lay the pipes in the order of their labels, each along a shortest path through what is still free."""
        free, parts = _free_cells(puzzle), {}
        for label, (first, last) in _ends(puzzle).items():
            if path := _shortest_path(first, last, free):
                parts[label] = path
                free.difference_update(path)
        return parts

    def search(self, puzzle: PipesPuzzle, steps: int) -> Parts | None:
        """Backtrack one cell at a time. A pipe that touches itself can always be shortened, so none is tried."""
        ends, free = list(_ends(puzzle).items()), _free_cells(puzzle)
        owner: dict[Cell, int] = {}
        pending = [(0, 0, ends[0][1][0])]
        for _ in range(steps):
            if not pending:
                return None
            depth, pipe, cell = pending.pop()
            while len(owner) > depth:
                owner.popitem()
            owner[cell], goal = pipe, ends[pipe][1][1]
            if goal in neighbours(cell):
                pending.append((depth + 1, pipe, goal))
            elif cell != goal:
                onward = [
                    near
                    for near in neighbours(cell)
                    if near in free and near not in owner and [*map(owner.get, neighbours(near))].count(pipe) == 1
                ]
                onward.sort(key=lambda near: -sum(abs(a - b) for a, b in zip(near, goal, strict=True)))
                pending += [(depth + 1, pipe, near) for near in onward]
            elif pipe + 1 < len(ends):
                pending.append((depth + 1, pipe + 1, ends[pipe + 1][1][0]))
            elif not puzzle.fill or free <= owner.keys():
                return {label: [c for c in owner if owner[c] == index] for index, (label, _) in enumerate(ends)}
        raise SearchTooLong

    def size_at(self, level: int) -> Cell:
        return box_of_step(level + 1)

    def contents_at(self, level: int) -> str:
        return f"{self._pipe_count(level)} pipes"

    def plant(self, level: int, draws: Draws) -> PipesPuzzle | None:
        size, hard = self.size_at(level), level >= FIRST_HARD_LEVEL
        if (paths := _weave(size, self._pipe_count(level), draws)) is None:
            return None
        # Labels follow the ends' positions, which the prompt gives anyway, and so say nothing of how pipes were made.
        paths = sorted(min(path, path[::-1]) for path in paths)
        parts = {label_of(index): path for index, path in enumerate(paths)}
        ends = {label: (path[0], path[-1]) for label, path in parts.items()}
        puzzle = PipesPuzzle(size=size, level=level, ends=ends, fill=hard, solution=as_boxes(parts))
        # A shortest path never touches itself, so shortest paths that use every cell are a solution.
        return None if hard and sum(map(len, self.greedy(puzzle).values())) == prod(size) else puzzle

    def identity(self, puzzle: PipesPuzzle) -> object:
        def centred(cells: Collection[Cell]) -> list[Cell]:
            width, height, depth = puzzle.size
            return [(2 * x + 1 - width, 2 * y + 1 - height, 2 * z + 1 - depth) for x, y, z in cells]

        groups = [centred(cells) for cells in [puzzle.rock, *puzzle.ends.values()]]
        return puzzle.fill, min(
            ([puzzle.size[axis] for axis in symmetry[0]], sorted(sorted(transformed(g, symmetry)) for g in groups))
            for symmetry in SYMMETRIES
        )

    def _pipe_count(self, level: int) -> int:
        return round(prod(self.size_at(level)) / min(5 + level, 12))


def _ends(puzzle: PipesPuzzle) -> dict[str, tuple[Cell, Cell]]:
    return {label: (min(puzzle.ends[label]), max(puzzle.ends[label])) for label in in_label_order(puzzle.ends)}


def _open_cells(puzzle: PipesPuzzle) -> set[Cell]:
    return set(neighbours_within(puzzle.size)).difference(puzzle.rock)


def _free_cells(puzzle: PipesPuzzle) -> set[Cell]:
    """The cells that are neither rock nor an end."""
    return _open_cells(puzzle).difference(*puzzle.ends.values())


def _chess_colour(cell: Cell) -> int:
    return 1 if sum(cell) % 2 else -1


def _walled_off(puzzle: PipesPuzzle) -> Iterator[str]:
    free, region = _free_cells(puzzle), dict[Cell, Cell]()
    for cell in free:
        if cell not in region:
            region |= dict.fromkeys(reachable(cell, free), cell)
    for label, ends in puzzle.ends.items():
        first, last = ({region[near] for near in neighbours(end) if near in region} for end in ends)
        if first.isdisjoint(last) and ends[1] not in neighbours(ends[0]):
            yield f"rock or other ends wall off the ends of pipe {label} from each other. Open a way between them"


def _leak(puzzle: PipesPuzzle, label: str, cells: set[Cell], taken: dict[Cell, str]) -> PuzzleFinding | None:
    """The first reason why a pipe does not hold. `taken` has the label of each end, and no label for rock."""
    first, last = ends = puzzle.ends[label]
    if missed := [end for end in ends if end not in cells]:
        return PuzzleFinding("missing", f"Pipe {label} does not include its end at {cell_text(missed[0])}.", missed)
    if blocked := sorted(cell for cell in cells if taken.get(cell, label) != label):
        what = f"an end of pipe {taken[blocked[0]]}" if taken[blocked[0]] else "rock"
        return PuzzleFinding("blocked", f"Pipe {label} runs into {what} at {cell_text(blocked[0])}.", blocked)
    if apart := cells - reachable(first, cells):
        cell = last if last in apart else min(apart)
        message = f"Pipe {label} is broken: {cell_text(cell)} is not joined to its end at {cell_text(first)}."
        return PuzzleFinding("broken", message, apart)
    if puzzle.fill:
        touching = {cell: len(cells.intersection(neighbours(cell))) for cell in cells}
        if wrong := [cell for cell, count in touching.items() if count != (1 if cell in ends else 2)]:
            cell = max(sorted(wrong), key=lambda cell: touching[cell] + (cell in ends))
            message = (
                f"Pipe {label} branches or touches itself: {cell_text(cell)} has {touching[cell]} neighbours of its "
                f"label, and should have {1 if cell in ends else 2}."
            )
            return PuzzleFinding("branched", message, wrong)
    return None


def _shortest_path(first: Cell, last: Cell, free: set[Cell]) -> list[Cell] | None:
    came_from, pending = {first: first}, deque([first])
    while pending and last not in came_from:
        cell = pending.popleft()
        for near in neighbours(cell):
            if near not in came_from and (near in free or near == last):
                came_from[near] = cell
                pending.append(near)
    if last not in came_from:
        return None
    path = [last]
    while path[-1] != first:
        path.append(came_from[path[-1]])
    return path


def _weave(size: Cell, count: int, draws: Draws) -> list[list[Cell]] | None:
    """Fill the box with `count` paths, none of which touches itself.

    Each cell starts as a path. In a move, the end of one path takes over a path beside it, from the cell where they
    meet to one of that path's ends. Taking all of it leaves one path fewer.
    """
    beside = neighbours_within(size)
    paths = [[cell] for cell in beside]
    owner = {path[0]: path for path in paths}
    for move in range(_MOVES * len(beside)):
        path = draws.choice(paths)
        if draws.chance(0.5):
            path.reverse()
        met = draws.choice(beside[path[-1]])
        if (other := owner[met]) is path:
            continue
        if draws.chance(0.5):
            other.reverse()
        kept = other.index(met)
        if kept < min(len(path), _SHORTEST_PIPE) if kept else len(paths) == count:
            continue
        if sum(owner[near] is path for cell in other[kept:] for near in beside[cell]) > 1:
            continue
        path += other[kept:]
        owner |= dict.fromkeys(other[kept:], path)
        del other[kept:]
        if not kept:
            paths.remove(other)
        if len(paths) == count and move > _LEAST_MOVES * len(beside) and min(map(len, paths)) >= _SHORTEST_PIPE:
            return paths
    return None
