import json

import pytest

from tests.support.fake_providers import Answer, FakeProvider
from tests.support.grid_labs import small_instances, write_set
from tests.support.processes import cubemark


def succeed(home, *arguments, **variables):
    done = cubemark(home, *arguments, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_runs_predictions_evaluate_to_its_place_on_the_leaderboard(home, tmp_path):
    data, answers = write_set(tmp_path / "held-out"), tmp_path / "answers.jsonl"
    with FakeProvider(Answer(f"So:\n{small_instances()[2].answer}")) as fake:
        report = succeed(home, "run", "--data", data, "--model", "openai/fake", "--json", OPENAI_BASE_URL=fake.url)
    (run,) = json.loads(report)["runs"]

    succeed(home, "runs", "predictions", run["id"], "-o", answers)
    succeed(home, "grid", "evaluate", "--data", data, "--predictions", answers, "--out", tmp_path / "report")

    evaluated = json.loads((tmp_path / "report" / "summary.json").read_text())["summary"]
    (row,) = json.loads(succeed(home, "leaderboard", run["suite"], "--json"))["rows"]
    assert (evaluated["n_exact"], row["score"]) == (1, 1 / 3)
    assert evaluated == {key: row["summary"]["overall"][key] for key in evaluated}


@pytest.mark.slow
def test_the_mocks_check_the_whole_path_on_a_built_in_suite(home):
    done = cubemark(home, "run", "grid-quick", "--model", "mock/good", "--model", "mock/copy")

    printed = succeed(home, "leaderboard", "grid-quick")

    assert "not Grid-Bench's" in done.stderr
    assert next(line for line in printed.splitlines() if "mock/" in line).split()[1:8] == [
        "mock/good",
        "(demo)",
        "[1]",
        *["100%"] * 4,
    ]
    assert printed.index("mock/copy") < printed.index("GPT-5.6 Sol") < printed.index("CC BY 4.0")


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "message"), [([], "Name a suite"), (["voxel-64", "--data", "."], "--data goes")])
def test_a_run_needs_a_suite_that_suits_its_data(home, arguments, message):
    done = cubemark(home, "run", *arguments, "--model", "mock/good")

    assert done.returncode == 2
    assert message in done.stderr
