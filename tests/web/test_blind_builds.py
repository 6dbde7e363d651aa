"""A build or a scene that awaits its blind votes is described as that, and never with its model."""

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from tests.support.grid_labs import run_models
from tests.support.labs import write_suite
from tests.support.teams import Team
from tests.web.test_pages import text_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def blind(tmp_path_factory):
    """A visitor, and the id of mock/good's only build."""
    folder = tmp_path_factory.mktemp("blind")
    with Platform({"CUBEMARK_HOME": str(folder / "home"), "CUBEMARK_BLIND_VOTES": "3"}) as platform:
        town = write_suite(folder, 0, "town", prompts=[{"id": "mill", "prompt": "A mill"}])
        run, _ = run_models(platform, town, "mock/good", "mock/plain")
        [sample] = Team(platform, "operator", "admin").get(f"/api/v1/runs/{run.id}").json["samples"]
        yield Client(platform), sample["result"]["build_id"]


@pytest.mark.parametrize("query", ["", "&task=mill", "&task=mill&model=mock/good&model=mock/plain"])
def test_compare_does_not_call_it_missing(blind, query):
    text = text_of(blind[0].get(f"/compare?suite=town{query}"))

    assert (text.count("Kept blind"), "No build" in text, "failed" in text) == (2, False, False)


def test_its_page_does_not_call_it_an_import_nor_confirm_a_guess_at_its_model(blind):
    site, build_id = blind

    [text] = {text_of(site.get(f"/builds/{build_id}?model={guess}")) for guess in ("", "mock/good", "mock/plain")}

    assert ("kept blind" in text, "imported" in text, "mock" in text) == (True, False, False)


def test_no_page_or_route_shows_a_scene_with_its_model_before_its_vote(home):
    with Platform({"CUBEMARK_HOME": str(home), "CUBEMARK_BLIND_VOTES": "1"}) as platform:
        run, _ = run_models(platform, "scene-quick", "mock/good", "mock/rows", limit=1)
        site, operator = Client(platform), Team(platform, "operator", "admin")
        entries = operator.get("/api/v1/results/scene?suite=scene-quick").json["entries"]
        scenes, case = [entry["scene_id"] for entry in entries], f"suite=scene-quick&task={entries[0]['task_id']}"
        routes = [f"/api/v1/results/scene{part}?{case}" for part in ("", "/best", "/case")] + [f"/api/v1/runs/{run.id}"]
        pages = [f"/scene/case?{case}", "/scene?suite=scene-quick", "/models/mock/good"]

        before = {path: site.get(path).text for path in [*routes, *pages, "/"]}
        token = site.get("/api/v1/arena/matchup?suite=scene-quick").json["token"]
        site.post("/api/v1/arena/votes", json={"token": token, "choice": "tie"})

        assert [path for path, text in before.items() if any(scene in text for scene in scenes)] == []
        assert [path for path in pages if "kept blind" not in before[path].lower()] == []
        assert [path for path in before if not any(scene in site.get(path).text for scene in scenes)] == []
