"""Requests to the scene judge, as a scoring service on its own takes them: through the queue."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from sqlalchemy import update

from cubemark.platform import LEADERBOARD_SERVICES, Platform
from cubemark.running import plan_runs
from cubemark_generation.runs.runner import Runner
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.spending.budgets import Budget
from cubemark_runtime.tables import JobRow
from cubemark_schema.errors import Unavailable
from cubemark_schema.runs import RunOptions
from cubemark_schema.scene.runs import JudgeRequest
from cubemark_scoring.tables import SceneJudgingRow
from tests.support.back_ends import wait_for
from tests.support.fake_providers import Answer, FakeProvider, Fault
from tests.support.processes import environment
from tests.support.scene_labs import write_scene_suite
from tests.support.scenes import scripted_judge

# The fake's answers have 100 tokens, so each costs $0.10 and is reserved at $1.
PRICE = '{"price": {"input": 0, "output": 1000}, "max_tokens": 1000}'
WORK_ONCE = "from cubemark.platform import Platform; Platform().worker('scoring', 'scoring.submissions').drain()"


@pytest.fixture
def judge():
    with FakeProvider(scripted_judge()) as provider:
        yield provider


@pytest.fixture
def variables(judge):
    chosen = {"BASE_URL": judge.url, "MODEL": "eye", "SETTINGS": PRICE, "MAX_CONCURRENCY": "1"}
    tokens = {f"CUBEMARK_{name}": name * 8 for name in ("SECRET", "SERVICE_TOKEN", "SANDBOX_TOKEN")}
    return {f"CUBEMARK_JUDGE_{name}": value for name, value in chosen.items()} | tokens


@pytest.fixture
def platform(home, variables):
    with Platform({"CUBEMARK_HOME": str(home), **variables}) as opened:
        _ = opened.runtime.database, opened.runtime.blobs
        opened.runtime.service = "scoring"
        yield opened


@pytest.fixture
def scoring(runtime):
    return runtime.client(ScoringClient)


def probe(name="first", usd=None):
    return JudgeRequest(id=name, probe="today", budget_id="shared", budget_usd=usd)


def work(platform):
    return platform.worker("scoring", "scoring.submissions").work_once()


def charged_usd(runtime):
    return 100 - Budget(runtime.database, "shared", 100).left_usd()


def test_a_request_waits_for_a_worker_with_the_judges_key_and_is_queued_once(platform, runtime, scoring, judge):
    assert [scoring.start_judging(probe()).state for _ in range(2)] == ["waiting"] * 2
    platform.worker(*LEADERBOARD_SERVICES).drain()
    assert (scoring.judging("first").state, judge.requests) == ("waiting", [])

    assert (work(platform), work(platform)) == (True, False)

    report = scoring.judging("first")
    assert (report.state, [each.cost_usd for each in report.charges]) == ("judged", [pytest.approx(0.1)])
    assert charged_usd(runtime) == pytest.approx(0.1)


def test_a_reply_that_breaks_off_is_on_the_bill_at_its_worst_and_the_budget_holds(platform, runtime, scoring, judge):
    judge.default = Answer(breaks="drop")
    scoring.start_judging(probe(usd=1.5))

    work(platform)

    report = scoring.judging("first")
    assert (report.state, len(judge.requests), charged_usd(runtime)) == ("over_budget", 1, 1)
    assert [(each.answered, each.charged_usd) for each in report.charges] == [(False, 1)]


@pytest.mark.parametrize(("cost_usd", "state"), [(0.2, "judged"), (0.9, "over_budget")])
def test_a_call_that_does_not_fit_waits_for_the_runs_call_in_flight(platform, runtime, scoring, cost_usd, state):
    runs_budget = Budget(runtime.database, "shared", 1.5)
    runs_budget.open()
    with runtime.database.begin() as transaction:
        in_flight = runs_budget.reserve(transaction, "a sample", 1)
    scoring.start_judging(probe(usd=1.5))

    with ThreadPoolExecutor() as pool:
        working = pool.submit(work, platform)
        with pytest.raises(TimeoutError):
            working.result(0.3)
        with runtime.database.begin() as transaction:
            runs_budget.settle(transaction, in_flight, cost_usd)

    assert scoring.judging("first").state == state


def test_a_request_that_is_stopped_before_its_turn_buys_nothing(platform, scoring, judge):
    scoring.start_judging(probe())

    assert scoring.stop_judging("first").state == "stopped"
    assert (work(platform), scoring.judging("first").state, judge.requests) == (True, "stopped", [])


def test_a_dead_letter_is_an_outage_and_not_an_endless_wait(runtime, scoring):
    scoring.start_judging(probe())
    with runtime.database.begin() as transaction:
        transaction.execute(update(JobRow).values(due_at=None))

    assert (scoring.judging("first").state, scoring.judging("first").outage) == ("failed", True)


def test_a_worker_whose_settings_are_wrong_says_so_in_the_report(platform, runtime, scoring, monkeypatch):
    scoring.start_judging(probe())
    monkeypatch.setattr(runtime, "environ", {**runtime.environ, "CUBEMARK_JUDGE_MAX_CONCURRENCY": "many"})

    work(platform)

    assert "MAX_CONCURRENCY must be a whole number" in scoring.judging("first").detail


def test_two_requests_for_one_subject_buy_one_answer(platform, scoring, judge):
    second_has_started = threading.Event()
    judge.default = lambda request: second_has_started.wait() and scripted_judge()(request)
    for name in ("first", "second"):
        scoring.start_judging(probe(name))

    with ThreadPoolExecutor() as pool:
        pool.submit(work, platform)
        judge.wait_for_requests(1)
        second = pool.submit(work, platform)
        with pytest.raises(TimeoutError):
            second.result(0.2)
        second_has_started.set()

    assert ([scoring.judging(name).state for name in ("first", "second")], len(judge.requests)) == (["judged"] * 2, 1)


def test_a_paid_answer_is_held_while_the_blobs_are_down(platform, runtime, scoring, judge, monkeypatch):
    def go_down_once(*_):
        monkeypatch.undo()
        raise Unavailable("The blobs are down.")

    monkeypatch.setattr(runtime.blobs, "put", go_down_once)
    for name in ("first", "second"):
        scoring.start_judging(probe(name))
        work(platform)

    assert (scoring.judging("second").state, len(judge.requests)) == ("judged", 1)
    assert charged_usd(runtime) == pytest.approx(0.1)


@pytest.mark.slow
def test_a_runs_report_has_the_whole_bill_of_a_judge_whose_worker_was_killed(
    platform, runtime, judge, home, variables, tmp_path
):
    """The judge is asked to check itself, and then three questions. Its worker is killed during the second."""
    judge.script(scripted_judge(), scripted_judge(), Fault(delay=600))
    plan = plan_runs(runtime, [write_scene_suite(tmp_path)], ["mock/good"], RunOptions(budget_usd=5))
    runner = Runner(runtime, plan, "shared")

    def start_worker():
        command = [sys.executable, "-c", f"while True: {WORK_ONCE}"]
        worker = stack.enter_context(subprocess.Popen(command, env=environment(home, **variables), cwd=tmp_path))
        stack.callback(worker.kill)
        return worker

    with ThreadPoolExecutor() as pool, ExitStack() as stack:
        stack.callback(runtime.stopping.set)
        running, first = pool.submit(runner.run), start_worker()
        judge.wait_for_requests(3, 120)
        first.kill()
        first.wait()
        with runtime.database.begin() as transaction:
            transaction.execute(update(JobRow).values(due_at=0))
            transaction.execute(update(SceneJudgingRow).values(held_until=0))
        start_worker()
        wait_for(running.done, 120)

    report = running.result()
    assert (report.stop_reason, report.judging.unresolved, len(judge.requests)) == (None, 0, 5)
    assert (report.judging.calls, report.lost_calls) == (4, 1)
    assert report.spent_usd == report.judging.spent_usd == pytest.approx(4 * 0.1 + 1)
    assert charged_usd(runtime) == pytest.approx(report.spent_usd)
