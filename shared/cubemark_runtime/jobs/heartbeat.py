"""Keeping a lease alive while work goes on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

from cubemark_schema.errors import Unavailable

log = structlog.get_logger()


@contextmanager
def heartbeat(renew: Callable[[], None], lease_seconds: float) -> Iterator[None]:
    """Call `renew` from another thread, often enough that a missed beat or two loses nothing."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(lease_seconds / 4):
            try:
                renew()
            except Unavailable as error:
                log.warning("could not renew a lease", reason=str(error))
            except Exception:
                log.exception("could not renew a lease")

    thread = threading.Thread(target=beat, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
