import time

from cubemark_runtime.http.load_shedding import TimedPool, shed_after
from cubemark_schema.errors import Unavailable


def test_most_requests_that_waited_are_shed_and_none_once_the_queue_is_gone():
    with TimedPool(1) as pool:
        pool.submit(time.sleep, 0.4)
        queued = [pool.submit(shed_after, 0.3) for _ in range(8)]

        assert sum(isinstance(request.exception(), Unavailable) for request in queued) == 6
        assert [pool.submit(shed_after, 0.3).exception() for _ in range(4)] == [None] * 4
