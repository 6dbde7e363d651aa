import threading

from cubemark_runtime.http.load_shedding import TimedPool, shed_after
from cubemark_schema.errors import Unavailable


def test_most_requests_that_waited_are_shed_and_none_once_the_queue_is_gone():
    now, released = 0, threading.Event()
    with TimedPool(1, clock=lambda: now) as pool:
        pool.submit(released.wait)
        queued = [pool.submit(shed_after, 0.3) for _ in range(8)]
        now = 0.4
        released.set()

        assert sum(isinstance(request.exception(), Unavailable) for request in queued) == 6
        assert [pool.submit(shed_after, 0.3).exception() for _ in range(4)] == [None] * 4
