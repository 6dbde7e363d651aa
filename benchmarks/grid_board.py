"""A mock run of grid-main, and its leaderboard when first asked for and when kept."""

import tempfile
import time
import timeit
from pathlib import Path

from benchmarks.measure import Result, numpy_import_seconds
from cubemark.platform import Platform
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.tracks import GRID
from tests.support.processes import cubemark


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        started = time.perf_counter()
        cubemark(home, "run", "grid-main", "--model", "mock/copy").check_returncode()
        seconds = time.perf_counter() - started
        with Platform({"CUBEMARK_HOME": str(home)}) as platform:
            scoring = platform.runtime.client(ScoringClient)
            first, *later = timeit.repeat(lambda: scoring.leaderboard(GRID), number=1, repeat=20)
    yardstick, kept = numpy_import_seconds(), min(later)
    return [
        Result("1,152 mock samples, whole process", seconds / yardstick, 75, "× import numpy", f"{seconds:.1f} s"),
        Result(
            "a kept leaderboard", kept / yardstick, 0.1, "× import numpy", f"{1000 * kept:.1f} ms; first {first:.1f} s"
        ),
    ]
