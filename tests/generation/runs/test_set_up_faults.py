"""What the server or its settings get wrong is shown in the server's words, is never scored, and is asked again."""

from dataclasses import replace

import pytest

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.models import ModelSpec
from tests.support.back_ends import wait_for
from tests.support.billing_server import MODEL, OVERFLOW
from tests.support.fake_providers import Fault
from tests.support.labs import BROKEN, GOOD, asked_for, write_suite

FILTERED = Fault(400, {"error": {"message": "Blocked by the gateway.", "code": "content_filter"}})


def scored(runtime):
    return sum(sum(row.outcomes.values()) for row in runtime.client(VotingClient).leaderboard("shapes").rows)


def test_an_overflow_says_the_window_and_is_asked_again_on_its_own(run, runtime, reports, fake, tmp_path):
    suite = write_suite(tmp_path, 3)
    fake.default = lambda request: (OVERFLOW if "missing" in request.user else BROKEN) if asked_for(request) else GOOD

    cramped = run(suite)
    errors = [sample.error for sample in reports.detail(cramped.runs[0].id).samples if sample.error]

    assert (cramped.stop_reason, cramped.runs[0].outcomes["context_overflow"], scored(runtime)) == (None, 2, 1)
    assert ["1024 tokens" in error for error in errors] == [True, True]

    fake.default = GOOD
    mended = run(suite)

    assert (mended.calls, mended.runs[0].succeeded, scored(runtime)) == (2, 3, 3)
    assert all("missing" in request.user for request in fake.requests[-2:])


@pytest.mark.parametrize(("fault", "words"), [(OVERFLOW, "1024 tokens"), (FILTERED, "Blocked by the gateway")])
@pytest.mark.slow
def test_a_run_whose_first_samples_all_fail_alike_stops_and_scores_nothing(run, runtime, fake, tmp_path, fault, words):
    fake.default = fault

    report = run(write_suite(tmp_path, 60), concurrency=1)

    assert (report.stop_reason, scored(runtime)) == ("model_unusable", 0)
    assert words in report.stop_detail
    assert len(fake.requests) < 30

    fake.default = GOOD
    assert run(write_suite(tmp_path, 60), limit=2).runs[0].succeeded == 2


@pytest.mark.slow
def test_a_run_goes_on_if_its_shortest_prompt_fits(run, fake, tmp_path):
    prompts = [*(f"Shape {number}. At length." for number in range(20)), "Shape 20."]
    fake.default = lambda request: GOOD if asked_for(request) == 20 else OVERFLOW

    report = run(write_suite(tmp_path, 0, prompts=prompts), concurrency=1)

    assert (report.stop_reason, report.runs[0].succeeded, report.runs[0].failed) == (None, 1, 20)
    assert len(fake.requests) == 21


@pytest.mark.slow
def test_quick_refusals_are_the_models_own_once_a_slow_reply_shows_that_the_server_works(run, runtime, fake, tmp_path):
    fake.default = lambda request: FILTERED if asked_for(request) else replace(GOOD, delay=0.5)

    report = run(write_suite(tmp_path, 8))

    assert (report.stop_reason, report.runs[0].outcomes["refused"], scored(runtime)) == (None, 7, 8)


@pytest.mark.slow
def test_a_reply_that_arrives_after_the_first_samples_were_refused_is_kept(run, runtime, fake, tmp_path):
    suite = write_suite(tmp_path, 6)

    def answer(request):
        wait_for(lambda: len(fake.requests) >= 6)
        return replace(GOOD, delay=2) if asked_for(request) == 5 else FILTERED

    fake.default = answer

    stopped, repeated = run(suite), run(suite)

    assert (stopped.stop_reason, stopped.runs[0].succeeded, stopped.runs[0].failed) == ("model_unusable", 1, 0)
    assert (repeated.stop_reason, repeated.calls, repeated.runs[0].outcomes["refused"]) == (None, 5, 5)


def test_a_pending_sample_keeps_the_servers_words_for_the_operator(run, runtime, reports, fake, tmp_path):
    fake.default = Fault(401, {"error": {"message": "That key was revoked on Tuesday."}})

    [found] = run(write_suite(tmp_path, 1)).runs

    assert "revoked on Tuesday" in reports.detail(found.id).samples[0].error
    assert type(reports)(runtime.database, operator=False).detail(found.id).samples[0].error is None


def test_streams_that_break_are_charged_at_their_worst_and_stop_at_the_budget(run, fake, tmp_path):
    fake.default = replace(GOOD, breaks="drop")

    report = run(write_suite(tmp_path, 3), ModelSpec(**MODEL), budget_usd=3)

    assert (report.stop_reason, len(fake.requests)) == ("budget", 3)
    assert (report.calls, report.lost_calls, report.spent_usd, report.possibly_billed_usd) == (0, 3, 3, 3)
    assert (report.runs[0].lost_calls, report.runs[0].cost_usd, report.runs[0].failed) == (3, 3, 0)


def test_a_budget_too_small_for_one_call_names_the_flags_that_help(run, fake, tmp_path):
    report = run(write_suite(tmp_path, 1), ModelSpec(**MODEL), budget_usd=0.5)

    assert (report.stop_reason, fake.requests) == ("budget", [])
    assert all(words in report.stop_detail for words in ("$1.00", "1,000 tokens", "--budget", "--max-tokens"))


def test_a_warning_about_the_set_up_stays_with_the_run(run, fake, tmp_path):
    choice = {"message": {"content": GOOD.text}, "finish_reason": "stop"}
    fake.default = Fault(200, {"model": "something-else", "choices": [choice]})

    [warning] = run(write_suite(tmp_path, 2)).runs[0].warnings

    assert "something-else" in warning
