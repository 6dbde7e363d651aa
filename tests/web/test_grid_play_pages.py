import html
import re

import pytest

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.grid.boards import GridAnswer, GridAnswers
from cubemark_schema.grid.play import ReplayEntry
from cubemark_tracks.grid.diagnosis import diagnose
from cubemark_tracks.grid.scores import score_answer
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_web.replay_menus import menu
from tests.support.grid_labs import run_models
from tests.support.grid_suites import PAINTED, save_grid_suite


def test_the_rules_page_has_a_card_for_each_family(site):
    page = site.get("/grid").text

    assert page.count('class="card family"') == 8
    assert "Flip the box from" in page


def test_practice_leads_to_an_address_that_always_shows_the_same_world(site):
    address = site.get("/grid/practice?family=boundary_layer&length=2").location

    assert re.fullmatch(r"/grid/practice\?family=boundary_layer&dimension=2&length=2&seed=\d+", address)
    assert "The patch that holds" in site.get(address).text
    assert site.get(address).text == site.get(address).text


@pytest.mark.parametrize("query", ["family=chess&seed=1", "dimension=9", "length=many", "seed=1e99"])
def test_a_bad_practice_address_is_explained(site, query):
    page = site.get(f"/grid/practice?{query}")

    assert page.status_code == 422
    assert query.partition("=")[0] in page.text


def test_a_replay_shows_names_as_text(site, runtime):
    hostile = '"><script>alert(1)</script>'
    save_grid_suite(runtime, "ours", {hostile: PAINTED})

    page = site.get("/grid/replay", query_string={"suite": "ours", "task": hostile, "model": hostile}).text

    assert hostile not in page
    assert f"{hostile} has not answered this task." in html.unescape(page)
    assert "Set [1, 0] to 3." in page


@pytest.mark.parametrize(
    ("cells", "explanation"),
    [
        ((2, 2, 0, 3, 1, 1), "Every cell is right."),
        ((2, 2, 0, 0, 1, 1), "Its answer is exactly the world after event 1. Leaving out event 2 gives exactly"),
        ((1, 1, 0, 3, 1, 1), "It missed 2 of the 3 cells that changed, and disturbed 0 of the 3 that did not. Leaving"),
        ((2, 2, 0, 3, 1, 0), "disturbed 1 of the 3 that did not. Neither stopping early nor skipping one event"),
        (None, "It gave no grid that can be shown."),
    ],
)
def test_a_replay_explains_an_answer(site, runtime, monkeypatch, cells, explanation):
    save_grid_suite(runtime, "ours", {"one": PAINTED})
    task = Trajectory.from_json(PAINTED)
    score, _ = score_answer(task.world, task.initial, task.final(), task.world.state_text(cells) if cells else "Pass.")
    found = diagnose(task.family, task.world, task.initial, task.events, cells) if score.wrong_cells else None
    entrant = {"model": "test/model", "provenance": "demo", "repeat": 0}
    answer = GridAnswer(
        **entrant, outcome="succeeded" if cells else "invalid", score=score, answer=cells, diagnosis=found
    )
    answers = GridAnswers(suite="ours", task_id="one", trajectory="one", history_length=2, answers=[answer])
    monkeypatch.setattr(ScoringClient, "grid_answers", lambda *_: answers)

    page = site.get("/grid/replay?suite=ours&task=one&model=test/model").text

    assert explanation in " ".join(re.sub("<[^>]*>", "", page).split())


def test_a_private_suite_is_not_replayed_or_offered(site, runtime):
    save_grid_suite(runtime, "open", {"one": PAINTED})
    save_grid_suite(runtime, "held-back", {"secret-task": PAINTED}, private=True)

    refusal = site.get("/grid/replay?suite=held-back")

    assert (refusal.status_code, "secret-task" in refusal.text) == (403, False)
    offered = re.findall(r'href="/grid/replay\?suite=([\w-]+)', site.get("/grid/replay?suite=open").text)
    assert ("open" in offered, "held-back" in offered) == (True, False)
    assert site.get("/grid/replay?suite=open&task=two").status_code == 404


def test_a_menu_changes_one_thing_and_keeps_the_rest():
    entries = [
        ReplayEntry(task_id=f"{family}{d}/{t}", family=family, dimension=d, trajectory=f"{family}{d}", history_length=t)
        for family in "ab"
        for d in (2, 3)
        for t in (1, 8)
    ]

    by_family = menu(entries, entries[3], lambda entry: entry.family)

    assert {family: entry.task_id for family, entry in by_family.items()} == {"a": "a3/8", "b": "b3/8"}


@pytest.mark.slow
def test_the_rules_and_the_leaderboard_call_each_family_the_same(platform, site):
    run_models(platform, "grid-quick", "mock/copy", limit=24)
    titles = re.findall(r"<h3>(\w+)", site.get("/grid").text)

    for path in ("/leaderboard?suite=grid-quick", "/models/mock/copy"):
        text = site.get(path).text
        assert [title for title in titles if not re.search(rf"\b{title}\b", text)] == []
        assert (len(titles), "Metric paint" in text) == (8, False)
