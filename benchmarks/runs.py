"""How much the run machinery adds to the time that a provider takes."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import Result
from tests.support.fake_providers import FakeProvider
from tests.support.labs import GOOD, write_suite
from tests.support.processes import cubemark

SAMPLES, CONCURRENCY, REPLY_SECONDS = 512, 64, 5


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder, FakeProvider(replace(GOOD, delay=REPLY_SECONDS)) as fake:
        arguments = ("run", write_suite(Path(folder), SAMPLES), "--model", "openai/fake", "--concurrency", CONCURRENCY)
        started = time.perf_counter()
        cubemark(Path(folder) / "home", *arguments, OPENAI_BASE_URL=fake.url).check_returncode()
        seconds = time.perf_counter() - started
    if len(fake.requests) != SAMPLES:
        raise RuntimeError(f"{len(fake.requests)} calls were made for {SAMPLES} samples.")
    ideal = SAMPLES / CONCURRENCY * REPLY_SECONDS
    name = f"{SAMPLES} samples at concurrency {CONCURRENCY}, whole process"
    return [Result(name, seconds / ideal, 1.25, "× ideal", f"{seconds:.1f} s")]
