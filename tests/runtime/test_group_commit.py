import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cubemark_runtime.storage.group_commit import GroupCommit
from cubemark_schema.errors import Unavailable
from tests.support.back_ends import wait_for


class Disk:
    """Stalls until `free` is set."""

    def __init__(self):
        self.batches = []
        self.free = threading.Event()

    def write(self, items):
        self.batches.append(sorted(items))
        self.free.wait(30)
        if 0 in items:
            raise OSError("full")
        return [-item for item in items]


def submit_behind_a_write(disk, commit, items):
    with ThreadPoolExecutor(len(items) + 1) as pool:
        pool.submit(commit.submit, 100)
        wait_for(lambda: disk.batches)
        results = [pool.submit(commit.submit, item) for item in items]
        wait_for(lambda: len(commit._gathered) == len(items))
        disk.free.set()
    return results


def test_what_gathers_during_one_write_shares_the_next():
    disk = Disk()

    results = submit_behind_a_write(disk, GroupCommit(disk.write, 30), [1, 2, 3])

    assert [result.result() for result in results] == [-1, -2, -3]
    assert disk.batches == [[100], [1, 2, 3]]


def test_a_failed_write_acknowledges_none_of_its_items_and_the_next_goes_on():
    disk = Disk()
    commit = GroupCommit(disk.write, 30)

    results = submit_behind_a_write(disk, commit, [0, 1, 2])

    assert [type(result.exception()) for result in results] == [OSError] * 3
    assert commit.submit(4) == -4


def test_a_stalled_write_holds_one_thread_and_service_resumes_after_it():
    disk = Disk()
    commit = GroupCommit(disk.write, patience_seconds=0.05)

    with ThreadPoolExecutor(1) as pool:
        stalled = pool.submit(commit.submit, 1)
        wait_for(lambda: disk.batches)
        with pytest.raises(Unavailable):
            commit.submit(2)
        disk.free.set()

    assert (stalled.result(), commit.submit(3)) == (-1, -3)
    assert disk.batches == [[1], [3]]


def test_a_write_that_is_cut_short_leaves_no_other_thread_waiting():
    disk, ended = Disk(), []

    def write(items):
        if len(items) > 1:
            raise KeyboardInterrupt
        return disk.write(items)

    def submit(item):
        try:
            ended.append(commit.submit(item))
        except BaseException as error:
            ended.append(type(error))

    commit = GroupCommit(write, 30)
    threading.Thread(target=submit, args=[100], daemon=True).start()
    wait_for(lambda: disk.batches)
    for item in (1, 2):
        threading.Thread(target=submit, args=[item], daemon=True).start()
    wait_for(lambda: len(commit._gathered) == 2)
    disk.free.set()

    wait_for(lambda: len(ended) == 3, 5)
    assert set(ended) == {-100, KeyboardInterrupt, Unavailable}
