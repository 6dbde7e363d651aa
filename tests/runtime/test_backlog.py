import time

from cubemark_runtime.backlog import TimedPool, shed_after
from cubemark_schema.errors import Unavailable


def test_only_the_request_that_waited_is_shed():
    with TimedPool(1) as pool:
        pool.submit(time.sleep, 0.4)
        queued = pool.submit(shed_after, 0.3)

        assert isinstance(queued.exception(), Unavailable)
        assert pool.submit(shed_after, 0.3).exception() is None
