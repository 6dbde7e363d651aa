"""Keeps the garbage collector from taking a tenth of a short command's time. benchmarks/start_up.py measures it."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """Python's default is to collect after 700 new containers, which is fewer than one grid task has."""
    gc.set_threshold(10_000)
    # The last collection would only free memory that the system is about to take back.
    atexit.register(gc.freeze)


@contextmanager
def gc_paused() -> Iterator[None]:
    """For making objects that live until the process ends, such as modules. The collector never scans them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
