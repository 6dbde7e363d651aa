"""Checking, generating and drawing puzzles."""

import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import CUBEMARK, Result, measure, numpy_import_seconds
from cubemark_generation.tracks.puzzle.suites import LISTING
from cubemark_tracks.puzzle.answers import write_answer
from cubemark_tracks.puzzle.pictures import pictures
from cubemark_tracks.puzzle.solving import best_answer, greedy
from cubemark_tracks.puzzle.track import check, puzzle_of

UNIT = "× importing NumPy"


def run() -> list[Result]:
    tasks = LISTING.load("puzzle-main").tasks
    answers = [
        (task, f"Here is my answer.\n```json\n{write_answer(method(puzzle_of(task, with_solution=True)))}\n```")
        for method in (best_answer, greedy)
        for task in tasks
    ]
    checking = _seconds(lambda: [check(task, reply) for task, reply in islice(cycle(answers), 2_000)])
    largest = puzzle_of(LISTING.load("puzzle-pictures").tasks[-1])
    drawing = _seconds(lambda: pictures(largest))
    with tempfile.TemporaryDirectory() as folder:
        command = [CUBEMARK, "puzzle", "generate", "--seed", "1", "-o", str(Path(folder, "main.yaml"))]
        generating = measure(command, repeats=1).seconds
    return [
        Result(name, seconds / numpy_import_seconds(), limit, UNIT, f"{seconds:.2f} s")
        for name, seconds, limit in [
            ("check 2,000 answers of puzzle-main, half of them wrong", checking, 10),
            ("generate a suite like puzzle-main, as a whole process", generating, 100),
            ("draw the pictures of a task at level 8", drawing, 3),
        ]
    ]


def _seconds(work: Callable[[], object]) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)
