import json

import pytest

import cubemark
from cubemark.harnesses.lm_eval_folder import write_task_folder
from tests.support.fake_providers import FakeProvider
from tests.support.grid_labs import write_grid_suite
from tests.support.harnesses import EXAMPLES, board_rows, exported, mixed_answers, run_program
from tests.support.teams import add_suite


@pytest.mark.slow
def test_the_real_lm_eval_sends_the_messages_and_gives_the_scores_of_a_run(platform, home, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    add_suite(platform, write_grid_suite(tmp_path))
    suite = cubemark.load_suite(name := "small")

    with FakeProvider(mixed_answers(suite)) as fake:
        run_program(home, EXAMPLES / "lm_eval_suite.sh", name, "fake", fake.url, HF_HOME=str(tmp_path / "cache"))
        monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
        cubemark.run(name, "openai/fake", quiet=True)

    sent = [json.dumps(request.body["messages"], sort_keys=True) for request in fake.requests]
    assert sorted(sent[: len(suite)]) == sorted(sent[len(suite) :])
    assert not any(request.body.get("stop") for request in fake.requests)
    samples = map(json.loads, next(tmp_path.glob("results/*/samples_*")).read_text().splitlines())
    assert {each["doc"]["id"]: each["score_all"] for each in samples} == {
        task_id: score for task_id, (score,) in exported("official", "score").items()
    }
    (figures,) = json.loads(next(tmp_path.glob("results/*/results_*")).read_text())["results"].values()
    (row,) = board_rows(name)
    assert 0 < figures["score,none"] == pytest.approx(row.score)
    assert figures["score_stderr,none"] == "N/A"


@pytest.mark.parametrize("name", ["voxel-64", "scene-quick", "puzzle-pictures"])
def test_a_suite_that_lm_eval_cannot_run_is_sent_to_inspect(tmp_path, name):
    with pytest.raises(cubemark.BadInput, match="inspect eval cubemark/suite"):
        write_task_folder(name, tmp_path / "tasks", 100)

    assert not (tmp_path / "tasks").exists()
