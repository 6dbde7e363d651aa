"""Runs through providers' batch APIs."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from werkzeug.test import Client

from cubemark_generation.runs.cancelling import wind_up_batches
from cubemark_generation.runs.estimates import estimate
from cubemark_generation.runs.run_states import cancel
from cubemark_models.batches.formats import OpenAiBatches
from cubemark_runtime.auth.keys import Keys
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from tests.support.back_ends import wait_for
from tests.support.billing_server import FLAGS, MODEL, OVERFLOW, SUITE
from tests.support.fake_batches import FakeBatches
from tests.support.fake_providers import Answer, Fault
from tests.support.labs import BROKEN, GOOD, write_suite
from tests.support.processes import cubemark, start

DOLLAR = Answer("I cannot tell.", usage=(2000, 0, 0, 1000))
"""$1 in a direct call, which is the worst case."""
PROVIDERS = ["openai", *(pytest.param(name, marks=pytest.mark.slow) for name in ("anthropic", "google"))]


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr("cubemark_runtime.spending.batch_collector.FIRST_POLL_SECONDS", 0.01)
    with FakeBatches(DOLLAR) as provider:
        yield provider


def model(fake, provider="openai", **changes):
    address = fake.origin if provider == "google" else fake.url
    return ModelSpec(**MODEL | {"model": f"{provider}/fake", "base_url": address, **changes})


def sizes(fake):
    return [len(batch.lines) for batch in fake.batches]


@pytest.fixture
def leave_waiting(run, runtime, fake):
    """Send a batch, and stop before it ends."""

    def leave_waiting(*given, **options):
        fake.holding = True
        with ThreadPoolExecutor() as pool:
            report = pool.submit(run, *given, batch=True, **options)
            wait_for(lambda: fake.batches or report.done())
            runtime.stopping.set()
        runtime.stopping.clear()
        return report.result()

    return leave_waiting


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_batch_gives_the_same_run_at_half_the_price_with_repairs_in_a_further_batch(
    run, reports, fake, tmp_path, provider
):
    def answer(request):
        text = json.dumps(request.body)
        shape = re.search(r"Shape (\d)", text)[1]
        program = BROKEN if shape == "1" and "missing" not in text else GOOD
        return replace(DOLLAR, text=f"For {shape}:\n{program.text}")

    fake.default, suite = answer, write_suite(tmp_path, 4)
    direct = run(suite, model(fake, provider), limit=1)

    report = run(suite, model(fake, provider), batch=True)

    assert (report.runs[0].id, report.runs[0].succeeded, sizes(fake)) == (direct.runs[0].id, 4, [3, 1])
    assert (direct.spent_usd, report.calls, report.spent_usd, report.stop_reason) == (1, 4, 2, None)
    for sample in reports.detail(report.runs[0].id).samples:
        for attempt in reports.attempts(sample.id):
            assert f"Shape {attempt.reply.text[4]}." in attempt.prompt.user


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.slow
def test_lines_that_fail_or_expire_stay_pending_and_are_sent_again_by_the_next_command(run, reports, fake, provider):
    fake.script(Fault(500, {"error": {"message": "A worker fell over."}}), lambda _: None, OVERFLOW)

    report = run(SUITE, model(fake, provider), limit=5, batch=True)
    errors = [sample.error for sample in reports.detail(report.runs[0].id).samples]

    assert (report.stop_reason, report.runs[0].pending, report.spent_usd) == ("provider_down", 2, 1)
    assert all(words in error for words, error in zip(["fell over", "expired", "1024 tokens"], errors, strict=False))
    assert (run(SUITE, model(fake, provider), limit=5, batch=True).stop_reason, sizes(fake)) == (None, [5, 3])


@pytest.mark.slow
def test_a_budget_sends_as_many_lines_as_it_can_cover_at_their_worst(run, fake):
    fake.default = replace(DOLLAR, usage=(2000, 0, 0, 500))

    report = run(SUITE, model(fake), batch=True, budget_usd=2, limit=20)

    assert (sizes(fake), report.spent_usd, report.stop_reason) == ([4, 2, 1], 1.75, "budget")


@pytest.mark.parametrize("batch", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_later_command_collects_a_batch_under_its_own_budget(leave_waiting, run, fake, batch):
    [left] = leave_waiting(SUITE, model(fake), limit=6, budget_usd=2).runs
    fake.holding = False

    report = run(SUITE, model(fake), limit=6 if batch else 4, budget_usd=2, batch=batch)

    assert (left.waiting, left.waiting_usd, left.batch_ids) == (4, 2, ["batch_0"])
    assert (report.spent_usd, report.runs[0].waiting, sizes(fake), len(fake.requests)) == (2, 0, [4], 4)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("created", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_a_batch_whose_creation_got_no_answer_is_bought_once(run, fake, monkeypatch, provider, created):
    monkeypatch.setattr("cubemark_runtime.spending.batch_sender.LEASE_SECONDS", 0.5)
    for revision in "ab":
        run(SUITE, model(fake, provider, revision=revision), limit=2, batch=True)
    (fake.after_creating if created else fake.before_creating).append(Fault(None))

    report = run(SUITE, model(fake, provider), limit=2, batch=True)

    assert (report.stop_reason, report.calls, sizes(fake)) == (None, 2, [2, 2, 2])


@pytest.mark.slow
def test_a_kill_between_sending_and_storing_buys_no_batch_twice(home, fake):
    command = ("run", SUITE, *FLAGS, "--limit", 3, "--batch", "--json")
    fake.after_creating.append(Fault(None, delay=60))
    with start(home, *command, OPENAI_BASE_URL=fake.url) as process:
        wait_for(lambda: fake.batches)
        process.kill()

    assert "3 waiting in a batch" in cubemark(home, "runs").stdout
    report = json.loads(cubemark(home, *command, OPENAI_BASE_URL=fake.url).stdout)
    assert (report["calls"], report["spent_usd"], sizes(fake)) == (3, 1.5, [3])


@pytest.mark.parametrize("provider", PROVIDERS)
def test_cancelling_keeps_what_the_provider_had_finished(leave_waiting, runtime, reports, fake, provider):
    [left] = leave_waiting(SUITE, model(fake, provider), limit=3).runs

    cancel(runtime.database, left.id)
    wind_up_batches(runtime, left.id)

    [run] = reports.runs()
    assert (fake.batches[0].state, run.stop_reason) == ("cancelled", "cancelled")
    assert (run.failed, run.pending, run.waiting, run.cost_usd) == (1, 2, 0, 0.5)
    assert runtime.blobs.keys("batches/") == []


@pytest.mark.slow
def test_a_batch_that_the_provider_has_lost_is_given_up_only_on_request(
    leave_waiting, run, platform, runtime, reports, fake
):
    leave_waiting(SUITE, model(fake), limit=2)
    fake.batches.clear()

    stuck = run(SUITE, model(fake), limit=2, batch=True)
    admin = {"Authorization": f"Bearer {Keys(runtime.database).create('operator', 'admin')[0]}"}
    Client(platform).post(f"/api/v1/runs/{stuck.runs[0].id}/cancel", headers=admin)
    platform.worker("generation").drain()

    assert ("runs cancel" in stuck.stop_detail, fake.batches) == (True, [])
    assert [(run.waiting, run.possibly_billed_usd) for run in reports.runs()] == [(0, 1)]


@pytest.mark.slow
def test_two_commands_at_once_send_each_line_once(run, fake):
    fake.holding = True
    threading.Timer(2, setattr, [fake, "holding", False]).start()
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: run(SUITE, model(fake), limit=8, batch=True), range(2)))

    assert (sum(sizes(fake)), sum(report.calls for report in both)) == (8, 8)
    assert [(report.stop_reason, report.runs[0].pending) for report in both] == [(None, 0)] * 2


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.slow
def test_a_full_queue_is_fed_in_smaller_batches(run, fake, provider):
    fake.queue_limit = 3

    report = run(SUITE, model(fake, provider), limit=8, batch=True, budget_usd=4)

    assert (report.stop_reason, report.spent_usd, len(fake.requests)) == (None, 4, 8)


@pytest.mark.parametrize(("limit", "value"), [("most_lines", 2), ("most_bytes", 1000 + 60_000)])
@pytest.mark.slow
def test_batches_are_split_at_the_providers_limits(run, fake, monkeypatch, limit, value):
    monkeypatch.setattr(OpenAiBatches, limit, value)

    report = run(SUITE, model(fake, extra_body={"padding": "x" * 21_000}), limit=3, batch=True)

    assert (report.calls, max(sizes(fake)) <= 2) == (3, True)
    assert max(map(len, fake.files.values())) <= 60_000 or limit == "most_lines"


@pytest.mark.slow
def test_a_server_with_no_batch_api_says_so_and_nothing_is_left_waiting(run, fake):
    fake.before_creating.append(Fault(404))

    report = run(SUITE, model(fake), limit=2, batch=True)

    assert (report.stop_reason, report.runs[0].waiting, report.runs[0].cost_usd) == ("model_unusable", 0, 0)
    assert "leave out --batch" in report.stop_detail


@pytest.mark.parametrize(
    ("suite", "name", "reason"), [("scene-quick", "openai/fake", "an agent"), (SUITE, "openrouter/a/b", "Batch API")]
)
def test_what_cannot_be_batched_is_refused_with_the_reason(plan, suite, name, reason):
    with pytest.raises(BadInput, match=reason):
        plan(suite, name, batch=True)


@pytest.mark.parametrize("name", ["openai/gpt-5", "anthropic/claude-sonnet-4-6", "google/gemini-2.5-flash"])
@pytest.mark.slow
def test_a_dry_run_has_both_prices(plan, runtime, name):
    found = estimate(runtime, plan(SUITE, name, limit=2, batch=True))

    assert found.most_usd == found.batch.most_usd == pytest.approx(found.direct.most_usd / 2)
