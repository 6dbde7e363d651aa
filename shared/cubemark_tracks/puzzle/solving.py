"""Answers that no model wrote: the baselines, and a solution. Also whether a puzzle can be solved at all."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from math import prod

from cubemark_schema.puzzle.puzzles import Box, Puzzle
from cubemark_tracks.puzzle.answers import NoAnswer
from cubemark_tracks.puzzle.cells import as_boxes
from cubemark_tracks.puzzle.checking import check_boxes
from cubemark_tracks.puzzle.families import FAMILIES
from cubemark_tracks.puzzle.families.base import SearchTooLong

_STEPS_TO_SOLVE = 500_000
_STEPS_TO_REFUTE = 2_000
_LARGEST_TO_REFUTE = 36
"""In cells. A short search of a larger box hardly ever ends."""


def greedy(puzzle: Puzzle) -> list[Box]:
    return as_boxes(FAMILIES[puzzle.family].greedy(puzzle))


BASELINES: dict[str, Callable[[Puzzle], list[Box]]] = {"empty": lambda _puzzle: [], "greedy": greedy}


def best_answer(puzzle: Puzzle) -> list[Box]:
    """The puzzle's own solution, or else what a search of a few seconds finds, or else the greedy answer."""
    if puzzle.solution is not None:
        return puzzle.solution
    with suppress(SearchTooLong):
        if parts := FAMILIES[puzzle.family].search(puzzle, _STEPS_TO_SOLVE):
            return as_boxes(parts)
    return greedy(puzzle)


def why_unsound(puzzle: Puzzle) -> str | None:
    """Why a puzzle cannot be solved, or its `solution` is none, with the cure. None if no such reason is found."""
    family = FAMILIES[puzzle.family]
    label, count = Counter(map(str.upper, family.labels(puzzle))).most_common(1)[0]
    if count > 1:
        return f"{count} labels are {label} but for their case, which answers may change. Rename one"
    if flaw := next(family.flaws(puzzle), None):
        return flaw
    if puzzle.solution is not None:
        try:
            reason = check_boxes(puzzle, puzzle.solution)[0].reason
        except NoAnswer as error:
            reason = str(error)
        return reason and f"its `solution` does not solve it. {reason} Correct the solution, or leave it out"
    with suppress(SearchTooLong):
        if prod(puzzle.size) <= _LARGEST_TO_REFUTE and family.search(puzzle, _STEPS_TO_REFUTE) is None:
            return "a search of every arrangement finds no solution. Change the puzzle"
    return None
