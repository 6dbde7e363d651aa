"""What goes wrong at each moment of the tour.

A trap holds the work at its moment, so that the fault strikes it half done however slow the machine is. A moment that
passes without springing its trap fails the test.
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial

import psycopg
import structlog

from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_schema.submissions import SubmissionJob
from tests.deployment.installations import PATIENCE_SECONDS, POISON
from tests.deployment.tour import is_repair
from tests.support.back_ends import wait_for


class Faults:
    def __init__(self, site):
        self.killed = set()
        self._site = site
        blob, call, kill = self._storing, site.provider.hold.on, partial(partial, self._kill)
        self.waiting = {
            "a run is asked for": (self._inserting("jobs"), kill("serve generation")),
            "a repair is asked for": (call(is_repair), kill("work generation")),
            "a build enters the arena": (self._inserting("entries"), kill("work voting")),
            "a program runs": (nullcontext(self._is_running_a_program), kill("serve sandbox")),
            "a reply is stored": (self._inserting("attempts"), partial(self._crash_database, LEASE_SECONDS)),
            "the judge's views are drawn": (nullcontext(self._is_drawing_for_the_judge), kill("serve export")),
            "the judge is asked": (call(_is_about_the_weathervane), kill("serve scoring", "work scoring")),
            "a suite is generated": (self._inserting("suites"), kill("work simulation")),
            "a submission is taken in": (self._inserting("submissions"), kill("serve scoring")),
            "a submission is scored": (blob("receipt.json"), kill("work scoring")),
            "a submission is published": (self._replacing("scored_results"), self._crash_database),
            "a vote is stored": (self._inserting("votes"), kill("serve voting")),
            "another vote is stored": (self._inserting("votes"), self._crash_database),
            "an export is made": (blob(".gif"), kill("work export")),
            "a page is made": (self._reading("suites"), kill("serve web", "serve simulation")),
        }
        """By moment, the trap and the fault that are yet to be used."""

    def deliver_every_message_twice(self):
        self._site.queue_tap.twice = lambda request: "SendMessage" in request.headers["X-Amz-Target"]

    def send_poison(self):
        """A job that cannot be read, for the one thread that enters every build in the arena."""
        runtime = self._site.platform.runtime
        with structlog.contextvars.bound_contextvars(request_id=POISON), runtime.database.begin() as transaction:
            runtime.queue.enqueue(transaction, "voxel.sample_finished", SubmissionJob(id="not a sample"))

    def hurry_poison(self):
        """Until it has had all its deliveries."""

        def is_dead():
            self._skip_back_offs()
            return self._site.platform.runtime.queue.dead_letters()

        wait_for(is_dead, PATIENCE_SECONDS)

    @contextmanager
    def during(self, *moments):
        over = threading.Event()
        with ThreadPoolExecutor(len(moments)) as pool:
            strikes = []
            for moment in moments:
                trap, fault = self.waiting.pop(moment)
                armed = ExitStack()
                strikes.append(pool.submit(self._strike, moment, armed, armed.enter_context(trap), fault, over))
            try:
                yield
            finally:
                over.set()
        for strike in strikes:
            strike.result()

    def _strike(self, moment, armed, is_sprung, fault, over):
        with armed:
            wait_for(lambda: over.is_set() or is_sprung(), PATIENCE_SECONDS, pause=0.1)
            assert not over.is_set(), f"the tour went on without the moment when {moment}"
            recover = fault()
        recover()
        self._skip_back_offs()

    def _skip_back_offs(self):
        """They add up to minutes."""
        self._site.sql("UPDATE jobs SET due_at = 0 WHERE due_at > 0 AND lease IS NULL RETURNING id")

    def _kill(self, *parts):
        self._site.kill(*parts)
        self.killed.update(parts)
        return partial(self._site.start, *parts)

    def _crash_database(self, seconds_down=0):
        self._site.postgres.stop()
        time.sleep(seconds_down)
        return self._site.postgres.start

    def _storing(self, ending):
        return self._site.blob_tap.hold.on(lambda request: request.command == "PUT" and request.path.endswith(ending))

    def _inserting(self, table):
        return self._locking(table, "EXCLUSIVE", f"INSERT INTO {table} %")

    def _replacing(self, table):
        return self._locking(table, "EXCLUSIVE", f"DELETE FROM {table} %")

    def _reading(self, table):
        return self._locking(table, "ACCESS EXCLUSIVE", f"SELECT %FROM {table}%")

    @contextmanager
    def _locking(self, table, mode, statement):
        waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'relation' AND query LIKE %s"
        with suppress(psycopg.OperationalError), self._site.connect() as connection:
            connection.execute(f"LOCK TABLE {table} IN {mode} MODE")
            yield lambda: self._site.sql(waiting, statement)

    def _is_running_a_program(self):
        # Below gunicorn's parent is its one worker, and below that only programs.
        return len(self._site.parts.descendants("serve sandbox")) > 1

    def _is_drawing_for_the_judge(self):
        """The agent's own screenshot is drawn before its sample has a scene."""
        is_built = self._site.sql("SELECT 1 FROM samples WHERE result::text LIKE %s", "%scene_id%")
        return bool(is_built) and len(self._site.parts.descendants("serve export")) > 1


def _is_about_the_weathervane(request):
    """The judge's last question about a scene."""
    return request.body["model"] == "judge" and "weathervane" in request.user[0]["text"]
