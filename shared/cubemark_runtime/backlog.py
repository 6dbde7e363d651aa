"""How long a request waited for a thread, so that a service can shed load before a queue builds up."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from gunicorn.workers.gthread import ThreadWorker

from cubemark_schema.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

_waited: ContextVar[float] = ContextVar("waited", default=0)


def shed_after(seconds: float) -> None:
    """Refuse this request if it waited longer. Refusing is cheap, so the queue drains and service resumes by itself."""
    if _waited.get() > seconds:
        raise Unavailable("The server has more requests than it can answer. Try again shortly.")


class TimedPool(ThreadPoolExecutor):
    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        queued_at = time.monotonic()

        def run() -> T:
            _waited.set(time.monotonic() - queued_at)
            return function(*args, **kwargs)

        return super().submit(run)


class TimedWorker(ThreadWorker):  # type: ignore[misc]
    """gunicorn's threaded worker, which by itself queues requests without telling the app. Others never shed."""

    def get_thread_pool(self) -> ThreadPoolExecutor:
        return TimedPool(self.cfg.threads)
