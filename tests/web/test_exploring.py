"""The gallery, build, compare, model, import and method pages, over the real services."""

import html
import re
from urllib.parse import quote

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs
from cubemark_generation.runs.runner import Runner, Watcher
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import RunOptions
from cubemark_web.pages import gallery
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.labs import GOOD, write_suite
from tests.web.test_pages import MARKUP, text_of

ODD_NAME = "lab/model #2 (high?)"
FAILING = "openai/failing"
TOWER = f"A tower {MARKUP}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """`town` has builds by two models, one vote, and failures by a third model. `vault` is private."""
    folder = tmp_path_factory.mktemp("exploring")
    town = write_suite(
        folder, 0, "town", prompts=[{"id": "tower", "prompt": TOWER}, {"id": "mill", "prompt": "A mill"}]
    )
    vault = write_suite(folder, 0, "vault", prompts=[{"id": "hoard", "prompt": "A hoard"}], private=True)
    with FakeProvider(GOOD) as able, FakeProvider(Answer("", ending="refused")) as unable:
        models = [
            "mock/plain",
            ModelSpec(model="openai/able", label=ODD_NAME, base_url=able.url, temperature=0.25),
            ModelSpec(model=FAILING, label=FAILING, base_url=unable.url),
        ]
        with Platform({"CUBEMARK_HOME": str(folder / "home")}) as platform:
            plan = plan_runs(platform.runtime, [town, vault], models, RunOptions(), all_entrants=False)
            carry_out(platform, Runner(platform.runtime, plan), Watcher(), 1)
            visitor = Client(platform)
            token = visitor.get("/api/v1/arena/matchup").json["token"]
            assert visitor.post("/api/v1/arena/votes", json={"token": token, "choice": "tie"}).status_code == 201
            yield visitor


def links(response, start):
    return [
        html.unescape(link) for link in re.findall(r'<a [^>]*href="([^"]*)"', response.text) if link.startswith(start)
    ]


def test_the_gallery_shows_builds_and_failures_under_their_prompts(site):
    response = site.get("/gallery")

    assert len(links(response, "/builds/")) == response.text.count(".png?size=480") == 4
    assert text_of(response).count("No build: refused") == 2
    assert text_of(response).index(TOWER) < text_of(response).index("A mill")


def test_the_gallery_keeps_its_search_from_page_to_page(site, monkeypatch):
    monkeypatch.setattr(gallery, "ENTRIES_PER_PAGE", 1)

    first = site.get("/gallery?search=PLAIN&order=model")
    second = site.get(links(first, "/gallery?offset=1")[0])

    assert "A mill" not in text_of(first)
    assert all(part in text_of(second) for part in ("A mill", "mock/plain", "2–2 of 2"))
    assert "Nothing matches" in text_of(site.get("/gallery?search=zebra"))


def test_a_build_that_two_prompts_share_is_shown_under_the_one_that_was_clicked(site):
    pages = [site.get(link) for link in links(site.get("/gallery?model=mock/plain"), "/builds/")]

    assert [re.search("<h1>(.*)</h1>", page.text)[1].split()[1] for page in pages] == ["tower", "mill"]


def test_an_import_has_a_page_that_calls_it_unofficial(site):
    build_id = site.post("/api/v1/imports", json={"text": "block(1, 1, 1, 'glass')"}).json["build_id"]

    assert "unofficial" in text_of(site.get(f"/builds/{build_id}"))
    assert build_id not in site.get("/gallery").text


def test_compare_starts_with_the_builds_and_explains_a_failure_when_asked_for_it(site):
    chosen = site.get("/compare", query_string={"task": "mill", "model": [FAILING, "", ODD_NAME, ODD_NAME]})

    assert site.get("/compare").text.count("data-build=") == 2
    assert re.findall(r'class="pane" aria-label="([^"]*)"', chosen.text) == [FAILING, ODD_NAME]
    assert "No build: refused" in text_of(chosen)


def test_the_leaderboard_leads_to_a_model_with_its_record_builds_and_settings(site):
    address = next(link for link in links(site.get("/leaderboard?suite=town"), "/models/") if "lab" in link)

    response = site.get(address)

    text = text_of(response)
    assert re.search(r"Rating 1000 \d+–\d+", text)
    assert re.search(r"Strength by prompt .* 1000 695–1305 695 to 1305 0 0 1 0 50%", text)
    assert "mock/plain Compare builds 0 0 1 0 50% 50%" in text
    assert "Temperature 0.25" in text
    assert len(links(response, "/builds/")) == 2
    assert "Failed 100% 2 refused" in text_of(site.get(f"/models/{FAILING}"))


def test_a_private_suite_shows_totals_and_nothing_else(site):
    response = site.get("/models/mock/plain?suite=vault")

    assert "Coverage 100% 1 sample" in text_of(response)
    assert "hoard" not in response.text
    assert "/builds/" not in response.text


@pytest.mark.parametrize("path", ["/gallery", "/compare", f"/models/{quote(ODD_NAME)}", "build"])
def test_a_link_has_a_preview_and_markup_in_a_prompt_stays_text(site, path):
    response = site.get(links(site.get("/gallery"), "/builds/")[0] if path == "build" else path)

    assert re.search(r'og:image" content="http://localhost/api/v1/builds/[0-9a-f]{64}\.png"', response.text)
    assert TOWER in text_of(response)
    assert "<img src=x" not in response.text


def test_the_import_page_starts_from_a_task(site):
    response = site.get(links(site.get("/compare?task=mill"), "/import?")[0])

    assert ">A mill</textarea>" in response.text
    assert 'value="64"' in response.text


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/gallery?suite=vault", 404, "no public suite named"),
        ("/compare?suite=vault", 404, "no public suite named"),
        ("/import?suite=vault&task=hoard", 404, "private suite"),
        ("/import?grid=9000", 422, "grid"),
        ("/gallery?offset=-1", 422, "offset"),
        ("/compare?task=moat", 404, "'moat'"),
        ("/compare?model=nobody", 404, "'nobody'"),
        ("/compare?" + "&".join(f"model={name}" for name in "abcde"), 422, "At most 4"),
        ("/models/no/body", 404, "'no/body'"),
        ("/builds/" + "0" * 64, 404, "expired"),
        ("/gallery?suite=voxel-512", 200, "cubemark run voxel-512"),
        ("/compare?suite=voxel-512", 200, "cubemark run voxel-512"),
    ],
)
def test_an_address_with_nothing_to_show_says_why(site, path, status, cause):
    response = site.get(path)

    assert response.status_code == status
    assert cause in text_of(response)


def test_the_method_has_the_part_that_a_model_page_points_to(site):
    anchor = links(site.get("/models/mock/plain"), "/method#")[0].partition("#")[2]

    assert f'id="{anchor}"' in site.get("/method").text


def test_a_models_page_names_every_track_and_gives_no_overall_score(site):
    text = text_of(site.get("/models/mock/plain"))

    assert re.search("Voxel Rating .* on town .*Grid No results.*Scene No results.*no overall score", text)


def test_the_import_page_opens_from_a_private_suites_leaderboard(site):
    response = site.get("/import?suite=vault")

    assert (response.status_code, "A hoard" in response.text) == (200, False)
