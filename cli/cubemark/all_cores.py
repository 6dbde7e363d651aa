"""Spreading long, pure work over the machine's cores.

Each worker has a pipe of its own, which closes if the worker dies. The standard library's pools share one pipe and its
locks among their workers, so they can wait for ever for a worker that was killed.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from cubemark.gc_tuning import collect_rarely
from cubemark_schema.errors import CubemarkError

MOST_PROCESSES = 8
LEAST_ITEMS_EACH = 24
"""A process takes about as long to start as ten trajectories take to generate."""


@contextmanager
def parallel_map(count: int) -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]]:
    """Yields a `map` for so many items, which keeps their order. Only a command's main thread may use it."""
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, count // LEAST_ITEMS_EACH)
    with ExitStack() as workers:
        yield partial(_map, workers, processes) if processes > 1 else map


def _map(workers: ExitStack, processes: int, function: Callable[[Any], Any], given: Iterable[Any]) -> Iterator[Any]:
    items = list(given)
    try:
        pipes = [workers.enter_context(_worker()) for _ in range(processes)]
    except OSError:  # The system allows no more processes.
        yield from map(function, items)
        return
    for number, pipe in enumerate(pipes):
        with _noticing_a_dead_worker():
            pipe.send((function, items[number::processes]))
    for number in range(len(items)):
        with _noticing_a_dead_worker():
            result, error = pipes[number % processes].recv()
        if error:
            raise error
        yield result


@contextmanager
def _noticing_a_dead_worker() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise CubemarkError(
            "A worker process ended before its work was done. The system may have killed it for lack of memory. "
            "Free some memory or ask for less, and run the command again."
        ) from None


@contextmanager
def _worker() -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(theirs,), daemon=True)
    with ours:
        # The worker inherits this. Ctrl-C then reaches this process alone, which ends the worker.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def _work(pipe: Connection) -> None:
    collect_rarely()
    with suppress(EOFError, ConnectionError):  # The command itself was killed.
        function, items = pipe.recv()
        try:
            for item in items:
                pipe.send((function(item), None))
        except Exception as error:
            pipe.send((None, error))
