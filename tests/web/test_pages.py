import html
import re

import pytest

from cubemark.running import plan_runs
from cubemark_schema.keys import Key, SignIn
from cubemark_schema.runs import AttemptList, RunDetail, RunOptions, RunPage, ToolResultList
from cubemark_schema.tracks import TRACKS
from tests.support.canned_api import DOWN, NOON, a_row, a_run, a_sample, an_attempt

MARKUP = "\"'><img src=x onerror=alert(1)>"


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text.replace("<wbr>", ""))).split())


@pytest.fixture
def operator(canned, visitor):
    canned.answers["/api/v1/operator"] = Key(id="1", name="me", scope="admin", created_at=NOON, revoked_at=None)
    canned.answers["/api/v1/operator/sign-in"] = SignIn(token="secret", expires_at=NOON)
    visitor.post("/sign-in", data={"key": "admin key"})
    return visitor


@pytest.mark.parametrize("path", ["/", "/leaderboard", "/runs", "/runs/run1", "/runs/run1/samples/sample1"])
def test_markup_in_names_prompts_and_replies_stays_text(canned, operator, path):
    run = a_run(model=MARKUP, settings={MARKUP: [MARKUP]}, stop_detail=f"`{MARKUP}` {MARKUP}")
    canned.show_board([a_row(MARKUP, 1100, cost_per_task_usd=1, on_frontier=True), a_row(MARKUP, 900), a_row(MARKUP)])
    canned.answers |= {
        "/api/v1/runs": RunPage(runs=[run], next=None),
        "/api/v1/runs/run1": RunDetail(run=run, conditions={"a": MARKUP * 20}, samples=[a_sample(task_id=MARKUP)]),
        "/api/v1/samples/sample1/attempts": AttemptList(attempts=[an_attempt(MARKUP)]),
        "/api/v1/samples/sample1/tool-results": ToolResultList(results=[]),
    }

    response = operator.get(path)

    assert MARKUP in text_of(response)
    assert "<img src=x" not in response.text


@pytest.mark.parametrize("path", ["/arena?suite=", "/runs?model="])
def test_markup_in_an_address_stays_text(canned, visitor, path):
    canned.show_board([])
    canned.answers["/api/v1/runs"] = RunPage(runs=[], next=None)

    response = visitor.get(path + MARKUP)

    assert "onerror" in text_of(response)
    assert "<img src=x" not in response.text


def test_a_row_shows_rank_range_interval_failures_and_cost(canned, visitor):
    outcomes = {"succeeded": 24, "invalid": 3, "cut_off": 2, "refused": 1, "empty": 0}
    row = a_row("a/b", 1100.4, failure_rate=0.2, outcomes=outcomes, cost_per_task_usd=0.0123, on_frontier=True)
    canned.show_board([row, a_row("c/d", 899.6)])

    text = text_of(visitor.get("/leaderboard"))

    assert "1–2 a/b official 1100 1060–1140 1060 to 1140 120" in text
    assert "90% 20% 3 invalid, 2 cut off, 1 refused $0.012 frontier" in text


def test_backticks_in_a_leaders_name_stay_text(canned, visitor):
    canned.show_board([a_row("a`b`c", 1100), a_row("other", 900)])

    assert "a`b`c leads" in text_of(visitor.get("/leaderboard"))


@pytest.mark.parametrize("costs", [(0, 0), (1, None), (None, None)])
def test_a_cost_chart_with_nothing_to_show_is_hidden(canned, visitor, costs):
    canned.show_board([a_row(f"model-{at}", 1100 - at, cost_per_task_usd=cost) for at, cost in enumerate(costs)])

    assert "against cost" not in text_of(visitor.get("/leaderboard"))


def test_an_unknown_cost_is_called_unknown_and_left_off_the_chart(canned, visitor):
    free, paid = a_row("free", 1100, cost_per_task_usd=0, on_frontier=True), a_row("paid", 1000, cost_per_task_usd=1)
    canned.show_board([free, paid, a_row("unpriced", 900)])

    text = text_of(visitor.get("/leaderboard"))

    assert "90% unknown" in text
    assert "free: 1100 at $0" in text
    assert "unpriced: " not in text
    assert "the cost is unknown: unpriced." in text


def test_unconnected_groups_and_unrated_entrants_stand_apart(canned, visitor):
    canned.show_board([a_row("one", 1000), a_row("two", 1000, group=2), a_row("newcomer")])

    assert re.search("Group 1.* one .*Group 2.* two .*Not rated yet.* newcomer ", text_of(visitor.get("/leaderboard")))
    assert " two 1000" not in text_of(visitor.get("/"))


@pytest.mark.parametrize("path", ["/", "/arena", "/leaderboard"])
@pytest.mark.parametrize("demo", [True, False])
def test_a_demo_is_labelled_and_nothing_else_is(canned, visitor, path, demo):
    canned.show_board([a_row("one", 1100), a_row("two", 900)], demo=demo)

    assert ("demo" in text_of(visitor.get(path))) == demo


@pytest.mark.parametrize("path", ["/", "/arena", "/leaderboard", "/runs"])
def test_an_empty_installation_says_how_to_fill_it(site, path):
    response = site.get(path)

    assert response.status_code == 200
    assert "cubemark run voxel-" in response.text


@pytest.mark.parametrize("suite", ["voxel-64", "scene-quick"])
def test_an_empty_arena_suggests_mock_models_that_its_suite_has(platform, site, suite):
    models = re.findall(r"--model (\S+)", site.get(f"/arena?suite={suite}").text)

    plan_runs(platform.runtime, [suite], models, RunOptions(limit=1))  # It refuses a mock model that the suite lacks.
    assert len(set(models)) == 2


def test_a_rated_leaderboard_explains_only_its_own_columns_and_has_no_empty_one(canned, visitor):
    canned.show_board([a_row("one", first_attempt_pass_rate=None), a_row("two", first_attempt_pass_rate=None)])

    assert re.findall("<dt>(.*?)</dt>", visitor.get("/leaderboard").text) == ["Rank", "Cost per task", "Provenance"]


def test_an_arena_judge_is_not_carried_to_pages_that_take_a_scoring_judge(site):
    header = site.get("/arena?suite=scene-quick&judge=mock/larger").text.partition("</header>")[0]

    links = [html.unescape(link) for link in re.findall(r'href="([^"]*suite=[^"]*)"', header)]
    assert [site.get(link).status_code for link in links] == [200] * 3


def test_a_private_suites_run_shows_only_totals(canned, visitor):
    canned.answers["/api/v1/runs/run1"] = RunDetail(run=a_run(), conditions={}, samples=None)

    assert "This suite is private" in visitor.get("/runs/run1").text


def test_long_lists_of_runs_and_samples_come_in_pages(canned, visitor):
    samples = [a_sample(task_id=f"task-{number}.") for number in range(201)]
    canned.answers["/api/v1/runs/run1"] = RunDetail(run=a_run(), conditions={}, samples=samples)
    canned.answers["/api/v1/runs"] = RunPage(runs=[a_run(), a_run()], next="more")

    first, second = visitor.get("/runs/run1").text, visitor.get("/runs/run1?offset=200").text

    assert "/runs/run1?offset=200" in first
    assert (first.count("task-"), second.count("task-")) == (200, 1)
    assert "/runs?offset=6&amp;suite=s" in visitor.get("/runs?suite=s&offset=4").text
    assert dict(canned.requests[-1].url.params) == {"suite": "s", "offset": "4"}


def test_pages_present_no_credentials_of_the_service(canned, visitor):
    canned.show_board([])

    visitor.get("/")

    assert {name for request in canned.requests for name in request.headers} == {"host", "content-type", "x-request-id"}


def test_a_service_that_is_down_gives_a_page_that_says_so(canned, visitor):
    canned.answers["/api/v1/arena/suites"] = DOWN

    response = visitor.get("/arena")

    assert (response.status_code, response.mimetype, response.headers["Retry-After"]) == (503, "text/html", "1")
    assert "Back soon. Try again" in text_of(response)


def test_the_home_page_shows_three_leaders_of_a_track_while_the_others_are_down(canned, visitor):
    canned.show_board([a_row(f"model-{place}", 1100 - place) for place in range(4)])

    text = text_of(visitor.get("/"))

    assert "1–2 model-0 1100 1060–1140" in text
    assert re.findall(r"model-\d", text) == ["model-0", "model-1", "model-2"]
    assert text.count("cannot be read just now") == len(TRACKS) - 1


def test_an_empty_installation_ranks_nobody_in_any_track(site):
    assert text_of(site.get("/")).count("No model is ranked yet") == len(TRACKS)


@pytest.mark.parametrize(
    ("path", "current"),
    [
        ("/", []),
        ("/arena", ["Voxel", "Arena"]),
        ("/leaderboard?suite=scene-quick", ["Scene", "Leaderboard"]),
        ("/grid/practice?seed=1", ["Grid", "Practice"]),
        ("/runs/none", ["More", "Runs"]),
        ("/nowhere", []),
    ],
)
def test_the_header_marks_the_section_and_the_page(site, path, current):
    header = site.get(path).text.partition("</header>")[0]

    assert re.findall(r'aria-current="true">(\w+)', header) == current


@pytest.mark.parametrize("path", ["/nowhere", "/arena?suite=none", "/leaderboard?suite=none", "/runs/none"])
def test_people_get_an_error_page(site, path):
    response = site.get(path)

    assert (response.status_code, response.mimetype) == (404, "text/html")
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_programs_get_a_problem_document(site):
    response = site.get("/api/v1/nowhere")

    assert (response.mimetype, response.json["code"]) == ("application/problem+json", "not_found")
