"""What was paid for outlives a database or a service that is down for a while."""

import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sqlalchemy import event, update

from cubemark.platform import Platform
from cubemark.running import plan_runs, raise_if_failed
from cubemark_generation.runs.ledger import LAPSED_SIGHTINGS, Ledger
from cubemark_generation.runs.runner import Runner
from cubemark_generation.tables import SampleRow
from cubemark_generation.tracks.base import SampleVerdict
from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.spending.scheduler import HELD_POLL_SECONDS
from cubemark_schema.errors import CubemarkError, Unavailable
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import RunOptions
from cubemark_schema.samples import OVERFLOW
from tests.support.back_ends import Postgres
from tests.support.billing_server import MODEL, SUITE, right
from tests.support.labs import GOOD, write_suite


@pytest.mark.parametrize("committed", [False, True])
def test_a_reply_is_kept_once_when_its_transaction_is_cut_off(run, runtime, fake, tmp_path, monkeypatch, committed):
    begin, cuts = runtime.database.begin, [Unavailable("The database went away.")]

    @contextmanager
    def cut_off_once(**options):
        statements = []
        with begin(**options) as transaction:
            event.listen(transaction, "before_cursor_execute", lambda *call: statements.append(call[2]))
            yield transaction
            cut = cuts and any(each.startswith("INSERT INTO attempts") for each in statements) and cuts.pop()
            if cut and not committed:
                raise cut
        if cut:
            raise cut

    monkeypatch.setattr(runtime.database, "begin", cut_off_once)

    [found] = run(write_suite(tmp_path, 1)).runs

    assert (cuts, found.succeeded, found.calls, len(fake.requests)) == ([], 1, 1, 1)


def test_a_reply_in_flight_is_kept_when_the_next_sample_cannot_be_claimed(run, fake, tmp_path, monkeypatch):
    fake.default, claim, claimed = replace(GOOD, delay=0.3), Ledger.claim, []

    def claim_only_one(ledger, sample_id, following):
        if claimed:
            fake.wait_for_requests(1)
            raise Unavailable("The database went away.")
        claimed.append(sample_id)
        return claim(ledger, sample_id, following)

    monkeypatch.setattr(Ledger, "claim", claim_only_one)

    report = run(write_suite(tmp_path, 2))

    assert (report.stop_reason, report.runs[0].calls, len(fake.requests)) == ("error", 1, 1)


@pytest.mark.slow
def test_a_hold_that_lapsed_while_the_database_was_down_stands_until_it_could_have_been_renewed(home, tmp_path):
    with Postgres() as postgres, Platform({"CUBEMARK_HOME": str(home), **postgres.fresh()}) as platform:
        runtime = platform.runtime
        [sample] = Runner(
            runtime, plan_runs(runtime, [write_suite(tmp_path, 1)], ["mock/good"], RunOptions())
        ).plan.pending
        assert Ledger(runtime).claim(sample.id) == "claimed"
        with runtime.database.begin() as transaction:
            transaction.execute(update(SampleRow).values(held_until=time.time()))
        second = Ledger(runtime)

        postgres.restart()

        claims = [second.claim(sample.id) for _ in range(LAPSED_SIGHTINGS)]
        assert claims == ["held"] * (LAPSED_SIGHTINGS - 1) + ["claimed"]
        assert (LAPSED_SIGHTINGS - 1) * HELD_POLL_SECONDS > LEASE_SECONDS / 4


@pytest.fixture
def impatient(monkeypatch):
    """It has to come before `platform`, whose connections take the setting."""
    monkeypatch.setattr("cubemark_runtime.storage.database.BUSY_SECONDS", 0.2)


@pytest.mark.sqlite
@pytest.mark.parametrize("mended", [True, False])
@pytest.mark.slow
def test_a_reply_is_held_while_the_database_is_locked(impatient, run, runtime, fake, monkeypatch, mended):
    monkeypatch.setattr("cubemark_runtime.spending.meters.KEEP_SECONDS", 30 if mended else 0)
    with closing(sqlite3.connect(runtime.database.name, isolation_level=None, check_same_thread=False)) as other:

        def lock_and_answer(request):
            other.execute("BEGIN IMMEDIATE")
            if mended:
                threading.Timer(1, other.execute, ["ROLLBACK"]).start()
            return right(request)

        fake.default = lock_and_answer
        report = run(SUITE, ModelSpec(**MODEL), limit=3, concurrency=1)

    assert (report.stop_reason, "locked" in report.stop_detail, len(fake.requests)) == ("error", True, 1)
    assert (report.spent_usd, report.runs[0].calls, report.unsaved_replies) == (1, mended, not mended)


@pytest.mark.sqlite
def test_a_full_database_stops_the_buying_and_says_that_a_reply_was_lost(run, runtime, fake, monkeypatch):
    monkeypatch.setattr("cubemark_runtime.spending.meters.KEEP_SECONDS", 0)

    def fill_and_answer(request):
        event.listen(runtime.database.engine, "checkout", lambda link, *_: link.execute("PRAGMA max_page_count=1"))
        return right(request, reasoning="Hmm. " * 100_000)

    fake.default = fill_and_answer
    report = run(SUITE, ModelSpec(**MODEL), limit=3, concurrency=1)

    assert (len(fake.requests), report.runs[0].cost_usd) == (1, 1)
    with pytest.raises(CubemarkError, match=r"is full.*could not be stored: 1"):
        raise_if_failed(report)


def test_only_free_samples_are_claimed_ahead_and_only_at_the_pace_of_the_work(runtime, tmp_path, monkeypatch):
    monkeypatch.setattr("cubemark_generation.runs.ledger.time", SimpleNamespace(time=time.time, monotonic=lambda: 0))
    plan = Runner(runtime, plan_runs(runtime, [write_suite(tmp_path, 6)], ["mock/good"], RunOptions())).plan
    done, theirs, first, ahead, beyond, last = (sample.id for sample in plan.pending)
    ledger, other = Ledger(runtime), Ledger(runtime)
    assert (ledger.claim(done, [theirs]), other.claim(theirs)) == ("claimed", "claimed")
    for sample_id in (done, last):
        ledger.finish(sample_id, "voxel", SampleVerdict(OVERFLOW), 1, redo=False)

    ledger.claim(first, [theirs, ahead, beyond])

    assert [other.claim(sample_id) for sample_id in (ahead, beyond)] == ["held", "claimed"]
    assert [ledger.claim(sample_id) for sample_id in (theirs, ahead)] == ["held", "claimed"]
