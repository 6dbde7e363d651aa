"""Searches for text that a parser reads in worse than linear time: a few pieces, repeated, between a few others."""

import random
import time
from collections.abc import Callable

from benchmarks.measure import Result
from tests.support.fuzzing import PARSERS

SECONDS_EACH = 30
SHORT, LONG = 8_000, 64_000
_NOTICEABLE_SECONDS = 0.004


def run() -> list[Result]:
    return [_worst_growth(name, read, pieces) for name, (read, pieces) in PARSERS.items()]


def _worst_growth(name: str, read: Callable[[str], None], pieces: list[str]) -> Result:
    def seconds(parts: list[str], length: int) -> float:
        before, repeated, after = parts
        text = before + repeated * (length // len(repeated)) + after
        start = time.process_time()
        read(text)
        return time.process_time() - start

    worst, culprit, tried, end = 0.0, [""], 0, time.process_time() + SECONDS_EACH
    while time.process_time() < end:
        parts = ["".join(random.choices(pieces, k=random.randint(least, 3))) for least in (0, 1, 0)]
        tried += 1
        if (short := seconds(parts, SHORT)) > _NOTICEABLE_SECONDS and seconds(parts, LONG) / short > worst:
            growth = min(seconds(parts, LONG) for _ in range(2)) / seconds(parts, SHORT)
            worst, culprit = max((worst, culprit), (growth, parts))
    return Result(f"{name}, 8 times as long", worst, 24, "× the time", f"the worst of {tried:,} is {culprit!a}")
