"""Spreading long, pure work over the machine's cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.pool import Pool
from typing import Any

MOST_PROCESSES = 8
LEAST_ITEMS_EACH = 24
"""A process takes about as long to start as ten trajectories take to generate."""


@contextmanager
def parallel_map(count: int) -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]]:
    """Yields a `map` for so many items, which keeps their order. Only a command's main thread may use it."""
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, count // LEAST_ITEMS_EACH)
    if processes > 1 and (pool := _start(processes)):
        with pool:
            yield pool.imap
    else:
        yield map


def _start(processes: int) -> Pool | None:
    # The workers inherit this. Ctrl-C then reaches this process alone, which ends them.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return multiprocessing.get_context("spawn").Pool(processes)
    except OSError:  # The system has no semaphores, or allows no more processes.
        return None
    finally:
        signal.signal(signal.SIGINT, handler)
