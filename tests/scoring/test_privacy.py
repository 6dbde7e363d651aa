import pytest

from cubemark_runtime.auth.keys import Keys
from cubemark_schema.errors import Conflict
from tests.support.grid_labs import run_models, write_grid_suite

TASK = "main:secret/3/t008"


def test_no_public_route_or_page_shows_a_private_suites_tasks_or_answers(platform, site, tmp_path):
    (run,) = run_models(platform, write_grid_suite(tmp_path), "mock/copy")
    admin, team = (
        {"Authorization": f"Bearer {Keys(platform.runtime.database).create('k', scope)[0]}"}
        for scope in ("admin", "submit")
    )
    sample = site.get(f"/api/v1/runs/{run.id}", headers=admin).json["samples"][0]["id"]
    totals = [
        *("/api/v1/suites", "/api/v1/suites/small", "/api/v1/runs", f"/api/v1/runs/{run.id}"),
        *("/api/v1/leaderboards/grid?suite=small", "/api/v1/results/suites?model=mock/copy"),
        *("/leaderboard?suite=small", "/models/mock/copy", "/runs", f"/runs/{run.id}"),
    ]
    for_the_operator = [
        "/api/v1/suites/small/tasks",
        f"/api/v1/samples/{sample}/attempts",
        "/api/v1/results/grid?suite=small&model=mock/copy",
        "/api/v1/results/samples?suite=small",
        "/api/v1/results/mistakes?suite=small&model=mock/copy",
        f"/api/v1/results/grid/answers?suite=small&task={TASK}",
    ]
    closed = ["/internal/suites/small", f"/grid/replay?suite=small&task={TASK}"]

    for headers in ({}, team):
        for address in totals + for_the_operator + closed:
            response = site.get(address, headers=headers)
            assert (response.status_code == 200) == (address in totals), address
            assert not [
                word for word in ("secret/", "Its own prompt", '"answer"', '"initial"') if word in response.text
            ], address
    assert [site.get(address, headers=admin).status_code for address in for_the_operator] == [200] * 6
    assert site.get("/api/v1/results/grid/answers?suite=small&task=unknown").status_code == 401


def test_a_private_task_cannot_be_reached_through_a_public_suite(platform, site, tmp_path):
    run_models(platform, write_grid_suite(tmp_path), "mock/copy")
    run_models(platform, write_grid_suite(tmp_path, "open", "known", private=False), "mock/copy", limit=1)

    assert site.get(f"/api/v1/results/grid/answers?suite=open&task={TASK}").status_code == 404
    assert len(site.get("/api/v1/results/grid?suite=open&model=mock/copy").json["results"]) == 1


def test_a_suite_that_turns_private_hides_its_answers_at_once(platform, site, tmp_path):
    address = f"/api/v1/results/grid/answers?suite=small&task={TASK}"
    run_models(platform, write_grid_suite(tmp_path, private=False), "mock/copy")
    assert site.get(address).status_code == 200

    run_models(platform, write_grid_suite(tmp_path, private=True), "mock/copy")

    assert site.get(address).status_code == 401


def test_a_public_suite_cannot_take_over_the_runs_of_a_private_one(platform, tmp_path):
    run_models(platform, write_grid_suite(tmp_path), "mock/copy")

    with pytest.raises(Conflict, match="private"):
        run_models(platform, write_grid_suite(tmp_path, source="known", private=False), "mock/copy")


def test_the_tasks_route_gives_no_reference(platform, site, tmp_path):
    run_models(platform, write_grid_suite(tmp_path, private=False), "mock/good", limit=1)

    tasks = site.get("/api/v1/suites/small/tasks").json["tasks"]

    assert tasks[0] == {"id": "main:secret/1/t000", "prompt": "Its own prompt for main:secret/1/t000"}


def test_a_comparison_tells_a_visitor_nothing_of_single_private_tasks(platform, site, tmp_path):
    suite, address = write_grid_suite(tmp_path), "/api/v1/results/comparison?a=mock/good&b=mock/copy"
    admin = {"Authorization": f"Bearer {Keys(platform.runtime.database).create('k', 'admin')[0]}"}
    run_models(platform, suite, "mock/good")
    run_models(platform, suite, "mock/copy", limit=1)
    assert [site.get(address, headers=headers).status_code for headers in ({}, admin)] == [404, 200]

    run_models(platform, suite, "mock/copy")

    assert site.get(address).json["suites"][0]["shared_tasks"] == 9
