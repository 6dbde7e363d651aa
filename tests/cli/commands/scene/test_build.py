import json
import shutil

import pytest

from tests.support import processes
from tests.support.fake_providers import FakeProvider
from tests.support.scenes import TASK, scripted_judge
from tests.support.stages import EXAMPLES

FARMYARD = ("farmyard.js", "--task", "farmyard.yaml", "--seed", 1)


@pytest.fixture
def scene(home, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def scene(*arguments, code=0):
        done = processes.cubemark(home, "scene", *arguments, "--json")
        assert done.returncode == code, done.stderr
        return done.stderr if code else json.loads(done.stdout)

    return scene


def test_a_saved_scene_can_be_edited_again(scene, tmp_path):
    built = scene("build", *FARMYARD, "-o", "first.json")
    (tmp_path / "more.js").write_text("\ufeffmove('crate_1', [20, -20, 3]);\r\n")

    edited = scene("build", "more.js", "--from", "first.json")

    assert (built["structural"], built["physical_safety"], built["measurement"]["floating"]) == (1, 1, [])
    assert edited["measurement"]["floating"] == [{"actor": "crate_1", "gap": 3, "above": None}]


@pytest.mark.slow
def test_a_bundle_is_scored_under_either_rule_set(scene):
    built = scene("build", *FARMYARD, "-o", "bundle", "--model", "me")

    compatible = scene("score", "bundle", "--task", "farmyard.yaml", "--no-vlm")
    own = scene("score", "bundle", "--rules", "cubemark", "--no-vlm")

    assert (compatible["integrity"]["valid"], compatible["model"], compatible["case"]["detailed"]) == (
        True,
        "me",
        0.875,
    )
    assert (own["scene_id"], own["score"], own["status"]) == (built["scene_id"], 0.375, "partial")
    assert own == scene("score", "bundle", "--rules", "cubemark", "--task", "farmyard.yaml", "--no-vlm")
    with FakeProvider(scripted_judge(0.5)) as judge:
        for rules, expected in (("cubemark", 0.7), ("code4scene", 0.6967)):
            judged = scene("score", "bundle", "--task", "farmyard.yaml", "--rules", rules, "--vlm-base-url", judge.url)
            assert (judged["status"], judged["score"]) == ("measured", expected)


@pytest.mark.slow
def test_a_code4scene_task_runs_with_boxes_and_is_not_comparable(scene, tmp_path):
    (tmp_path / "boxes.js").write_text("spawn('crate', [9, 0, bounds(spawn('cart', [9, 0])).max[2]]);")

    built = scene("build", "boxes.js", "--task", TASK, "-o", "bundle")
    record = scene("score", "bundle", "--task", TASK, "--judge", "recorded")

    assert (built["stand_ins"], record["comparable_to_paper"], record["case"]["physics"]) == (True, False, 1)
    assert any("on top of" in row["text"] and row["evaluation_status"] == "MATCH" for row in record["decisions"])
    assert scene("score", "bundle", "--rules", "cubemark", "--no-vlm")["measurement"] == built["measurement"]


@pytest.mark.slow
def test_bad_input_is_refused_and_nothing_is_written(scene, tmp_path):
    (tmp_path / "typo.js").write_text("\nspawn('barnn', [0, 0]);")

    assert "line 2" in scene("build", "typo.js", "-o", "bundle", code=2)
    assert "holds other files" in scene("build", *FARMYARD, "-o", ".", code=2)
    assert "names its own packs" in scene("build", *FARMYARD, "--size", 9, code=2)
    assert not (tmp_path / "bundle").exists()
