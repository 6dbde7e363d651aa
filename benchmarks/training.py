"""What a trainer asks for at every step, in a warm process: rewards and fresh tasks."""

import json
import time
from collections.abc import Callable
from itertools import cycle, islice

from benchmarks.measure import Result, numpy_import_seconds
from cubemark.suites import load_suite
from cubemark.training import training_stream
from cubemark_generation.tracks.grid.track import mock_reply

UNIT = "× importing NumPy"


def run() -> list[Result]:
    suite, stream = load_suite("grid-main"), training_stream("grid", 8).rows()
    ids = [task.id for task in islice(suite, 500)]
    answers = [mock_reply(name, {}, suite.stored_task(task_id)) for task_id, name in zip(ids, cycle(["good", "copy"]))]
    completions = [
        [{"role": "assistant", "content": f"<think>{'Then it moves. ' * 40}</think>\n{json.dumps(json.loads(answer))}"}]
        for answer in answers
    ]
    list(islice(stream, 24))
    return [
        Result(name, seconds / numpy_import_seconds(), 1, UNIT, f"{seconds * 1000:.0f} ms")
        for name, seconds in [
            ("500 grid rewards, with thinking, half wrong", _seconds(lambda: suite.reward(completions, ids))),
            ("the same as partial rewards", _seconds(lambda: suite.partial_reward(completions, ids))),
            ("20 fresh grid tasks of 8 events", _seconds(lambda: list(islice(stream, 20)))),
        ]
    ]


def _seconds(work: Callable[[], object]) -> float:
    """The median of five runs, since fresh tasks differ each time."""
    times = []
    for _ in range(5):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return sorted(times)[2]
