import pytest
from werkzeug.test import Client

from cubemark_simulation.generator import split_of
from cubemark_tracks.grid import plain
from cubemark_tracks.grid.families import FAMILIES
from tests.support.grid_suites import PAINTED, save_grid_suite


@pytest.fixture
def get(platform):
    client = Client(platform)
    return lambda route, **query: client.get(f"/api/v1/grid/{route}", query_string=query)


def final_of(replay):
    cells = list(replay["initial"])
    for step in replay["steps"]:
        for cell, value in step["changes"]:
            cells[cell] = value
    return cells


def test_a_replay_gives_each_event_in_words_with_the_cells_that_it_names_and_changes(get, runtime):
    save_grid_suite(runtime, "ours", {"a:b/c": PAINTED})

    replay = get("replay", suite="ours", task="a:b/c").json

    assert replay["initial"] == [1, 1, 0, 0, 1, 1]
    assert [(step["words"], step["named"], step["changes"]) for step in replay["steps"]] == [
        ("Within 1 step of [0, 0], every 1 becomes 2.", [0], [[0, 2], [1, 2]]),
        ("Set [1, 0] to 3.", [3], [[3, 3]]),
    ]


def test_a_suite_that_turns_private_is_refused_at_once(get, runtime):
    save_grid_suite(runtime, "ours", {"secret-task": PAINTED})
    assert get("replays", suite="ours").json["entries"][0]["task_id"] == "secret-task"

    save_grid_suite(runtime, "ours", {"secret-task": PAINTED}, private=True)

    refusals = [get("replays", suite="ours"), *(get("replay", suite="ours", task=t) for t in ("secret-task", "no"))]
    assert [refusal.status_code for refusal in refusals] == [403, 403, 403]
    assert len({refusal.text for refusal in refusals}) == 1


def test_a_replaced_suite_is_replayed_as_it_now_is(get, runtime):
    save_grid_suite(runtime, "ours", {"one": PAINTED})
    get("replay", suite="ours", task="one")

    save_grid_suite(runtime, "ours", {"one": PAINTED | {"events": []}})

    assert get("replay", suite="ours", task="one").json["steps"] == []


def test_a_world_too_large_to_draw_is_refused(get, runtime):
    save_grid_suite(runtime, "ours", {"vast": PAINTED | {"shape": [129, 128], "initial": [0] * (129 * 128)}})

    refusal = get("replay", suite="ours", task="vast")

    assert (refusal.status_code, "16,512 cells" in refusal.json["detail"]) == (413, True)


@pytest.mark.parametrize(
    ("route", "query", "status", "named"),
    [
        ("replay", {"suite": "ours", "task": "other"}, 404, "no task 'other'"),
        ("replay", {"suite": "ours"}, 422, "task"),
        ("replays", {"suite": "../runs"}, 404, "no suite"),
        ("replays", {"suite": "voxel-64"}, 404, "voxel suite"),
        ("practice", {"family": "chess"}, 422, "metric_paint"),
        ("practice", {"dimension": 5}, 422, "dimension"),
        ("practice", {"length": 17}, 422, "length"),
        ("practice", {"seed": -1}, 422, "seed"),
    ],
)
def test_a_bad_request_is_told_its_fault(get, runtime, route, query, status, named):
    save_grid_suite(runtime, "ours", {"one": PAINTED})

    refusal = get(route, **query)

    assert refusal.status_code == status
    assert named in refusal.json["detail"]


def test_every_family_has_a_card_whose_example_changes_something(get):
    cards = {card["family"]: card["example"] for card in get("families").json["families"]}

    assert list(cards) == list(FAMILIES)
    assert all(final_of(example) != example["initial"] for example in cards.values())
    assert all(example["steps"][0]["words"].endswith(".") for example in cards.values())
    assert final_of(cards["aggregating_compression"])[:4] == [2, 2, 0, 0]


def test_practice_agrees_with_the_plain_simulator_and_is_never_a_test_world(get):
    for family in FAMILIES:
        for dimension in (2, 3, 4):
            replay = get("practice", family=family, dimension=dimension, length=8, seed=dimension).json
            events = [step["event"] for step in replay["steps"]]

            assert (len(replay["shape"]), len(events)) == (dimension, 8)
            assert final_of(replay) == list(
                plain.replay(replay["shape"], replay["values"], replay["initial"], events)[0]
            )
            assert split_of(replay["initial"]) == "practice"


def test_a_seed_names_a_practice_world(get):
    assert get("practice", seed=7).json == get("practice", seed=7).json != get("practice", seed=8).json
