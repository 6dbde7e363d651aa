"""Checking an answer to a puzzle."""

from collections.abc import Iterable
from itertools import product

from cubemark_schema.puzzle.puzzles import Box, Cell, Puzzle
from cubemark_schema.puzzle.results import PuzzleCheck, PuzzleFault
from cubemark_tracks.puzzle.answers import NoAnswer, read_boxes
from cubemark_tracks.puzzle.cells import cell_text, in_label_order, is_inside, size_text
from cubemark_tracks.puzzle.families import FAMILIES
from cubemark_tracks.puzzle.families.base import Answer, PuzzleFinding

MAX_COVERED_CELLS = 500_000
"""An answer's different boxes may cover this many cells in all, which is the largest box fifteen times over."""
MAX_FAULTS = 50
_MAX_MARKED_CELLS = 500


def check_reply(puzzle: Puzzle, reply: str) -> PuzzleCheck:
    return read_and_check(puzzle, reply)[0]


def read_and_check(puzzle: Puzzle, reply: str) -> tuple[PuzzleCheck, Answer | None]:
    """What is wrong with a reply, and its answer if that could be read."""
    try:
        return check_boxes(puzzle, read_boxes(reply))
    except NoAnswer as error:
        return PuzzleCheck(solved=False, partial=0, faults=[PuzzleFault(kind="unreadable", message=str(error))]), None


def check_boxes(puzzle: Puzzle, boxes: Iterable[Box]) -> tuple[PuzzleCheck, Answer]:
    """Raises `NoAnswer` if the boxes cover more than `MAX_COVERED_CELLS`."""
    family = FAMILIES[puzzle.family]
    answer, findings = _lay_out(boxes, puzzle.size, family.labels(puzzle))
    partial, broken_rules = family.judge(puzzle, answer)
    faults = [
        PuzzleFault(kind=kind, message=message, cells=sorted(cells)[:_MAX_MARKED_CELLS])
        for kind, message, cells in (findings + broken_rules)[:MAX_FAULTS]
    ]
    return PuzzleCheck(solved=not faults, partial=partial, faults=faults), answer


def _lay_out(boxes: Iterable[Box], size: Cell, labels: Iterable[str]) -> tuple[Answer, list[PuzzleFinding]]:
    """Turn boxes into cells, and find the faults that are the same in every family."""
    spelling = {label.lower(): label for label in labels}
    parts: dict[str, set[Cell]] = {}
    unknown: list[str] = []
    outside: dict[str, Cell] = {}
    covered, (width, height, depth) = 0, size
    for written, x1, y1, z1, x2, y2, z2 in dict.fromkeys(boxes):
        if (label := spelling.get(written.lower())) is None:
            unknown.append(written)
            continue
        if x1 > x2 or y1 > y2 or z1 > z2:
            (x1, x2), (y1, y2), (z1, z2) = sorted((x1, x2)), sorted((y1, y2)), sorted((z1, z2))
        if x1 < 0 or y1 < 0 or z1 < 0 or x2 >= width or y2 >= height or z2 >= depth:
            outside.setdefault(label, (x2, y2, z2) if is_inside((x1, y1, z1), size) else (x1, y1, z1))
            x1, y1, z1 = max(x1, 0), max(y1, 0), max(z1, 0)
            x2, y2, z2 = min(x2, width - 1), min(y2, height - 1), min(z2, depth - 1)
            if x1 > x2 or y1 > y2 or z1 > z2:
                continue
        if (covered := covered + (x2 - x1 + 1) * (y2 - y1 + 1) * (z2 - z1 + 1)) > MAX_COVERED_CELLS:
            raise NoAnswer(f"The boxes cover more than {MAX_COVERED_CELLS:,} cells, counting each time they overlap.")
        parts.setdefault(label, set()).update(product(range(x1, x2 + 1), range(y1, y2 + 1), range(z1, z2 + 1)))

    findings = [
        PuzzleFinding("unknown_label", f"{label[:30]!a} is not a label of this puzzle.") for label in unknown[:1]
    ]
    findings += [
        PuzzleFinding("outside", f"{label} reaches {cell_text(cell)}, which is outside the {size_text(size)} box.")
        for label, cell in outside.items()
    ]
    owned, overlaps = _share_out(parts)
    findings += [
        PuzzleFinding("shared", f"The cell {cell_text(min(cells))} is given to both {first} and {second}.", cells)
        for (first, second), cells in overlaps.items()
    ]
    return Answer(parts, set(outside).union(*overlaps), set[Cell]().union(*overlaps.values()), owned), findings


def _share_out(parts: dict[str, set[Cell]]) -> tuple[dict[str, set[Cell]], dict[tuple[str, str], list[Cell]]]:
    """Each label's cells, less those that an earlier label has. Also the shared cells, by first and later label."""
    if len(set[Cell]().union(*parts.values())) == sum(map(len, parts.values())):
        return parts, {}
    owner: dict[Cell, str] = {}
    owned: dict[str, set[Cell]] = {}
    overlaps: dict[tuple[str, str], list[Cell]] = {}
    for label in in_label_order(parts):
        for cell in sorted(owner.keys() & parts[label]):
            overlaps.setdefault((owner[cell], label), []).append(cell)
        owned[label] = parts[label].difference(owner)
        owner |= dict.fromkeys(owned[label], label)
    return owned, overlaps
