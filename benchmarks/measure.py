"""Timing whole processes, and stating a result against its target."""

import functools
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CUBEMARK = str(Path(sys.executable).with_name("cubemark"))
VECTORS = Path(__file__).parents[1] / "tests" / "vectors"


@dataclass(frozen=True)
class Result:
    """A measured value, and the most that it may be."""

    name: str
    value: float
    limit: float
    unit: str
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.value <= self.limit


@dataclass(frozen=True)
class Measurement:
    seconds: float
    mebibytes: float
    """The peak resident memory of the largest process among the command and its children."""


def measure(command: Sequence[str], repeats: int = 3, exit_code: int = 0) -> Measurement:
    """The best time and the worst memory of a few runs."""
    seconds, mebibytes = [], []
    for _ in range(repeats):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - started)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != exit_code:
            raise subprocess.CalledProcessError(process.returncode, command)
        mebibytes.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return Measurement(min(seconds), max(mebibytes))


@functools.cache
def numpy_import_seconds() -> float:
    """The yardstick that makes times comparable between machines."""
    return measure([sys.executable, "-c", "import numpy"], repeats=7).seconds
