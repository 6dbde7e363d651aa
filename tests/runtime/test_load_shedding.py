import signal
import threading
from contextlib import closing

import pytest
from gunicorn.config import Config

from cubemark_runtime.http.load_shedding import TimedPool, TimedWorker, shed_after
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


def test_ctrl_c_stops_a_worker_that_is_in_the_middle_of_queueing_a_request():
    worker = TimedWorker(1, 1, [], None, 0, Config(), None)
    worker.tpool, exits = worker.get_thread_pool(), []

    def ctrl_c():
        with pytest.raises(SystemExit) as raised:
            worker.handle_quit(signal.SIGINT, None)
        exits.append(raised.value.code)

    # `submit` holds this lock, and a signal's handler can run at any point of it.
    with closing(worker.tmp), worker.tpool._shutdown_lock:
        handler = threading.Thread(target=ctrl_c, daemon=True)
        handler.start()
        handler.join(10)

        assert exits == [0]
