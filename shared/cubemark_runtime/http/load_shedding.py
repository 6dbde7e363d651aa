"""How long a request waited for a thread, so that a service can shed load before a queue builds up."""

import itertools
import resource
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from types import FrameType
from typing import ParamSpec, TypeVar

from gunicorn.workers.base import Worker
from gunicorn.workers.gthread import ThreadWorker

from cubemark_schema.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

SPARE_ONE_IN = 4
"""Of the requests that waited too long, so that callers who never back off cannot stop all service."""
MAX_OPEN_FILES = 8192

_overdue = itertools.count(1)
_waited: ContextVar[float] = ContextVar("waited", default=0)


def shed_after(seconds: float) -> None:
    """Refuse this request if it waited longer. Refusing is cheap, so the queue drains and service resumes by itself."""
    if _waited.get() > seconds and next(_overdue) % SPARE_ONE_IN:
        raise Unavailable("The server has more requests than it can answer. Try again shortly.")


def make_room_for_connections() -> int:
    """How many to accept at once. One that waits in the kernel's queue cannot be timed, or even refused."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
    if 0 <= soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files * 3 // 4


class TimedPool(ThreadPoolExecutor):
    def __init__(self, threads: int, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(threads)
        self._clock = clock

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        queued_at = self._clock()

        def run() -> T:
            _waited.set(self._clock() - queued_at)
            return function(*args, **kwargs)

        return super().submit(run)


class TimedWorker(ThreadWorker):  # type: ignore[misc]
    """gunicorn's threaded worker, which by itself queues requests without telling the app. Others never shed."""

    def get_thread_pool(self) -> ThreadPoolExecutor:
        return TimedPool(self.cfg.threads)

    def run(self) -> None:
        try:
            super().run()
        finally:
            self.tpool.shutdown(wait=False)

    def handle_quit(self, sig: int, frame: FrameType | None) -> None:
        """Leaves the pool to `run`. Shutting it down here would deadlock if the signal had interrupted `submit`."""
        Worker.handle_quit(self, sig, frame)
