import threading

import pytest
from sqlmodel import select, update

from cubemark_runtime.jobs import LEASE_SECONDS, MAX_BACKOFF_SECONDS, MAX_DELIVERIES, Queue
from cubemark_runtime.tables import JobRow
from cubemark_runtime.worker import Worker
from cubemark_schema.base import Shape


class Note(Shape):
    number: int = 0


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def queue(runtime, clock):
    queue = Queue(runtime.database, clock)
    with runtime.database.begin() as transaction:
        queue.enqueue(transaction, "note", Note())
    return queue


def test_a_job_is_rolled_back_with_its_transaction(runtime):
    def enqueue_then_fail():
        with runtime.database.begin() as transaction:
            runtime.queue.enqueue(transaction, "note", Note())
            raise KeyError

    with pytest.raises(KeyError):
        enqueue_then_fail()

    assert runtime.queue.claim(["note"]) is None


def test_a_job_comes_back_only_when_its_lease_lapses(queue, clock):
    first = queue.claim(["note"])
    clock.now += LEASE_SECONDS - 1
    queue.renew(first)
    clock.now += LEASE_SECONDS - 1
    assert queue.claim(["note"]) is None

    clock.now += 1
    second = queue.claim(["note"])
    queue.finish(first)

    assert (second.id, second.deliveries) == (first.id, 2)
    assert queue.has_live(["note"]), "a worker that lost its lease cannot finish the job"


def test_a_job_that_always_fails_backs_off_and_is_kept_with_its_reason(runtime, queue, clock):
    worker = Worker(queue, {"note": lambda payload: 1 / 0})

    for _ in range(MAX_DELIVERIES):
        assert worker.work_once()
        assert not worker.work_once()
        clock.now += MAX_BACKOFF_SECONDS

    assert not worker.work_once()
    with runtime.database.read() as session:
        assert session.exec(select(JobRow)).one().last_error.startswith("ZeroDivisionError")


def test_a_job_from_a_newer_schema_waits(runtime, queue):
    with runtime.database.begin() as transaction:
        transaction.execute(update(JobRow).values(schema_version=999))

    assert queue.claim(["note"]) is None


def test_competing_workers_handle_each_job_once(runtime):
    with runtime.database.begin() as transaction:
        for number in range(40):
            runtime.queue.enqueue(transaction, "note", Note(number=number))
    seen = []
    worker = Worker(runtime.queue, {"note": lambda payload: seen.append(payload["number"])})
    threads = [threading.Thread(target=worker.drain) for _ in range(4)]

    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert sorted(seen) == list(range(40))
