"""From `run` to the scene leaderboard, with a judge that follows a script."""

import json
from contextlib import ExitStack

import pytest

from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs
from cubemark_generation.runs.estimates import estimate
from cubemark_generation.runs.runner import Runner, Watcher
from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.errors import BadInput, NotFound, Unavailable
from cubemark_schema.models import ModelSpec, Price
from cubemark_schema.runs import RunOptions
from cubemark_schema.scene.boards import SceneEntry
from cubemark_schema.tracks import SCENE
from cubemark_scoring.tracks.scene.cases import best_first
from cubemark_scoring.tracks.scene.judging.rejudging import Rejudging
from tests.support.fake_providers import Answer, FakeProvider, Fault
from tests.support.scene_labs import (
    BARN,
    BUILDER,
    FINISH,
    JUDGE_CALL_USD,
    JUDGE_PRICE,
    SECRET,
    agent,
    calling,
    write_scene_suite,
)
from tests.support.scenes import TASK, scripted_judge

MODEL = ModelSpec(model="openai/builder", price=Price(input=1, output=0), max_tokens=100)
QUESTIONS = 3


@pytest.fixture
def fake():
    with FakeProvider(BUILDER) as provider:
        yield provider


@pytest.fixture
def judge():
    with FakeProvider(scripted_judge(0.5)) as provider:
        yield provider


@pytest.fixture(autouse=True)
def _small_views(monkeypatch):
    from cubemark_export.scenes import pictures, routes

    monkeypatch.setattr(routes, "render_views", lambda *given: pictures.render_views(*given[:3], 64, 64))


@pytest.fixture
def judging(home, fake, judge):
    """Opens the home as a command would whose environment names a judge."""
    with ExitStack() as stack:

        def judging(name="eye", settings=JUDGE_PRICE):
            chosen = {"BASE_URL": judge.url, "MODEL": name, "SETTINGS": settings, "MAX_RETRIES": "0"}
            environ = {f"CUBEMARK_JUDGE_{key}": value for key, value in chosen.items()}
            return stack.enter_context(Platform({"CUBEMARK_HOME": str(home), "OPENAI_BASE_URL": fake.url, **environ}))

        yield judging


@pytest.fixture
def board(runtime):
    """As a server with no judge of its own shows it."""
    return lambda suite="yards", judge=None: runtime.client(ScoringClient).leaderboard(SCENE, suite, judge)


def run(platform, suite, model=MODEL, **options):
    plan = plan_runs(platform.runtime, [suite], [model], RunOptions(**options))
    return carry_out(platform, Runner(platform.runtime, plan), Watcher())


def after_the_probe(fault):
    return lambda request: scripted_judge()(request) if "green" in request.user[0]["text"] else fault


def test_with_no_judge_layout_ranks_the_board_and_the_rest_is_marked_partial(platform, board, tmp_path):
    report = run(platform, write_scene_suite(tmp_path))

    (row,) = board().rows
    assert (report.stop_reason, report.judging.judge, board().judge) == (None, None, None)
    assert (row.partial, row.score, row.rank, row.overview) == (True, row.layout, 1, None)
    assert (row.structural, row.physical_safety) == (1, 1)
    assert row.partial_score == pytest.approx(0.2 * (0.40 + 0.15) / (0.25 + 0.40 + 0.15) + 0.2)


@pytest.mark.slow
def test_a_judged_run_is_ranked_and_costed_and_repeating_it_calls_nothing(judging, judge, fake, board, tmp_path):
    suite, platform = write_scene_suite(tmp_path, 2), judging()
    quoted = estimate(platform.runtime, plan_runs(platform.runtime, [suite], [MODEL], RunOptions())).judging

    report = run(platform, suite, concurrency=1)
    fake.default = lambda request: agent(calling(BARN * ("Yard 0" in json.dumps(request.body)), FINISH))(request)
    run(platform, suite, MODEL.model_copy(update={"model": "openai/idler"}))

    builder, idler = board().rows
    assert (board().judge.name, builder.rank, idler.rank, builder.provenance) == ("eye", 1, 2, "official")
    assert builder.score == pytest.approx(0.2 * 1 + 0.6 * 0.5 + 0.2 * 1)
    assert (idler.lower < idler.score < idler.upper, idler.outcomes["invalid"]) == (True, 1)
    assert builder.cost_per_task_usd == pytest.approx(2 * 100 / 1e6)
    assert builder.judge_cost_per_task_usd == pytest.approx(QUESTIONS * JUDGE_CALL_USD)
    assert quoted.calls == 2 * QUESTIONS
    assert report.judging.calls == 1 + 2 * QUESTIONS - 1, "a probe; the cases share the question with no description"
    assert report.spent_usd == pytest.approx(report.runs[0].cost_usd + report.judging.calls * JUDGE_CALL_USD)
    assert run(platform, suite).calls == 0


def test_a_judge_that_does_not_work_stops_the_run_before_any_agent_spends(judging, judge, fake, tmp_path):
    judge.default = Fault(401)

    report = run(judging(), write_scene_suite(tmp_path))

    assert (report.stop_reason, fake.requests) == ("model_unusable", [])
    assert "The judge, eye, does not work" in report.stop_detail


@pytest.mark.parametrize("fault", [Fault(503), Answer("It is lovely.")])
@pytest.mark.parametrize("budget_usd", [None, 5])
@pytest.mark.slow
def test_a_failing_judge_leaves_the_case_unresolved_until_it_is_tried_again(
    judging, judge, fake, board, tmp_path, fault, budget_usd
):
    suite, judge.default = write_scene_suite(tmp_path), after_the_probe(fault)

    report = run(judging(), suite, budget_usd=budget_usd)

    assert (report.stop_reason, report.judging.unresolved, board().rows[0].overview) == (None, 1, None)
    assert len(judge.requests) <= 1 + 3 * QUESTIONS
    judge.default, asked = scripted_judge(0.5), len(fake.requests)
    assert run(judging(), suite, budget_usd=budget_usd).judging.calls == QUESTIONS
    assert (board().rows[0].score, len(fake.requests)) == (pytest.approx(0.7), asked)


@pytest.mark.parametrize(
    ("client", "method", "calls_before"),
    [(ScoringClient, "start_judging", 0), (ScoringClient, "start_judging", 1), (ExportClient, "render_scene", 0)],
)
def test_a_service_that_is_down_is_an_error_so_that_the_runs_job_is_tried_again(
    judging, tmp_path, monkeypatch, client, method, calls_before
):
    working = [getattr(client, method)] * calls_before

    def go_down(*given):
        if not working:
            raise Unavailable("It cannot be reached.")
        return working.pop()(*given)

    monkeypatch.setattr(client, method, go_down)

    report = run(judging(), write_scene_suite(tmp_path))

    assert (report.stop_reason, report.stop_detail) == ("error", "It cannot be reached.")


def test_the_judge_is_inside_the_budget(judging, judge, board, tmp_path):
    suite = write_scene_suite(tmp_path)
    dear_reply = '{"price": {"input": 0, "output": 1000}, "max_tokens": 100}'

    report = run(judging(settings=dear_reply), suite, budget_usd=0.35)

    assert (report.stop_reason, len(judge.requests), board().rows[0].unjudged) == ("budget", 3, 1)
    assert 0.3 < report.spent_usd <= 0.35
    assert run(judging(settings=dear_reply), suite, budget_usd=0.35).spent_usd == pytest.approx(0.1)
    assert board().rows[0].unjudged == 0


def test_a_runs_record_has_all_that_it_paid_its_judge_and_nothing_that_another_paid(judging, judge, site, tmp_path):
    """The probe is answered, the next call breaks off, and a second command judges the scene."""
    suite, dear_reply = write_scene_suite(tmp_path), '{"price": {"input": 0, "output": 1000}, "max_tokens": 1000}'
    judge.script(scripted_judge(), Answer(breaks="drop"))

    [paying] = run(judging(settings=dear_reply), suite, budget_usd=1.5).runs
    run(judging(settings=dear_reply), suite)
    [twin] = run(judging(settings=dear_reply), suite, MODEL.model_copy(update={"model": "openai/twin"})).runs

    paid, probed = (site.get(f"/api/v1/runs/{each.id}").json["judge_bill"] for each in (paying, twin))
    assert paid == {"calls": 1 + QUESTIONS, "cost_usd": 1.4, "lost_calls": 1, "possibly_billed_usd": 1}
    assert (probed["calls"], len(judge.requests)) == (1, 3 + QUESTIONS), "the same scene is not judged twice"
    assert "$1.40" in site.get(f"/runs/{paying.id}").text


def test_a_budget_needs_the_price_of_the_judge(judging, tmp_path):
    with pytest.raises(BadInput, match="price of the judge, eye, is unknown"):
        run(judging(settings="{}"), write_scene_suite(tmp_path), budget_usd=1)


@pytest.mark.slow
def test_saved_scenes_are_judged_again_onto_a_board_of_their_own(judging, judge, fake, board, tmp_path):
    run(judging(), write_scene_suite(tmp_path))
    judge.default, asked = scripted_judge(1, lambda _: "MISMATCH"), len(fake.requests)
    other = judging("other").runtime

    starved, fed = (Rejudging(other, "yards", None, usd).run(print) for usd in (0.001, 5))

    assert (starved.calls, starved.unresolved, fed.calls, fed.unresolved) == (0, 1, QUESTIONS, 0)
    assert len(fake.requests) == asked
    assert [(board(judge=each.id).rows[0].overview, each.name) for each in board().judges] == [
        (0.5, "eye"),
        (1, "other"),
    ]
    with pytest.raises(NotFound, match="eye, other"):
        board(judge="nobody")


@pytest.mark.slow
def test_scenes_of_stand_in_boxes_are_scored_but_not_ranked(judging, fake, board):
    fake.default = agent(calling(BARN, FINISH))

    run(judging(), TASK)

    (row,) = board("demo-farmyard").rows
    assert (row.score > 0, row.comparable, row.rank) == (True, False, None)


def test_only_an_admin_key_sees_requirements(judging, runtime, site, tmp_path):
    (ran,) = run(judging(), write_scene_suite(tmp_path)).runs
    case = "/api/v1/results/scene/case?suite=yards&task=yard-0"
    (entry,) = site.get(case).json["entries"]
    public = [case, "/api/v1/results/scene?suite=yards", "/api/v1/leaderboards/scene?suite=yards", "/api/v1/suites"]
    public += ["/api/v1/suites/yards/tasks", f"/api/v1/runs/{ran.id}", f"/api/v1/scenes/{entry['scene_id']}.json"]
    team, admin = (bearer(runtime, scope) for scope in ("submit", "admin"))

    for response in (site.get(path, headers=headers) for path in public for headers in ({}, team)):
        assert response.status_code == 200
        assert SECRET not in response.text
        assert "requirements" not in response.text
    assert [step["actor_count"] for step in entry["steps"]] == [1, 3, 3]
    assert (entry["decisions"], entry["measurement"]["floating"]) == (None, [])
    assert SECRET in site.get(case, headers=admin).json["entries"][0]["decisions"][0]["text"]


def test_a_private_suite_shows_only_aggregates(platform, runtime, site, tmp_path):
    run(platform, write_scene_suite(tmp_path, private=True), "mock/good")
    finer = ["/api/v1/results/scene?suite=yards", "/api/v1/results/scene/case?suite=yards&task=yard-0"]

    shown = site.get("/api/v1/leaderboards/scene?suite=yards")

    assert shown.json["rows"][0]["provenance"] == "demo"
    assert "yard-0" not in shown.text
    assert "scene_id" not in shown.text
    assert [site.get(path).status_code for path in finer] == [401, 401]
    admin = bearer(runtime, "admin")
    assert [site.get(path, headers=admin).status_code for path in finer] == [200, 200]


def bearer(runtime, scope):
    return {"Authorization": f"Bearer {Keys(runtime.database).create(scope, scope)[0]}"}


@pytest.mark.slow
def test_verdicts_of_an_earlier_version_of_the_judging_keep_a_board_of_their_own(judging, judge, board, tmp_path):
    suite = write_scene_suite(tmp_path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cubemark_scoring.tracks.scene.judging.judge.PROTOCOL", "cubemark-judge.v1")
        patch.setattr("cubemark_scoring.tracks.scene.judging.questions._GROUND_RULES", "Earlier instructions.")
        run(judging(), suite)
    earlier = board(judge="eye")

    judge.default = scripted_judge(1.0)
    run(judging(), suite)

    assert [each.name for each in board().judges] == ["eye", "eye (cubemark-judge.v1)"]
    assert board(judge=earlier.judge.id).rows[0].score == earlier.rows[0].score == pytest.approx(0.7)
    assert board(judge="eye").rows[0].score == pytest.approx(1)


def test_with_no_judge_a_scene_whose_layout_is_zero_comes_last_whatever_its_partial_score():
    heap, sparse = (SceneEntry.model_construct(layout=layout, score=score) for layout, score in ((0, 0.3), (0.1, 0.2)))

    assert best_first([heap, sparse], None) == [sparse, heap]
