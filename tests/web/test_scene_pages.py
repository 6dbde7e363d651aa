"""The scene track's pages, over the real services."""

import json
import re

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs
from cubemark_export.scenes import pictures, routes
from cubemark_generation.runs.runner import Runner, Watcher
from cubemark_runtime.auth.keys import Keys
from cubemark_schema.models import ModelSpec, Price
from cubemark_schema.runs import RunOptions
from tests.support.fake_providers import FakeProvider
from tests.support.scene_labs import BARN, COWS, FINISH, REQUIREMENTS, SECRET, agent, calling, write_scene_suite
from tests.support.scenes import scripted_judge
from tests.web.test_pages import MARKUP, text_of

SLIPS = 'spawn("pig", [0, -9, 3], {id: "flier"}); for (const id of ["one", "two"]) spawn("goat", [9, -9], {id});'
STRAYS = 'spawn("horse", [900, 0], {id: "stray"}); spawn("dog", [-9, -9], {id: "giant", scale: 4});'
CASE = "/scene/case?suite=yards&task=yard-0"
PUBLIC_PAGES = (CASE, "/scene?suite=yards", "/leaderboard?suite=yards", "/models/openai/builder")


def fill(folder):
    """`yards` is judged. `vault` is private and is not."""
    cases = [{"id": "yard-0", "description": f"A yard {MARKUP}", "requirements": REQUIREMENTS}]
    yards, vault = write_scene_suite(folder, cases=cases), write_scene_suite(folder, 1, "vault", private=True)
    script = agent(calling(BARN), calling("oops("), calling(COWS + SLIPS + STRAYS, FINISH))
    with FakeProvider(script) as builder, FakeProvider(scripted_judge(0.5)) as judge:
        model = ModelSpec(
            model="openai/builder", label="openai/builder", base_url=builder.url, price=Price(input=1, output=1)
        )
        judging = {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_MODEL": "keen-eye"}
        for suite, environ in ((yards, judging), (vault, {})):
            with Platform({"CUBEMARK_HOME": str(folder / "home"), **environ}) as platform:
                plan = plan_runs(platform.runtime, [suite], [model], RunOptions())
                carry_out(platform, Runner(platform.runtime, plan), Watcher())


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routes, "render_views", lambda *given: pictures.render_views(*given[:3], 64, 64))
        fill(folder)
    with Platform({"CUBEMARK_HOME": str(folder / "home")}) as platform:
        yield platform


@pytest.fixture
def site(filled):
    return Client(filled)


def data_of(page, name):
    return json.loads(re.search(f"data-{name}='([^']*)'", page.text)[1])


def test_the_board_names_its_judge_and_keeps_the_published_table_apart(site):
    score = site.get("/api/v1/leaderboards/scene?suite=yards").json["rows"][0]["score"]

    ours, _, theirs = text_of(site.get("/leaderboard?suite=yards")).partition("published text-to-scene results")

    assert "judge keen-eye" in ours
    assert f"1 openai/builder official {score:.3f}" in ours
    assert "partial" not in ours
    assert "0.788" in theirs
    assert "0.788" not in ours
    assert "Source:" in theirs


def test_with_no_judge_the_board_is_ranked_by_layout(site):
    layout = site.get("/api/v1/leaderboards/scene?suite=vault").json["rows"][0]["layout"]

    text = text_of(site.get("/leaderboard?suite=vault"))

    assert f"1 openai/builder official {layout:.3f}" in text
    assert "Layout needs no judge" in text
    assert "Overview" not in text


def test_a_case_gives_its_viewer_the_faults_and_each_state_of_the_scene(site):
    page = site.get(CASE)

    assert data_of(page, "faults") == {
        "floating": ["flier"],
        "colliding": ["one", "two"],
        "outside": ["stray"],
        "missized": ["giant"],
    }
    assert [frame["caption"] for frame in data_of(page, "frames")] == [
        "Steps 1–2 of 4: run code, run code (failed) · 1 actor",
        "Steps 3–4 of 4: run code, finish · 8 actors",
    ]
    assert "flier is 3 m above the ground" in text_of(page)


@pytest.mark.parametrize("path", PUBLIC_PAGES)
def test_the_chosen_judge_is_kept_in_every_link_between_board_case_and_model(site, path):
    page = site.get(f"{path}{'&' if '?' in path else '?'}judge=none").text
    content, here = page.partition("<main")[2], path.partition("?")[0] + "?"

    found = re.findall(r'href="(/(?:scene/case|scene\?|leaderboard\?[^"]*yards|models/)[^"]*)"', content)
    links = [link for link in found if not link.startswith(here)]

    assert links
    assert [link for link in links if "judge=" not in link] == []


def test_with_no_judge_a_case_shows_its_layout_and_the_parts_of_that(site):
    entry = site.get("/api/v1/results/scene/case?suite=yards&task=yard-0&judge=none").json["entries"][0]

    text = text_of(site.get(f"{CASE}&judge=none"))

    assert f"{entry['layout']:.3f} layout" in text
    assert f"Soundness {entry['layout_measures']['soundness']:.3f}" in text
    assert "Overview" not in text


def test_a_capped_score_says_why_and_is_not_called_faultless(platform):
    trees = agent(calling('for (const x of [-9, 0, 9]) spawn("oak_tree", [x, 0]);', FINISH))
    with FakeProvider(trees) as builder:
        model = ModelSpec(model="openai/planter", base_url=builder.url)
        plan = plan_runs(platform.runtime, ["scene-quick"], [model], RunOptions(limit=1))
        carry_out(platform, Runner(platform.runtime, plan), Watcher())
    (entry,) = Client(platform).get("/api/v1/results/scene?suite=scene-quick").json["entries"]

    text = text_of(Client(platform).get(f"/scene/case?suite=scene-quick&task={entry['task_id']}"))

    assert "Physical Safety 0.250" in text
    assert "capped at 0.250, because the scene has too few kinds of asset" in text
    assert "Nothing floats" not in text


def test_only_the_operator_sees_requirements_and_private_cases(site, filled):
    private = "/scene/case?suite=vault&task=yard-0"
    for path in PUBLIC_PAGES:
        page = site.get(path)
        assert page.status_code == 200
        assert SECRET not in page.text
        assert "suite=vault&amp;task" not in page.text
    assert [site.get(path).status_code for path in (private, "/scene?suite=vault")] == [401, 404]

    site.post("/sign-in", data={"key": Keys(filled.runtime.database).create("me", "admin")[0]})

    assert SECRET in site.get(CASE).text
    page = site.get(private).text
    assert SECRET in page
    links = re.findall(r'href="([^"]*suite=vault[^"]*)"', page)
    assert {site.get(link.replace("&amp;", "&")).status_code for link in links} == {200}


@pytest.mark.parametrize("path", PUBLIC_PAGES[:2])
def test_markup_in_a_description_stays_text(site, path):
    page = site.get(path)

    assert MARKUP in text_of(page)
    assert "<img src=x" not in page.text


def test_the_scene_page_lists_cases_by_the_page_and_pictures_the_catalog(site):
    page = site.get("/scene?suite=scene-full&offset=120")

    assert "121–160 of 160 cases" in text_of(page)
    assets = re.findall(r'src="(/api/v1/scenes/catalog/\w+\.png)"', page.text)
    assert len(assets) >= 120
    assert site.get(assets[0]).data.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("/scene/case", 404, "names no case"),
        ("/scene/case?suite=yards&task=moon", 404, "has no case"),
        ("/scene?suite=voxel-64", 404, "no public scene suite"),
        ("/leaderboard?suite=yards&judge=nobody", 404, "keen-eye"),
        ("/api/v1/scenes/catalog/dragon.png", 404, "no asset"),
        ("/scene/case?suite=scene-research&task=classroom", 200, "cubemark run scene-research"),
        ("/leaderboard?track=scene", 200, "cubemark run scene-research"),
    ],
)
def test_an_address_with_nothing_to_show_says_why(site, path, status, says):
    page = site.get(path)

    assert page.status_code == status
    assert says in text_of(page)
