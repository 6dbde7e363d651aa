import json

import pytest

from cubemark_generation.suites.files import read_suite_file
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.errors import CubemarkError
from cubemark_schema.tracks import SCENE
from cubemark_tracks.scene.catalog import builtin_catalog
from tests.support.scene_labs import write_scene_suite
from tests.support.scenes import TASK

CASE = {"id": "yard", "description": "A yard with a cow.", "packs": ["farm"], "requirements": [{"thing": "cow"}]}


def test_a_case_has_one_hash_written_out_in_a_file_or_renamed(tmp_path):
    (tmp_path / "yard.yaml").write_text(json.dumps(CASE))
    suites = [
        write_scene_suite(tmp_path, name=name, cases=[c]) for name, c in [("a", "yard.yaml"), ("b", CASE | {"id": "x"})]
    ]

    found = [read_suite_file(path) for path in (*suites, tmp_path / "yard.yaml")]

    assert len({(each.tasks[0].hash, each.suite.conditions_hash) for each in found}) == 1


@pytest.mark.slow
def test_a_suite_keeps_its_own_pack_after_the_file_has_gone(run, runtime, tmp_path):
    data = builtin_catalog(["farm"]).packs[0].to_data()
    cows = data.model_copy(update={"name": "cows", "assets": [asset for asset in data.assets if asset.id == "cow"]})
    (tmp_path / "cows.json").write_text(cows.model_dump_json())
    run(write_scene_suite(tmp_path, cases=[CASE | {"packs": ["cows.json"]}]), "mock/good")
    (tmp_path / "cows.json").unlink()

    assert run("yards", "mock/good", fresh=True).runs[0].succeeded == 1
    assert runtime.client(ScoringClient).leaderboard(SCENE, "yards").rows[0].structural == 1


@pytest.mark.slow
def test_a_code4scene_task_is_a_suite_of_one_with_its_own_budget(run):
    (task,) = read_suite_file(TASK).tasks

    assert task.reference["case"]["budget"] == {"tool_calls": 100, "wall_minutes": 30}
    assert "ASSET PALETTE" not in task.prompt
    assert run(TASK, "mock/good").runs[0].succeeded == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"cases": [CASE | {"packs": ["moon"]}]}, "no built-in pack 'moon'"),
        ({"cases": [CASE | {"requirements": [{"thing": "unicorn"}]}]}, "no asset 'unicorn'"),
        ({"cases": [CASE | {"budget": {"tool_calls": 10**9}}]}, "tool_calls"),
        ({"cases": ["missing.yaml"]}, "Cannot read"),
        ({"cases": [7]}, "Case 1 is not a scene case"),
        ({"cases": [None]}, "cases"),
        ({"budget": {"calls": 3}}, "budget.calls: unknown field"),
    ],
)
def test_a_faulty_suite_says_what_is_wrong(tmp_path, keys, message):
    with pytest.raises(CubemarkError, match=message):
        read_suite_file(write_scene_suite(tmp_path, **keys))
