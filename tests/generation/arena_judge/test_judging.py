"""The arena's judge through all the services, with a fake provider or a mock judge."""

import json

import pytest
from typer.testing import CliRunner
from werkzeug.test import Client

from cubemark import comparing
from cubemark.commands import arena, doctor
from cubemark_export import view_sheets
from cubemark_generation.arena_judge.judging import ArenaJudging, carry_out, load_report, save_report
from cubemark_models.errors import ModelUnusable
from cubemark_schema.arena.judging import ArenaJudgeRequest, ArenaJudgeRequested, ViewSheet
from cubemark_schema.arena.rulings import RulingRequest
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.models import ModelSpec
from cubemark_voting.operations import make_rulings
from tests.support.duels import add_suite, enter_towers
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.grid_labs import run_models
from tests.support.teams import Team

BOARD = "/api/v1/arena/leaderboard?suite=shapes"
A_WINS = json.dumps({"points": [{"point": "<b>Tall</b>", "a": "yes", "b": "no"}], "reason": "<i>So</i>", "winner": "A"})


@pytest.fixture
def suite(runtime, tmp_path, monkeypatch):
    """Drawing is replaced by a sheet on which a build covers more the more blocks it has."""
    monkeypatch.setattr(
        view_sheets, "build_sheet", lambda build, _: ViewSheet(png_base64="AAAA", covered=build.block_count / 1000)
    )
    found = add_suite(runtime, tmp_path, 3)
    enter_towers(runtime, found, "lofty", [9, 9, 9])
    enter_towers(runtime, found, "stubby", [2, 2, None])
    return found


def judge(runtime, model, **options):
    return ArenaJudging(runtime, ArenaJudgeRequest(suite="shapes", judge=model, **options))


def paid(fake):
    """A call is reserved at $0.10, and the fake's replies cost $0.02."""
    return ModelSpec(model="openai/eye", base_url=fake.url, max_tokens=100, price={"input": 0, "output": 1000})


def test_a_judge_has_a_board_of_its_own_and_a_new_entrant_costs_only_its_pairs(platform, runtime, suite):
    visitor = Client(platform)
    first, again = judge(runtime, "mock/larger").run(), judge(runtime, "mock/larger").run()
    board = visitor.get(f"{BOARD}&judge=mock/larger").json
    enter_towers(runtime, suite, "middling", [5, 5, 5])
    estimate, third = judge(runtime, "mock/larger").estimate(), judge(runtime, "mock/larger").run()

    assert [(each.state, each.calls) for each in (first, again, third)] == [
        ("settled", 4),
        ("settled", 0),
        ("settled", 10),
    ]
    assert (estimate.judged_pairs, estimate.most_calls) == (2, 10)
    assert [(row["model"], row["wins"]) for row in board["rows"]] == [("lofty", 3), ("stubby", 0)]
    assert (board["trust"]["forfeits"], board["trust"]["prefers_larger"]) == (1, {"share": 1, "of": 2})
    people = visitor.get(BOARD).json
    assert (people["vote_count"], people["judge"], people["judges"][0]["name"]) == (0, None, "mock/larger")
    assert len(visitor.get("/api/v1/arena/votes.csv?suite=shapes").text.splitlines()) == 1
    [compared] = comparing.compare(platform, "lofty", "stubby", judge="mock/larger").suites
    assert (compared.judge, compared.measures[0].difference > 0) == ("mock/larger", True)
    with pytest.raises(NotFound, match="No judge named"):
        comparing.compare(platform, "lofty", "stubby", judge="mock/first")


@pytest.mark.slow
def test_a_comparison_uses_the_judge_on_the_suites_that_it_has_judged(platform, runtime, suite):
    models = "mock/good", "mock/rows"
    run_models(platform, "scene-quick", *models, limit=1)
    for model, height in zip(models, (9, 2), strict=True):
        enter_towers(runtime, suite, model, [height] * 3, "demo")
    judge(runtime, "mock/larger").run()

    compared = comparing.compare(platform, *models, judge="mock/larger").suites

    assert {each.suite: each.judge for each in compared} == {"shapes": "mock/larger", "scene-quick": None}
    with pytest.raises(NotFound, match="No judge 'mock/first' has scored scene-quick"):
        comparing.compare(platform, *models, judge="mock/first")


@pytest.mark.usefixtures("suite")
def test_a_ruling_shows_at_once_on_a_large_judged_board(platform, runtime, monkeypatch):
    monkeypatch.setattr("cubemark_voting.arena.LARGE_VERDICTS", 0)
    judge(runtime, "mock/larger").run()
    visitor, operator = Client(platform), Team(platform, "warden", "admin")

    before = visitor.get(f"{BOARD}&judge=mock/larger").json
    visitor.post("/api/v1/arena/rulings", json={"kind": "model", "subject": "lofty"}, headers=operator.headers)
    after = visitor.get(f"{BOARD}&judge=mock/larger").json

    assert [board["rows"][0]["retired"] for board in (before, after)] == [False, True]


def test_an_entrant_that_was_retired_while_the_others_were_judged_plays_once_it_is_restored(runtime, suite):
    enter_towers(runtime, suite, "middling", [5, 5, 5])
    calls = []
    for barred in (True, False):
        make_rulings(runtime, [RulingRequest(kind="model", subject="middling", barred=barred)])
        calls.append(judge(runtime, "mock/larger").run().calls)

    assert calls == [4, 10]


@pytest.mark.usefixtures("suite")
def test_a_judge_is_asked_blind_in_both_orders_within_its_budget_and_nothing_is_bought_twice(platform, runtime):
    with FakeProvider(Answer(A_WINS)) as fake:
        stopped = judge(runtime, paid(fake), budget_usd=0.11, concurrency=1).run()
        ended = judge(runtime, paid(fake)).run()

    assert (stopped.stop_reason, stopped.spent_usd, ended.state, ended.calls) == ("budget", 0.02, "settled", 3)
    assert not any(name in json.dumps(request.body) for request in fake.requests for name in ("lofty", "stubby", "160"))
    visitor = Client(platform)
    trust = visitor.get(f"{BOARD}&judge=openai/eye").json["trust"]
    assert (trust["orders_agree"]["share"], trust["prefers_first"]) == (0, {"share": 1, "of": 4})
    page = visitor.get("/arena/verdicts?suite=shapes&judge=openai/eye").text
    assert (page.count("counts as a tie"), "<i>So" in page, "&lt;i&gt;So" in page) == (2, False, True)


@pytest.mark.usefixtures("suite")
def test_an_unusable_answer_is_no_verdict_and_is_asked_for_again(runtime):
    with FakeProvider(Answer("I like both.")) as fake:
        failed = judge(runtime, paid(fake)).run()
        fake.default = Answer(A_WINS)
        mended = judge(runtime, paid(fake)).run()

    assert (failed.stop_reason, failed.pairs, failed.unresolved, failed.calls) == ("model_unusable", 0, 2, 4)
    assert (mended.state, mended.pairs) == ("settled", 2)
    with pytest.raises(BadInput, match="price of openai/eye is unknown"):
        judge(runtime, ModelSpec(model="openai/eye", base_url=fake.url), budget_usd=1).run()


@pytest.mark.usefixtures("suite")
def test_an_operator_asks_over_http_and_the_board_is_set_beside_peoples_votes(platform):
    operator, body = Team(platform, "warden", "admin"), {"suite": "shapes", "judge": "mock/first"}
    for _ in range(2):
        matchup = (voter := Client(platform)).get("/api/v1/arena/matchup?suite=shapes").json
        voter.post("/api/v1/arena/votes", json={"token": matchup["token"], "choice": "both_bad"})

    assert voter.post("/api/v1/runs/arena-judge", json=body).status_code == 401
    started = voter.post("/api/v1/runs/arena-judge", json=body, headers=operator.headers)
    platform.worker("generation").drain()

    assert (started.status_code, started.json["state"]) == (202, "running")
    assert operator.get(f"/api/v1/runs/arena-judge/{started.json['id']}").json["state"] == "settled"
    assert voter.get(f"{BOARD}&judge=mock/first").json["trust"]["agrees_with_people"] == {"share": 1, "of": 2}
    assert "the opinion of mock/first" in voter.get("/leaderboard?suite=shapes&judge=mock/first").text


def queued_job(runtime, spec):
    judging = judge(runtime, spec)
    with runtime.database.begin() as transaction:
        save_report(runtime, transaction, judging.report)
    return ArenaJudgeRequested(id=judging.report.id, request=ArenaJudgeRequest(suite="shapes", judge=spec))


@pytest.mark.slow
@pytest.mark.usefixtures("suite")
def test_a_request_reports_what_a_delivery_spent_before_it_was_killed(runtime):
    with FakeProvider(Answer(A_WINS)) as fake:
        job = queued_job(runtime, paid(fake))
        ArenaJudging(runtime, job.request, job.id).run()
        carry_out(runtime, job.model_dump(mode="json"))

    report = load_report(runtime, job.id)
    assert (report.state, report.spent_usd, len(fake.requests)) == ("settled", 0.08, 4)


@pytest.mark.slow
@pytest.mark.usefixtures("suite")
def test_a_request_whose_worker_lacks_the_key_says_so_instead_of_running_for_ever(runtime):
    with FakeProvider(Answer(A_WINS)) as fake:
        job = queued_job(runtime, paid(fake).model_copy(update={"key_variable": "EYE_API_KEY"}))
        with pytest.raises(ModelUnusable):
            carry_out(runtime, job.model_dump(mode="json"))

    report = load_report(runtime, job.id)
    assert (report.state, "EYE_API_KEY is not set" in report.stop_detail) == ("stopped", True)


def test_a_dry_run_says_why_it_would_make_no_call(runtime, suite, home):
    def dry_run(name, *flags):
        arguments = ["judge", name, "--judge", "mock/larger", "--dry-run", *flags]
        return CliRunner(env={"CUBEMARK_HOME": str(home)}).invoke(arena.app, arguments, catch_exceptions=False)

    empty, waiting = dry_run("voxel-64", "--json"), dry_run("shapes")
    judge(runtime, "mock/larger").run()

    assert (json.loads(empty.stdout)["calls"], "needs two models" in empty.stderr) == (0, True)
    assert "should take about" in waiting.stdout
    assert "has judged 2 pairs, and no other pair is needed" in dry_run("shapes").stdout


@pytest.mark.slow
def test_the_command_judges_scenes_from_real_pictures(platform, home, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.setattr("cubemark.clean_stop.stop_cleanly", lambda _: 1)
    run_models(platform, "scene-quick", "mock/good", "mock/rows", limit=1)

    done = CliRunner().invoke(arena.app, ["judge", "scene-quick", "--judge", "mock/larger"], catch_exceptions=False)

    assert "the opinion of mock/larger" in done.stdout
    assert comparing.leaderboard(platform, "scene-quick", "mock/larger").rows[0].wins == 1
    [verdict] = Client(platform).get("/api/v1/arena/verdicts?suite=scene-quick&judge=mock/larger").json["verdicts"]
    assert Client(platform).get(verdict["pictures"][0]).data.startswith(b"\x89PNG")
    assert "The verdicts of mock/larger" in Client(platform).get("/models/mock/rows").text


@pytest.mark.slow
def test_doctor_fails_a_judge_that_prefers_the_first(home, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))

    done = CliRunner().invoke(doctor.app, ["--judge", "mock/first", "--json"])

    trials = [check["status"] for check in json.loads(done.stdout)["checks"] if check["name"].startswith("judge: ")]
    assert trials == ["failed"] * 5
