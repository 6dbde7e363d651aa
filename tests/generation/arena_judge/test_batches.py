"""The arena's judge through providers' batch APIs."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from typer.testing import CliRunner
from werkzeug.test import Client

from cubemark.commands import arena, runs
from cubemark_export import view_sheets
from cubemark_generation.arena_judge.judging import ArenaJudging
from cubemark_generation.arena_judge.replies import waiting_judge_batches
from cubemark_runtime.spending.batch_store import BatchStore
from cubemark_schema.arena.judging import ArenaJudgeRequest, ViewSheet
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from tests.support.back_ends import wait_for
from tests.support.duels import add_suite, enter_towers
from tests.support.fake_batches import FakeBatches
from tests.support.fake_providers import Answer, Fault
from tests.support.processes import cubemark, start
from tests.support.teams import Team


def prefer_larger(request):
    first, second = re.findall(r"SIZE(\d{4})", json.dumps(request.body))
    points = [{"point": "Tall", "a": "yes", "b": "yes"}]
    return Answer(json.dumps({"points": points, "reason": "So", "winner": "A" if first > second else "B"}))


@pytest.fixture
def fake(monkeypatch):
    monkeypatch.setattr("cubemark_runtime.spending.batch_collector.FIRST_POLL_SECONDS", 0.01)
    with FakeBatches(prefer_larger) as provider:
        yield provider


@pytest.fixture(autouse=True)
def suite(runtime, tmp_path, monkeypatch):
    """There are two pairs to judge, and each picture spells out its build's block count."""
    monkeypatch.setattr(
        view_sheets, "build_sheet", lambda build, _: ViewSheet(png_base64=f"SIZE{build.block_count:04}", covered=0.5)
    )
    found = add_suite(runtime, tmp_path, 3)
    enter_towers(runtime, found, "lofty", [9, 9, 9])
    enter_towers(runtime, found, "stubby", [2, 2, None])
    return found


def eye(fake, model="openai/eye"):
    """A direct call is reserved at $0.10, and costs $0.02."""
    return ModelSpec(model=model, base_url=fake.url, max_tokens=100, price={"input": 0, "output": 1000})


def judge(runtime, spec, batch=True, **options):
    return ArenaJudging(runtime, ArenaJudgeRequest(suite="shapes", judge=spec, batch=batch, **options))


def sizes(fake):
    return [len(batch.lines) for batch in fake.batches]


def leave_waiting(runtime, fake):
    fake.holding = True
    with ThreadPoolExecutor() as pool:
        report = pool.submit(judge(runtime, eye(fake)).run)
        wait_for(lambda: fake.batches or report.done())
        runtime.stopping.set()
    runtime.stopping.clear()
    assert report.result().stop_reason == "interrupted"


def test_batches_give_the_board_of_direct_calls_at_half_the_price(platform, runtime, fake, suite):
    enter_towers(runtime, suite, "middling", [5, 5, 5])
    direct = judge(runtime, eye(fake, "openai/other"), batch=False, concurrency=4).run()
    batched = judge(runtime, eye(fake), concurrency=4).run()

    def seen(path, key):
        pages = (f"/api/v1/arena/{path}?suite=shapes&judge={each.judge.id}" for each in (direct, batched))
        return [[row | {"made_at": None} for row in Client(platform).get(page).json[key]] for page in pages]

    assert (batched.state, batched.pairs, sizes(fake)) == ("settled", 7, [14])
    assert (direct.spent_usd, batched.spent_usd) == pytest.approx((0.28, 0.14))
    boards, verdicts = seen("leaderboard", "rows"), seen("verdicts", "verdicts")
    assert (boards[0], verdicts[0]) == (boards[1], verdicts[1])
    assert [row["model"] for row in boards[1]] == ["lofty", "middling", "stubby"]


@pytest.mark.slow
def test_pairs_with_equal_samples_share_a_line(runtime, fake, suite):
    enter_towers(runtime, suite, "twin", [2, 2, None])

    report = judge(runtime, eye(fake, "anthropic/eye")).run()

    assert (report.state, report.pairs, sizes(fake)) == ("settled", 4, [4])


@pytest.mark.slow
@pytest.mark.parametrize("batch", [True, False])
def test_a_later_command_collects_a_waiting_batch(runtime, fake, batch):
    leave_waiting(runtime, fake)
    fake.holding = False

    report = judge(runtime, eye(fake), batch).run()

    assert (report.state, report.pairs, report.spent_usd) == ("settled", 2, 0.04)
    assert (sizes(fake), len(fake.requests), BatchStore(runtime).all()) == ([4], 4, [])


@pytest.mark.slow
@pytest.mark.parametrize("batch", [False, True])
def test_two_commands_at_once_buy_each_reply_once(runtime, fake, suite, batch):
    enter_towers(runtime, suite, "twin", [2, 2, None])
    fake.default = lambda request: replace(prefer_larger(request), delay=0.5)

    with ThreadPoolExecutor() as pool:
        commands = [judge(runtime, eye(fake), False), judge(runtime, eye(fake), batch)]
        reports = list(pool.map(ArenaJudging.run, commands))

    assert [report.state for report in reports] == ["settled", "settled"]
    assert (sum(report.calls for report in reports), len(fake.requests)) == (4, 4)


@pytest.mark.slow
def test_a_batch_whose_creation_got_no_answer_is_bought_once(runtime, fake):
    fake.after_creating.append(Fault(None))

    assert (judge(runtime, eye(fake)).run().state, sizes(fake)) == ("settled", [4])


@pytest.mark.slow
def test_failed_lines_stay_pending_and_an_unusable_answer_goes_in_a_further_batch(runtime, fake):
    fake.script(Fault(500, {"error": {"message": "A worker fell over."}}), lambda _: None, Answer("I like both."))

    first, second = judge(runtime, eye(fake)).run(), judge(runtime, eye(fake)).run()

    assert (first.stop_reason, first.unresolved, second.state) == ("provider_down", 0, "settled")
    assert (first.pairs + second.pairs, sizes(fake)) == (2, [4, 1, 2])
    assert "An earlier answer could not be used" in json.dumps(fake.batches[1].lines)


@pytest.mark.slow
def test_a_judge_that_gives_no_usable_answer_is_asked_twice(runtime, fake):
    fake.default = Answer("I like both.")

    report = judge(runtime, eye(fake)).run()

    assert (report.stop_reason, report.unresolved, sizes(fake)) == ("model_unusable", 2, [4, 4])


@pytest.mark.slow
def test_a_large_batch_with_no_usable_answer_is_not_sent_again(runtime, fake, suite):
    enter_towers(runtime, suite, "middling", [5, 6, 7])
    fake.default = Answer("I like both.")

    report = judge(runtime, eye(fake)).run()

    assert (report.stop_reason, sizes(fake)) == ("model_unusable", [14])
    assert "no JSON object" in report.stop_detail


@pytest.mark.slow
def test_a_budget_covers_each_line_at_its_worst_batch_price(runtime, fake):
    report = judge(runtime, eye(fake), budget_usd=0.06).run()

    assert (report.stop_reason, report.spent_usd, sizes(fake)) == ("budget", 0.02, [1, 1])


@pytest.mark.slow
def test_the_command_shows_both_prices_and_cancels_and_keeps_what_was_finished(
    runtime, fake, home, tmp_path, monkeypatch
):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.setattr("cubemark.clean_stop.stop_cleanly", lambda _: 1)
    monkeypatch.setattr("cubemark.commands.arena.judge.choose_judge", lambda *_: eye(fake))

    def command(*flags):
        return CliRunner().invoke(arena.app, ["judge", "shapes", "--batch", *flags], catch_exceptions=False).stdout

    quote = command("--dry-run")
    leave_waiting(runtime, fake)
    listed = CliRunner().invoke(runs.app, ["list"], catch_exceptions=False).stdout
    [waiting] = json.loads(CliRunner().invoke(runs.app, ["list", "--json"]).stdout)["judge_batches"]
    command("--cancel")
    fake.holding = False

    assert f"openai/eye has 4 requests on shapes waiting in {waiting['id']}, cost up to $0.20." in listed
    assert waiting_judge_batches(runtime) == []
    assert re.search(r"\$0\.20.*Without --batch.*\$0\.40", quote, re.DOTALL)
    assert (json.loads(command("--json"))["state"], sizes(fake)) == ("settled", [4, 3])


@pytest.mark.slow
def test_a_provider_with_no_batches_is_refused(runtime, fake):
    with pytest.raises(BadInput, match="ollama/eye cannot be run in batches"):
        judge(runtime, eye(fake, "ollama/eye"))
    assert judge(runtime, eye(fake, "ollama/eye"), batch=False).estimate().batch_usd is None


@pytest.mark.slow
def test_a_kill_between_sending_and_storing_buys_no_batch_twice(platform, home, fake):
    command = ("arena", "judge", "shapes", "--judge", "openai/gpt-5", "--batch", "--json")
    variables = {"OPENAI_BASE_URL": fake.url, "OPENAI_API_KEY": "sk-test-0123456789abcdef"}
    fake.default = Answer(
        json.dumps({"points": [{"point": "Tall", "a": "no", "b": "no"}], "reason": "", "winner": "tie"})
    )
    fake.after_creating.append(Fault(None, delay=60))
    with start(home, *command, **variables) as process:
        try:
            wait_for(lambda: fake.batches or process.poll() is not None)
        finally:
            process.kill()
    assert len(BatchStore(platform.runtime).all()) == 1

    report = json.loads(cubemark(home, *command, **variables).stdout)

    assert (report["state"], report["calls"], sizes(fake)) == ("settled", 4, [4])


@pytest.mark.slow
def test_an_operator_asks_for_batches_over_http(platform, fake):
    operator, body = Team(platform, "warden", "admin"), {"suite": "shapes", "judge": "openai/eye", "batch": True}

    started = Client(platform).post("/api/v1/runs/arena-judge", json=body, headers=operator.headers)
    platform.worker("generation").drain()

    assert (operator.get(f"/api/v1/runs/arena-judge/{started.json['id']}").json["state"], sizes(fake)) == (
        "settled",
        [4],
    )
