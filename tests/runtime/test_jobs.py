import threading

import pytest
from sqlmodel import update

from cubemark_runtime.jobs.queue import (
    LEASE_SECONDS,
    MAX_BACKOFF_SECONDS,
    MAX_DELIVERIES,
    GroupHandler,
    HandBack,
    JobCounts,
    Queue,
)
from cubemark_runtime.jobs.worker import Worker
from cubemark_runtime.tables import JobRow
from cubemark_schema.base import Shape
from tests.support.back_ends import on_back_ends

everywhere = on_back_ends("embedded", "postgres", "postgres+sqs")

KIND = "voxel.sample_finished"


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
    if url := runtime.settings.queue_url:
        queue = type(runtime.queue)(runtime.database, url, runtime.environ, clock)
    with runtime.database.begin() as transaction:
        queue.enqueue(transaction, KIND, Note())
    return queue


@everywhere
def test_a_job_is_rolled_back_with_its_transaction(runtime):
    def enqueue_then_fail():
        with runtime.database.begin() as transaction:
            runtime.queue.enqueue(transaction, KIND, Note())
            raise KeyError

    with pytest.raises(KeyError):
        enqueue_then_fail()

    assert runtime.queue.claim([KIND]) is None


# SQS keeps its own time, so test_sqs.py tries this by the real clock.
@on_back_ends("embedded", "postgres")
def test_a_job_comes_back_only_when_its_lease_lapses(queue, clock):
    first = queue.claim([KIND])
    clock.now += LEASE_SECONDS - 1
    queue.renew(first)
    clock.now += LEASE_SECONDS - 1
    assert queue.claim([KIND]) is None

    clock.now += 1
    second = queue.claim([KIND])
    queue.finish(first)

    assert (second.id, second.deliveries) == (first.id, 2)
    assert queue.has_live([KIND]), "a worker that lost its lease cannot finish the job"


@everywhere
def test_a_job_that_always_fails_backs_off_and_is_kept_with_its_reason(queue, clock):
    worker = Worker(queue, {KIND: lambda payload: 1 / 0})

    for _ in range(MAX_DELIVERIES):
        assert worker.work_once()
        assert not worker.work_once()
        clock.now += MAX_BACKOFF_SECONDS

    assert not worker.work_once()
    [letter] = queue.dead_letters()
    assert letter.reason.startswith("ZeroDivisionError")
    assert queue.counts() == [JobCounts(KIND, dead=1)]

    assert (queue.redrive([letter.id]), queue.redrive([letter.id]), queue.discard([letter.id])) == (1, 0, 0)
    assert queue.claim([KIND]).deliveries == 1


@everywhere
def test_a_job_that_is_handed_back_loses_no_delivery(queue):
    def leave_off(_payload):
        raise HandBack

    assert Worker(queue, {KIND: leave_off}).work_once()
    assert queue.claim([KIND]).deliveries == 1


@everywhere
def test_jobs_are_counted_by_state(runtime, queue, clock):
    queue.claim([KIND])
    with runtime.database.begin() as transaction:
        for delay in (0, 1, 3600):
            queue.enqueue(transaction, KIND, Note(), delay)
    clock.now += 5

    assert queue.counts() == [JobCounts(KIND, due=2, running=1, delayed=1, wait_seconds=5)]


@everywhere
def test_a_job_from_a_newer_schema_waits(runtime, queue):
    with runtime.database.begin() as transaction:
        transaction.execute(update(JobRow).values(schema_version=999))

    assert queue.claim([KIND]) is None


@everywhere
def test_competing_workers_handle_each_job_once(runtime):
    with runtime.database.begin() as transaction:
        for number in range(40):
            runtime.queue.enqueue(transaction, KIND, Note(number=number))
    seen = []
    worker = Worker(runtime.queue, {KIND: lambda payload: seen.append(payload["number"])})
    threads = [threading.Thread(target=worker.drain) for _ in range(4)]

    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert sorted(seen) == list(range(40))


@on_back_ends("embedded", "postgres")
@pytest.mark.parametrize("poison", [None, 2])
def test_small_jobs_are_handled_together_and_a_bad_one_fails_alone(runtime, queue, poison):
    groups = []
    with runtime.database.begin() as transaction:
        for number in (1, 2, 3):
            queue.enqueue(transaction, KIND, Note(number=number))
        queue.enqueue(transaction, KIND, Note(number=4), delay=60)

    def handle_all(payloads):
        if poison in (numbers := [payload["number"] for payload in payloads]):
            raise KeyError
        groups.append(numbers)

    Worker(queue, {KIND: GroupHandler(handle_all)}).drain()

    assert groups == ([[0], [1], [3]] if poison else [[0, 1, 2, 3]])
    assert sorted(payload["number"] for payload in queue.payloads(KIND)) == ([2, 4] if poison else [4])


def test_the_jobs_of_a_group_whose_worker_died_come_back_one_at_a_time(runtime, queue, clock):
    with runtime.database.begin() as transaction:
        queue.enqueue(transaction, KIND, Note(number=1))
    assert len(queue.claim_more(queue.claim([KIND]), 10)) == 1
    assert queue.claim([KIND]) is None
    clock.now += LEASE_SECONDS
    groups = []

    Worker(queue, {KIND: GroupHandler(groups.append)}).drain()

    assert groups == [[{"number": 0}], [{"number": 1}]]
