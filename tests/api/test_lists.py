import csv
import io
import json

import pytest
from werkzeug.test import Client

from cubemark_runtime.clients.simulation import SimulationClient
from cubemark_runtime.http.downloads import download_leaderboard
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.grid.play import ReplayIndex
from tests.support.canned_api import a_row
from tests.support.grid_suites import PAINTED, save_grid_suite


def test_next_keeps_the_query_and_a_client_joins_the_pages(platform, runtime):
    save_grid_suite(runtime, "ours", {f"t{n}": PAINTED | {"initial": [n, 1, 0, 0, 1, 1]} for n in range(4)})
    site = Client(platform)

    first = site.get("/api/v1/grid/replays?suite=ours&limit=2").json
    last = site.get(first["next"]).json
    whole = runtime.client(SimulationClient).fetch_whole(
        ReplayIndex, "entries", "/api/v1/grid/replays", 3, suite="ours"
    )

    assert first["next"].startswith("http://localhost/api/v1/grid/replays?")
    assert last["next"] is None
    assert sorted(entry["task_id"] for entry in first["entries"] + last["entries"]) == ["t0", "t1", "t2", "t3"]
    assert [entry.model_dump() for entry in whole.entries] == first["entries"] + last["entries"]


def test_a_name_in_a_leaderboards_csv_stays_text():
    rows = [a_row('=HYPERLINK("x"),\n+1', rating=-5), a_row("unrated")]
    facts = {"description": "", "demo": False, "task_count": 1, "vote_count": 0, "group_count": 1}

    text = download_leaderboard(RatedLeaderboard(suite="ours", fingerprint="@f", rows=rows, **facts)).get_data(
        as_text=True
    )

    hostile, unrated = csv.DictReader(io.StringIO(text))
    assert (hostile["model"], hostile["fingerprint"]) == ('\'=HYPERLINK("x"),\n+1', "'@f")
    assert (hostile["rating"], unrated["rating"]) == ("-5.0", "")


@pytest.mark.slow
def test_every_lists_pages_add_up_to_the_whole(tour):
    lists = {name: visit for name, visit in tour.visits.items() if name.startswith("list_")}

    for name, visit in lists.items():
        field = next(key for key, value in visit.response.json.items() if isinstance(value, list))
        expected = tour.call(name, tour.operator, **visit.parameters | {"limit": 3})[field]
        page = tour.call(name, tour.operator, **visit.parameters | {"limit": 1})
        found = page[field]
        while page["next"] and len(found) < 3:
            page = tour.client.get(page["next"], headers=tour.operator.headers).json
            found += page[field]
        assert found == expected != [], name


@pytest.mark.slow
@pytest.mark.parametrize(("track", "suite"), [("voxel", "demo"), ("grid", "grid-main"), ("scene", "scene-quick")])
def test_a_leaderboards_page_links_to_a_csv_that_says_what_its_json_does(tour, track, suite):
    address = f"/api/v1/leaderboards/{track}.csv?suite={suite}"
    board = tour.client.get(address.replace(".csv", "")).json

    rows = list(csv.DictReader(io.StringIO(tour.client.get(address).text)))

    assert f'href="{address}' in tour.client.get(f"/leaderboard?suite={suite}").text
    assert len(rows) == len(board["rows"]) > 0
    for row, expected in zip(rows, board["rows"], strict=True):
        assert (row["suite"], row["fingerprint"]) == (suite, board["fingerprint"])
        for name in {*expected, *expected.get("measures", ())} - {"summary", "measures", "slices"}:
            value = expected[name] if name in expected else expected["measures"][name]
            assert row[name] == (json.dumps(value) if isinstance(value, dict) else "" if value is None else str(value))
