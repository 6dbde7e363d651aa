"""A private puzzle suite: the puzzles that `cubemark puzzle generate` makes from the same options."""

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

from cubemark_schema.generated_suites import PuzzleSuiteRequest
from cubemark_schema.puzzle.puzzles import Puzzle
from cubemark_simulation.suites.parts import Generated, SimulationPart, check_limit
from cubemark_tracks.puzzle.families import FAMILIES
from cubemark_tracks.puzzle.generator import numbered_puzzles

MAX_PUZZLES = 2_000
MAX_CELLS = 500_000

_CURE = "Lower `count`, or ask for fewer or lower levels."


def count_tasks(request: PuzzleSuiteRequest) -> int:
    total = len(set(request.families)) * len(set(request.levels)) * request.count
    check_limit(total, MAX_PUZZLES, "puzzles", _CURE)
    # This checks the levels, and makes no puzzle yet.
    _puzzles(request, 0)
    return total


def generate(request: PuzzleSuiteRequest, seed: int, tell_progress: Callable[[float], None]) -> Generated:
    total, cells = count_tasks(request), 0
    made: list[Any] = []
    for task_id, puzzle in _puzzles(request, seed):
        cells += prod(puzzle.size)
        check_limit(cells, MAX_CELLS, "cells in all its boxes", _CURE)
        made.append({"id": task_id, **puzzle.model_dump(mode="json", exclude_none=True)})
        tell_progress(len(made) / total)
    return Generated({"puzzles": made})


def _puzzles(request: PuzzleSuiteRequest, seed: int) -> Iterator[tuple[str, Puzzle]]:
    families = [name for name in FAMILIES if name in request.families]
    return numbered_puzzles(seed, families, sorted(set(request.levels)), request.count)


PART = SimulationPart(
    PuzzleSuiteRequest,
    f"It may have {MAX_PUZZLES:,} puzzles. Its job fails if their boxes come to more than {MAX_CELLS:,} cells.",
    count_tasks,
    generate,
)
