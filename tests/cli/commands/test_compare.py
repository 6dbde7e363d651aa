import json
import re

import pytest
from werkzeug.test import Client

from cubemark.comparing import compare
from cubemark.platform import Platform
from cubemark_schema.errors import BadInput
from cubemark_voting.blind_pass.passes import BlindPass
from cubemark_voting.blind_pass.site import create_site
from tests.support.browser import PHONE, chromium, scrolls_sideways, visit
from tests.support.duels import add_suite, enter_towers
from tests.support.fake_providers import FakeProvider
from tests.support.grid_labs import run_models, write_grid_suite
from tests.support.processes import start
from tests.support.scene_labs import BARN, BUILDER, FINISH, JUDGE_PRICE, agent, calling, write_scene_suite
from tests.support.scenes import scripted_judge


def vote_for(blind, urls, count=None):
    for matchup in blind.matchups()[:count]:
        blind.vote(matchup.token, "left" if matchup.left.url in urls else "right")


def test_grid_pairs_only_shared_tasks_and_shows_the_weak_models_measures(platform, tmp_path):
    suite = write_grid_suite(tmp_path)
    run_models(platform, suite, "mock/good")
    run_models(platform, suite, "mock/copy", limit=6)
    [part] = compare(platform, "mock/good", "MOCK/copy").suites
    run_models(platform, suite, "mock/copy", repeats=2)
    [whole] = compare(platform, "mock/copy", "mock/good").suites

    assert (part.shared_tasks, whole.shared_tasks, whole.task_count, whole.verdict) == (6, 9, 9, "cannot_tell")
    assert [(each.name, each.tasks, each.clusters, each.difference) for each in whole.measures] == [
        ("exact match, T = 8 to 64", 3, 3, -1),
        ("exact match, T = 1", 3, 3, -1),
        ("changed-cell accuracy", 6, 3, -1),
    ]


@pytest.mark.slow
def test_scenes_are_compared_by_geometry_until_one_judge_has_scored_both(home, tmp_path):
    suite = write_scene_suite(tmp_path, 2)
    lazy = agent(calling(BARN, FINISH))
    with (
        FakeProvider(lambda request: (BUILDER if request.body["model"] == "keen" else lazy)(request)) as fake,
        FakeProvider(scripted_judge()) as judge,
    ):
        environ = {"CUBEMARK_HOME": str(home), "OPENAI_BASE_URL": fake.url}
        with Platform(environ) as platform:
            run_models(platform, suite, "openai/lazy")
        judging = environ | {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_SETTINGS": JUDGE_PRICE}
        with Platform(judging) as platform:
            run_models(platform, suite, "openai/keen")
            [before] = compare(platform, "openai/keen", "openai/lazy").suites
            run_models(platform, suite, "openai/lazy")
            [after] = compare(platform, "openai/keen", "openai/lazy").suites
            board = Client(platform).get("/api/v1/leaderboards/scene?suite=yards").json

    assert (before.judge, [each.name for each in before.measures]) == (None, ["layout", "partial score, by geometry"])
    assert "has not judged all of these scenes" in before.notes[0]
    assert after.judge == board["judge"]["name"]
    assert [after.measures[0].a, after.measures[0].b] == pytest.approx([row["score"] for row in board["rows"]])


def test_a_pass_resumes_counts_forfeits_and_shows_nothing_until_it_ends(platform, runtime, tmp_path):
    found = add_suite(runtime, tmp_path, 12)
    tall = enter_towers(runtime, found, "tall", [9] * 8 + [None, None, 5, 9])
    enter_towers(runtime, found, "short", [2] * 7 + [None, 2, None, 5], provenance="rescored")

    vote_for(BlindPass(runtime, found, "tall", "short"), tall, count=3)
    [midway] = compare(platform, "tall", "short").suites
    resumed = BlindPass(runtime, found, "short", "tall")
    assert len(resumed.matchups()) == 4
    vote_for(resumed, tall)
    [ended] = compare(platform, "tall", "short").suites

    assert (midway.measures, midway.verdict) == ([], "cannot_tell")
    assert resumed.winners() == ["b"] * 8 + ["a", "both_bad", "tie"]
    assert (ended.shared_tasks, ended.verdict) == (11, "a_better")
    assert (ended.measures[0].a, ended.measures[0].b) == pytest.approx((8 / 11, 1 / 11))
    assert "A is official and B is rescored" in ended.notes[0]


def test_a_pass_stays_off_the_board_whose_own_votes_give_a_rating(platform, runtime, tmp_path):
    found, visitor = add_suite(runtime, tmp_path, 3), Client(platform)
    tall = enter_towers(runtime, found, "tall", [9] * 3)
    enter_towers(runtime, found, "short", [2] * 3)
    vote_for(BlindPass(runtime, found, "tall", "short"), tall)

    assert visitor.get("/api/v1/leaderboards/voxel?suite=shapes").json["vote_count"] == 0
    assert len(visitor.get("/api/v1/arena/votes.csv?suite=shapes").text.splitlines()) == 1
    for _ in range(5):
        matchup = visitor.get("/api/v1/arena/matchup?suite=shapes").json
        choice = "right" if matchup["left"]["url"] in tall else "left"
        visitor.post("/api/v1/arena/votes", json={"token": matchup["token"], "choice": choice})
    own, rating = compare(platform, "tall", "short").suites[0].measures
    assert (own.difference, rating.verdict) == (1, "cannot_tell")
    assert rating.lower < rating.difference < 0


@pytest.mark.slow
def test_sides_are_random_and_the_site_names_nobody_before_the_end(platform, runtime, tmp_path):
    found, ends = add_suite(runtime, tmp_path, 30, private=True), []
    tall = enter_towers(runtime, found, "lofty", [9] * 30)
    enter_towers(runtime, found, "stubby", [2] * 30)
    site = Client(
        create_site([BlindPass(runtime, found, "lofty", "stubby")], platform, "/key/", lambda: ends.append(1))
    )

    page, listed = site.get("/key/"), site.get("/key/matchups")
    matchups = listed.json["matchups"]
    *votes, last = [site.post("/key/votes", json={"token": each["token"], "choice": "left"}) for each in matchups]
    repeat = site.post("/key/votes", json={"token": matchups[0]["token"], "choice": "tie"})
    last.close()

    on_left = [each["left"]["url"] in tall for each in matchups]
    assert sum(on_left) == 15
    assert on_left not in ([True, False] * 15, [False, True] * 15, sorted(on_left), sorted(on_left, reverse=True))
    assert not re.search("lofty|stubby", "".join(each.text for each in [page, listed, *votes]))
    assert "lofty (A) won 15 " in last.json["results"][0]["summary"]
    assert (repeat.json, ends) == (last.json, [1])
    assert site.get(matchups[0]["left"]["url"]).status_code == 200
    assert {site.get(path).status_code for path in ("/", "/other/matchups", "/gallery", "/api/v1/runs")} == {404}
    assert site.post("/key/votes", json={"token": "x", "choice": "up"}).status_code == 422


def test_a_suite_that_only_overlaps_is_left_out_and_mistakes_are_explained(platform, runtime, tmp_path):
    found, _ = add_suite(runtime, tmp_path, 2), add_suite(runtime, tmp_path, 5, name="more")
    for model in ("one (high)", "two"):
        enter_towers(runtime, found, model, [3, 3])

    assert [each.suite for each in compare(platform, "one (high)", "two").suites] == ["shapes"]
    assert compare(platform, "one (high)", "two", ["more"]).suites[0].shared_tasks == 2
    for arguments, message in {
        ("one", "two"): r"Did you mean 'one \(high\)'",
        ("two", "two"): "both A and B",
        ("one (high)", "two", ("voxel-256",)): "no task of voxel-256 in common",
        ("one (high)", "two", (), "judge"): "No judge named",
    }.items():
        with pytest.raises(BadInput, match=message):
            compare(platform, *arguments)


@pytest.mark.slow
def test_a_pass_in_the_browser_ends_with_the_names_and_the_commands_report(home, runtime, tmp_path):
    found = add_suite(runtime, tmp_path, 2, private=True, prompts=["A <b>tower</b>.", "A spire."])
    enter_towers(runtime, found, "<i>tall</i>", [9, 9])
    enter_towers(runtime, found, "short", [2, 2])

    with start(home, "compare", "<i>tall</i>", "short", "--vote", "--no-browser", "--json") as process:
        try:
            address, path = re.search(r"(http://[\d.:]+)(\S+)", process.stderr.readline()).groups()
            with chromium() as browser, visit(browser, address, PHONE) as page:
                page.goto(path)
                page.click("[data-choice=tie]")
                page.get_by_text("Pair 2 of 2").wait_for()
                page.reload()
                page.get_by_text("Pair 2 of 2").wait_for()
                page.click("[data-choice=both_bad]")
                page.get_by_role("cell", name="A <b>tower</b>.").wait_for()
                page.keyboard.press("Escape")  # The arena is gone, and `visit` fails if its key handler throws.
                assert "<i>tall</i> (A) won 0" in page.inner_text(".summary")
                assert not scrolls_sideways(page)
            stdout, _ = process.communicate(timeout=60)
        finally:
            process.kill()

    assert (process.returncode, json.loads(stdout)["suites"][0]["measures"][0]["tasks"]) == (0, 2)


def test_one_page_serves_every_shared_suite_and_ends_only_after_the_last(platform, runtime, tmp_path):
    suites = [add_suite(runtime, tmp_path, 2), add_suite(runtime, tmp_path, 3, name="more")]
    enter_towers(runtime, suites[1], "tall", [9] * 3)
    enter_towers(runtime, suites[1], "short", [2] * 3)
    passes, ends = [BlindPass(runtime, suite, "tall", "short") for suite in suites], []
    site = Client(create_site(passes, platform, "/key/", lambda: ends.append(1)))

    matchups = site.get("/key/matchups").json["matchups"]
    *earlier, last = [site.post("/key/votes", json={"token": each["token"], "choice": "tie"}) for each in matchups]
    last.close()

    assert [each["suite"] for each in matchups] == ["shapes", "shapes", "more"]
    assert [each.json["results"] for each in earlier] == [None, None]
    assert [(each["suite"], len(each["rows"])) for each in last.json["results"]] == [("shapes", 2), ("more", 3)]
    assert ends == [1]
    assert Client(platform).get("/blind-pass").status_code == 404
