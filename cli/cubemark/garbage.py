"""Sparing a short command the cost of Python's garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def kept_until_exit() -> Iterator[None]:
    """What is made within lives until the process ends, so searching it for garbage, now or later, only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
