"""Threads that take jobs from the queue and hand them to a service's handlers."""

import threading
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager

import structlog
from prometheus_client import Histogram

from cubemark_runtime.jobs.heartbeat import heartbeat
from cubemark_runtime.jobs.queue import GroupHandler, HandBack, Handler, Job, Queue
from cubemark_schema.errors import Unavailable

log = structlog.get_logger()

POLL_SECONDS = 0.2
LONG_POLL_SECONDS = 5
OUTAGE_PAUSE_SECONDS = 2
GATHER_SECONDS = 1
LARGEST_GROUP = 200

_JOB_SECONDS = Histogram(
    "cubemark_job_seconds",
    "Time to handle a delivery of a job.",
    ["kind", "outcome"],
    buckets=(0.01, 0.1, 1, 10, 60, 600, 3600, 6 * 3600),
)


class Worker:
    def __init__(self, queue: Queue, handlers: Mapping[str, Handler], threads: int = 1) -> None:
        self._queue = queue
        self._handlers = handlers
        self._stopping = threading.Event()
        self._polling = threading.Lock()
        self._in_hand: dict[str, list[Job]] = {}
        """By lease."""
        self._threads = [threading.Thread(target=self._serve, name="worker", daemon=True) for _ in range(threads)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._in_hand)

    def take_no_more(self) -> None:
        self._stopping.set()

    def stop(self, grace_seconds: float = 1) -> None:
        """Take no more jobs, and hand back those that outlast the grace. For a process that is about to end."""
        self.take_no_more()
        deadline = time.monotonic() + grace_seconds
        for thread in self._threads:
            if thread.is_alive():
                thread.join(max(0, deadline - time.monotonic()))
        for jobs in list(self._in_hand.values()):
            for job in jobs:
                self._queue.release(job)

    def drain(self) -> None:
        """Work in this thread until no job is due, outwaiting the lease of a worker that died."""
        deadline = time.monotonic() + 1.5 * self._queue.lease_seconds
        while True:
            if self.work_once():
                continue
            if not self._queue.has_live(self._handlers.keys()) or time.monotonic() > deadline:
                return
            time.sleep(POLL_SECONDS / 4)

    def work_once(self) -> bool:
        """Handle one job, if any is due."""
        if job := self._queue.claim(self._handlers.keys()):
            self._work(job)
        return job is not None

    def _work(self, job: Job) -> int:
        """Returns how many jobs were handled: this one, and any that could join it."""
        if self._stopping.is_set():
            # It arrived during a long poll.
            self._queue.release(job)
            return 0
        jobs = self._in_hand[job.lease] = [job]
        try:
            if isinstance(handler := self._handlers[job.kind], GroupHandler):
                jobs += self._queue.claim_more(job, LARGEST_GROUP - 1)
                if len(jobs) > 1 and self._handle_together(handler, jobs):
                    return len(jobs)
            for each in jobs:
                started = time.perf_counter()
                with _logging_about(each):
                    _record(each, self._handle(each), time.perf_counter() - started)
        finally:
            del self._in_hand[job.lease]
        return len(jobs)

    def _handle_together(self, handler: GroupHandler, jobs: list[Job]) -> bool:
        """Returns False if that failed. Handling each job alone then shows which is at fault.

        A group is handled well within its lease. If it is not, its jobs are delivered again, one at a time.
        """
        started = time.perf_counter()
        try:
            handler.handle_all([job.payload for job in jobs])
        except Exception:
            return False
        self._queue.finish(*jobs)
        seconds = (time.perf_counter() - started) / len(jobs)
        for job in jobs:
            with _logging_about(job):
                _record(job, "done", seconds)
        return True

    def _handle(self, job: Job) -> str:
        try:
            with heartbeat(lambda: self._queue.renew(job), self._queue.lease_seconds):
                self._handlers[job.kind](job.payload)
        except HandBack:
            self._queue.release(job)
            return "handed_back"
        except Exception as error:
            log.exception("job failed", delivery=job.deliveries)
            self._queue.fail(job, f"{type(error).__name__}: {error}"[:2000])
            return "failed"
        self._queue.finish(job)
        return "done"

    def _serve(self) -> None:
        while not self._stopping.is_set():
            try:
                if (job := self._await_job()) and 1 < self._work(job) < LARGEST_GROUP:
                    # A flood is under way, and the worker is keeping up. Larger groups take fewer commits.
                    self._stopping.wait(GATHER_SECONDS)
            except Exception as error:
                log.error("could not reach the queue", reason=str(error), exc_info=not isinstance(error, Unavailable))
                self._stopping.wait(OUTAGE_PAUSE_SECONDS)

    def _await_job(self) -> Job | None:
        """One idle thread asks on behalf of all, so that idling takes little from the requests in the same process."""
        with self._polling:
            while not self._stopping.is_set():
                if job := self._queue.claim(self._handlers.keys(), LONG_POLL_SECONDS):
                    return job
                self._stopping.wait(POLL_SECONDS)
        return None


def _logging_about(job: Job) -> AbstractContextManager[None]:
    return structlog.contextvars.bound_contextvars(request_id=job.request_id, job=job.kind, job_id=job.id)


def _record(job: Job, outcome: str, seconds: float) -> None:
    _JOB_SECONDS.labels(job.kind, outcome).observe(seconds)
    log.info("job", outcome=outcome, delivery=job.deliveries, seconds=round(seconds, 4))
