"""Keeps the garbage collector from taking a tenth of a short command's time. benchmarks/start_up.py measures it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def gc_paused() -> Iterator[None]:
    """For making objects that live until the process ends, such as modules. The collector never scans them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
