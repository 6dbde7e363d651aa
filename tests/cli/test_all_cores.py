import multiprocessing
import signal

import pytest

from cubemark.all_cores import LEAST_ITEMS_EACH, parallel_map
from cubemark_schema.errors import CubemarkError

COUNT = 2 * LEAST_ITEMS_EACH


@pytest.fixture(autouse=True)
def _two_cores(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)


def test_results_keep_their_order_up_to_an_error_which_is_raised_here():
    found = []

    with pytest.raises(ValueError, match="'five'"), parallel_map(COUNT) as mapper:
        found.extend(mapper(int, [*"01234", "five"]))

    assert found == [0, 1, 2, 3, 4]


def test_a_killed_worker_ends_the_work_with_an_error_and_leaves_no_process():
    before = multiprocessing.active_children()

    with pytest.raises(CubemarkError, match="worker process ended"), parallel_map(COUNT) as mapper:
        list(mapper(signal.raise_signal, [signal.SIGCONT] * 3 + [signal.SIGKILL]))

    assert multiprocessing.active_children() == before
