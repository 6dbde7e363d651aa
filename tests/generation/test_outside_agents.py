from concurrent.futures import ThreadPoolExecutor

import pytest

from cubemark import comparing
from cubemark.entrant_changes import withdraw_run
from cubemark.episodes import open_episode
from cubemark_generation.runs.entrants import official_names, past_entrants
from cubemark_generation.runs.outside_agents import OutsideAgent
from cubemark_generation.runs.reports import Reports
from cubemark_generation.runs.tool_results import tool_results
from cubemark_generation.suites.catalog import built_in_suite
from cubemark_generation.suites.files import read_suite_file
from cubemark_runtime.auth.keys import Keys
from cubemark_schema.errors import BadInput, Forbidden
from cubemark_schema.keys import Terms
from tests.support.scene_labs import BARN, COWS, SECRET, write_scene_suite
from tests.support.teams import Team


@pytest.fixture
def yards(tmp_path):
    return read_suite_file(write_scene_suite(tmp_path, count=2, budget={"tool_calls": 4}))


@pytest.fixture
def connect(runtime, yards):
    return lambda name="bot", **options: OutsideAgent(runtime, yards, name, **options)


def runs(runtime):
    return Reports(runtime.database, operator=True).runs()


def test_reconnecting_keeps_the_scene_and_the_budget_and_scores_as_an_episode_does(platform, yards, connect):
    calls = [("run_code", {"code": BARN}), ("run_code", {"code": "oops("}), ("run_code", {"code": COWS})]

    seen = [connect().call("yard-0", *call) for call in calls]
    assert [each.failed for each in seen] == [False, True, False]
    assert "Actors in the scene: 3" in seen[2].text
    assert "Budget left: 1 tool calls" in seen[2].text
    assert "used 3 of" in (briefing := connect().briefing("yard-0"))
    assert connect().cases() == {"yard-0": "in progress", "yard-1": "not started"}
    assert "That ends the case" in connect().call("yard-0", "measure", {}).text
    assert SECRET not in briefing + "".join(each.text for each in seen)

    platform.worker("scoring").drain()
    with open_episode(yards.suite.conditions, yards.tasks[0]) as episode:
        episode.call("run_code", code=BARN + COWS)
    [entry] = Team(platform, "reader").get("/api/v1/results/scene/case?suite=yards&task=yard-0").json["entries"]
    assert (entry["model"], entry["provenance"]) == ("bot (outside agent)", "rescored")
    assert entry["layout"] == pytest.approx(episode.finish().score)
    assert [step["tool"] for step in entry["steps"]] == ["run_code"] * 3 + ["measure"]


def test_a_finished_case_is_refused_and_another_name_for_it_is_flagged(runtime, connect):
    connect().call("yard-0", "finish", {})

    with pytest.raises(BadInput, match="cannot be tried again"):
        connect(task_id="yard-0").call(None, "measure", {})
    connect("again").call("yard-0", "finish", {})
    connect(key=Keys(runtime.database).create("Acme", "submit", Terms(agents=1))[1]).call("yard-0", "finish", {})

    assert {run.model: len(run.warnings) for run in runs(runtime)} == {
        "bot (outside agent)": 0,
        "again (outside agent)": 1,
        "bot (outside agent, by Acme)": 0,
    }


def test_the_cost_is_unknown_until_it_is_given(platform, runtime, connect):
    for case, tool in [("yard-0", "measure"), ("yard-0", "finish"), ("yard-1", "finish")]:
        connect().call(case, tool, {})
    assert runs(runtime)[0].cost_usd is None

    assert connect().report_cost(9) == connect().report_cost(3) == 2

    platform.worker("scoring").drain()
    [row] = Team(platform, "reader").get("/api/v1/leaderboards/scene?suite=yards").json["rows"]
    assert (runs(runtime)[0].cost_usd, row["cost_per_task_usd"]) == (3, 1.5)


def test_calls_that_arrive_at_once_are_each_counted_once(runtime, connect):
    def search(word):
        return connect().call("yard-0", "list_catalog", {"search": word}).text

    words = ["cow", "barn", "zzz"]
    with ThreadPoolExecutor(3) as pool:
        cow, barn, nothing = texts = list(pool.map(search, words))

    assert ("\ncow |" in cow, "\nbarn |" in barn, "No asset" in nothing) == (True, True, True)
    detail = Reports(runtime.database, operator=True).detail(runs(runtime)[0].id)
    [sample] = [each for each in detail.samples if each.task_id == "yard-0"]
    assert (sample.calls, sample.lost_calls) == (3, 0)
    assert sorted(each.text for each in tool_results(runtime, sample.id)) == sorted(texts)


def test_an_outside_agent_is_never_called_and_holds_no_official_name(runtime, yards, connect):
    connect().call("yard-0", "finish", {})

    assert past_entrants(runtime, yards.suite) == official_names(runtime) == []


def test_bad_input_names_its_cure_and_stores_nothing(runtime, connect):
    for mistake, cure in [
        (lambda: OutsideAgent(runtime, built_in_suite("grid-quick"), "bot"), "Choose a scene suite"),
        (lambda: connect(" "), "agent: give a name"),
        (lambda: connect("x (Outside agent, by Acme)"), "leaderboard adds"),
        (lambda: connect(task_id="yard-9"), "no task 'yard-9'"),
        (lambda: connect(task_id="yard-0").call("yard-1", "measure", {}), "list_cases"),
        (lambda: connect().call(["yard-0"], "measure", {}), "list_cases"),
        (lambda: connect().call("yard-0", "run_code", {"code": "x" * 200_000}), "in parts"),
        (lambda: connect().report_cost(float("nan")), "US dollars"),
        (lambda: connect().report_cost(1), "after the work"),
    ]:
        with pytest.raises(BadInput, match=cure):
            mistake()

    assert runs(runtime) == []


@pytest.mark.slow
def test_a_withdrawn_agent_leaves_both_boards_and_cannot_go_on(platform, connect):
    agent = connect()
    agent.call("yard-0", "run_code", {"code": BARN})
    agent.call("yard-0", "finish", {})
    assert len(comparing.leaderboard(platform, "yards", rated=True).rows) == 1

    withdraw_run(platform, runs(platform.runtime)[0].id, None)

    assert [comparing.leaderboard(platform, "yards", rated=rated).rows for rated in (False, True)] == [[], []]
    for going_on in (connect, lambda: agent.call("yard-1", "measure", {}), lambda: agent.report_cost(1)):
        with pytest.raises(Forbidden, match="withdrawn"):
            going_on()
