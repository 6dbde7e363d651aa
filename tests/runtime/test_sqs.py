"""What only SQS has. tests/runtime/test_jobs.py holds it to the same contract as the table."""

import json
import time

import pytest

from cubemark_runtime.jobs.queue import MAX_BACKOFF_SECONDS, MAX_DELIVERIES
from cubemark_runtime.jobs.sqs import RESEND_SECONDS, SqsQueue
from cubemark_runtime.jobs.worker import Worker
from cubemark_schema import SCHEMA_VERSION
from cubemark_schema.base import Shape
from tests.support.back_ends import on_back_ends, wait_for

pytestmark = on_back_ends("postgres")

KIND = "voxel.sample_finished"


class Rig:
    def __init__(self, runtime, sqs):
        environ = sqs.fresh(most_receipts=2)
        self.ahead = 0
        self.url = f"{environ['CUBEMARK_QUEUE_URL']}-voting"
        self.queue = SqsQueue(
            runtime.database, environ["CUBEMARK_QUEUE_URL"], environ, lambda: time.time() + self.ahead, lease_seconds=2
        )
        self._runtime, self._sqs = runtime, sqs

    def enqueue(self, delay=0):
        with self._runtime.database.begin() as transaction:
            self.queue.enqueue(transaction, KIND, Shape(), delay)
        self.queue.relay([KIND])

    def send(self, body):
        self._sqs.client.send_message(QueueUrl=self.url, MessageBody=json.dumps(body))

    def depths(self):
        return self._sqs.depth(self.url), self._sqs.depth(f"{self.url}-dead")


@pytest.fixture
def rig(runtime, sqs):
    return Rig(runtime, sqs)


def test_a_job_gets_one_message_when_it_is_due_even_a_week_later(rig):
    rig.enqueue(delay=7 * 86400)
    assert rig.depths() == (0, 0)

    rig.ahead = 7 * 86400
    rig.queue.relay([KIND])
    rig.ahead += 60
    rig.queue.relay([KIND])
    assert rig.depths() == (1, 0)

    rig.queue.finish(rig.queue.claim([KIND]))
    assert rig.depths() == (0, 0)


def test_a_lost_message_is_sent_again(rig, sqs):
    rig.enqueue()
    sqs.client.purge_queue(QueueUrl=rig.url)
    assert rig.queue.claim([KIND]) is None

    rig.ahead = RESEND_SECONDS

    assert rig.queue.claim([KIND]).deliveries == 1


def test_a_message_delivered_twice_is_worked_once(rig):
    rig.enqueue()
    job = rig.queue.claim([KIND])
    rig.send({"schema_version": SCHEMA_VERSION, "id": job.id, "kind": KIND})
    assert rig.queue.claim([KIND]) is None

    rig.queue.finish(job)

    assert wait_for(lambda: rig.queue.claim([KIND]) or rig.depths() == (0, 0)) is True


def test_a_long_job_keeps_its_message_hidden(rig, sqs):
    rig.enqueue()
    seen = []

    def look(_payload):
        seen.extend(sqs.client.receive_message(QueueUrl=rig.url, WaitTimeSeconds=3).get("Messages", []))

    assert Worker(rig.queue, {KIND: look}).work_once()
    assert (seen, rig.depths(), rig.queue.counts()) == ([], (0, 0), [])


def test_the_job_of_a_worker_that_died_comes_back(rig):
    rig.enqueue()
    rig.queue.claim([KIND])

    assert wait_for(lambda: rig.queue.claim([KIND])).deliveries == 2


@pytest.mark.parametrize(
    "body",
    [
        {"schema_version": SCHEMA_VERSION + 1, "shape": "new"},
        {"schema_version": SCHEMA_VERSION, "id": 1, "kind": "new"},
    ],
    ids=["schema", "kind"],
)
def test_a_newer_message_waits_however_often_it_is_received(rig, sqs, monkeypatch, body):
    waits = iter([0, 0, 0, 0, 1])
    send = rig.queue._send
    monkeypatch.setattr(rig.queue, "_send", lambda url, bodies, _delay: send(url, bodies, next(waits)))
    rig.send(body)

    assert rig.queue.claim([KIND]) is None

    [message] = sqs.client.receive_message(QueueUrl=rig.url, WaitTimeSeconds=5)["Messages"]
    assert (json.loads(message["Body"]), rig.depths(), next(waits, None)) == (body, (1, 0), None)


def test_a_dead_letter_is_in_the_dead_letter_queue_until_it_is_redriven(rig):
    rig.enqueue()
    rig.enqueue()
    for _ in range(MAX_DELIVERIES):
        Worker(rig.queue, {KIND: lambda payload: 1 / 0}).drain()
        rig.ahead += MAX_BACKOFF_SECONDS
    assert rig.depths() == (0, 2)

    rig.queue.redrive([rig.queue.dead_letters()[0].id])
    rig.queue.relay([KIND])

    assert rig.depths() == (1, 1)


def test_what_is_not_a_job_is_dead_lettered_by_the_queue_and_can_be_cleared(rig):
    rig.send("junk")
    assert wait_for(lambda: rig.queue.claim([KIND]) or rig.depths() == (0, 1)) is True

    rig.queue.discard([])

    assert rig.depths() == (0, 0)
