from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from cubemark_generation.runs.estimates import estimate
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, Price
from tests.support.fake_providers import FakeProvider, Fault
from tests.support.labs import BROKEN, GOOD, asked_for, write_suite

DEAR = replace(GOOD, usage=(10, 0, 0, 400))
"""$0.40 from a `priced` model, whose worst case is $1."""


def priced(name="fake"):
    return ModelSpec(model=f"openai/{name}", price=Price(input=0, output=1000), max_tokens=1000)


def test_repeating_a_run_buys_nothing_and_a_larger_limit_buys_the_difference(run, fake, tmp_path):
    suite = write_suite(tmp_path, 3)

    reports = [run(suite, limit=2), run(suite, limit=2), run(suite), run(suite, limit=1)]

    assert [report.calls for report in reports] == [2, 0, 1, 0]
    assert [report.runs[0].succeeded for report in reports] == [2, 2, 3, 1]
    assert len({report.runs[0].id for report in reports}) == 1
    assert len(fake.requests) == 3


def test_a_fresh_run_buys_again_keeps_the_old_one_and_is_the_one_that_continues(run, reports, tmp_path):
    suite = write_suite(tmp_path, 2)

    old, fresh, continued = run(suite), run(suite, fresh=True, limit=1), run(suite)

    assert (old.calls, fresh.calls, continued.calls) == (2, 1, 1)
    assert old.runs[0].id != fresh.runs[0].id == continued.runs[0].id
    assert [found.succeeded for found in reports.runs()] == [2, 2]


def test_a_new_prompt_costs_only_itself_for_every_entrant(run, fake, tmp_path):
    run(write_suite(tmp_path, 1), "openai/a", ModelSpec(model="openai/b", temperature=0.5))

    report = run(write_suite(tmp_path, 2), all_entrants=True)

    assert [found.succeeded for found in report.runs] == [2, 2]
    later = {(asked_for(sent), sent.body["model"], sent.body.get("temperature")) for sent in fake.requests[2:]}
    assert (later, len(fake.requests)) == ({(1, "a", None), (1, "b", 0.5)}, 4)


def test_suites_share_samples_under_equal_conditions_only(run, tmp_path):
    suites = [write_suite(tmp_path, 1, "a"), write_suite(tmp_path, 2, "b"), write_suite(tmp_path, 1, "c", grid=32)]

    report = run(suites)

    assert ([found.succeeded for found in report.runs], report.calls) == ([1, 2, 1], 3)


def test_repeats_draw_several_samples_of_a_task(run, tmp_path):
    suite = write_suite(tmp_path, 1)

    assert (run(suite).calls, run(suite, repeats=3).calls) == (1, 2)


def test_two_runs_at_once_share_the_work(run, fake, tmp_path):
    suite = write_suite(tmp_path, 6)
    fake.default = replace(GOOD, delay=0.2)

    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: run(suite, concurrency=2), range(2)))

    assert [report.runs[0].succeeded for report in both] == [6, 6]
    assert sorted(map(asked_for, fake.requests)) == list(range(6))


def test_concurrency_is_limited_for_each_server_and_one_name_on_two_is_two_entrants(run, fake, tmp_path):
    fake.default = replace(GOOD, delay=0.3)

    with FakeProvider(fake.default) as other:
        tuned = ModelSpec(model="openai/fake", base_url=other.url)
        report = run(write_suite(tmp_path, 3), "openai/fake", tuned, concurrency=2)

    assert [found.model for found in report.runs] == ["openai/fake", "openai/fake #2"]
    assert (fake.most_in_flight, other.most_in_flight) == (2, 2)


def test_a_budget_covers_all_models_and_calls_in_flight_and_leaves_pairs(run, fake, tmp_path):
    suite = write_suite(tmp_path, 8)
    fake.default = DEAR

    report = run(suite, priced("a"), priced("b"), budget_usd=2.5)

    # The fourth call starts with $1.30 left. The fifth could cost $1, and $0.90 is left.
    assert (report.stop_reason, report.calls, report.spent_usd) == ("budget", 4, pytest.approx(1.6))
    assert [(found.succeeded, found.pending, found.state) for found in report.runs] == [(2, 6, "stopped")] * 2
    assert fake.most_in_flight <= 2
    assert run(suite, priced("a"), priced("b"), budget_usd=1.5).calls == 2


def test_a_repair_that_the_budget_stops_is_continued_later_not_failed(run, fake, tmp_path):
    suite = write_suite(tmp_path, 1)
    fake.script(replace(BROKEN, usage=DEAR.usage))

    stopped, continued = run(suite, priced(), budget_usd=1.2), run(suite, priced())

    assert (stopped.runs[0].failed, stopped.runs[0].pending, stopped.runs[0].cost_usd) == (0, 1, pytest.approx(0.4))
    assert (continued.runs[0].succeeded, continued.runs[0].calls, len(fake.requests)) == (1, 2, 2)
    assert "missing" in fake.requests[1].user


def test_a_reply_with_no_usage_counts_at_its_worst_and_shows_as_unknown(run, fake, tmp_path):
    fake.default = replace(GOOD, usage=None)

    report = run(write_suite(tmp_path, 5), priced(), budget_usd=2.5)

    assert (report.calls, report.spent_usd, report.runs[0].usage) == (2, None, None)


def test_an_unknown_price_is_unknown_and_refuses_a_budget(run, tmp_path):
    suite = write_suite(tmp_path, 1)

    with pytest.raises(BadInput, match="--price"):
        run(suite, budget_usd=5)
    assert run(suite).runs[0].cost_usd is None


def test_a_free_model_runs_on_a_budget_of_nothing(run, tmp_path):
    report = run(write_suite(tmp_path, 1), ModelSpec(model="openai/x", price=Price(input=0, output=0)), budget_usd=0)

    assert (report.stop_reason, report.runs[0].cost_usd) == (None, 0)


def test_an_estimate_counts_what_is_left_and_stores_nothing(runtime, run, plan, reports, fake, tmp_path):
    suite = write_suite(tmp_path, 3)
    run(suite, priced(), limit=1)

    found = estimate(runtime, plan(suite, priced(), priced("new")))

    assert [(each.finished, each.calls, each.most_calls) for each in found.runs] == [(1, 2, 8), (0, 3, 12)]
    assert (found.least_usd, found.most_usd) == (0, pytest.approx(20))
    assert estimate(runtime, plan(suite)).most_usd is None
    assert (len(fake.requests), len(reports.runs())) == (1, 1)


def test_a_providers_faults_are_not_attempts(run, fake, tmp_path):
    fake.script(Fault(429, headers={"Retry-After": "0"}))

    [found] = run(write_suite(tmp_path, 1, attempts=1)).runs

    assert (found.succeeded, found.calls, len(fake.requests)) == (1, 1, 2)


def test_a_bad_key_stops_at_once_and_scores_nothing(run, runtime, fake, tmp_path):
    fake.default = Fault(401, {"error": {"message": "Incorrect API key provided."}})

    report = run(write_suite(tmp_path, 20), concurrency=1)

    assert (report.stop_reason, report.runs[0].failed, len(fake.requests)) == ("model_unusable", 0, 1)
    assert "OPENAI_API_KEY" in report.stop_detail
    assert runtime.client(VotingClient).leaderboard("shapes").rows == []


def test_a_task_that_the_provider_chokes_on_does_not_block_the_rest(run, fake, tmp_path):
    fake.default = lambda request: Fault(500) if asked_for(request) == 0 else GOOD

    report = run(write_suite(tmp_path, 3), concurrency=1)

    assert (report.stop_reason, report.runs[0].succeeded, report.runs[0].pending) == ("provider_down", 2, 1)


def test_an_outage_stops_the_run(run, fake, tmp_path):
    fake.default = Fault(503)

    report = run(write_suite(tmp_path, 20), concurrency=2)

    assert (report.stop_reason, report.runs[0].pending) == ("provider_down", 20)
    assert len(Counter(map(asked_for, fake.requests))) <= 4


def test_the_providers_key_is_stored_nowhere(run, fake, home, tmp_path):
    run(write_suite(tmp_path, 1))

    key = fake.requests[0].headers["authorization"].removeprefix("Bearer ").encode()
    assert not any(key in path.read_bytes() for path in home.rglob("*") if path.is_file())
