"""Answers in, and flat results out."""

import csv
import json
from statistics import fmean

import pytest
from typer.testing import CliRunner

from cubemark import exporting
from cubemark.commands import runs
from cubemark.submissions.submitting import packed
from cubemark_schema.errors import BadInput
from cubemark_scoring.submissions.local_imports import import_answers, imported_revisions, withdraw
from tests.support.fake_providers import FakeProvider
from tests.support.grid_labs import run_models, small_instances, write_grid_suite
from tests.support.labs import PROGRAM, write_suite
from tests.support.processes import cubemark
from tests.support.scene_labs import BARN, COWS, JUDGE_PRICE, write_scene_suite
from tests.support.scenes import scripted_judge
from tests.support.teams import Team, add_suite, lines, work

RIGHT = [{"id": instance.id, "response": instance.answer} for instance in small_instances()]


@pytest.fixture
def small(platform, tmp_path):
    return add_suite(platform, write_grid_suite(tmp_path, private=False))


@pytest.fixture
def bring(platform, small, tmp_path):
    def bring(content, model="mine"):
        path = content
        if isinstance(content, list):
            (path := tmp_path / "answers.jsonl").write_bytes(lines(content))
        with packed(path) as zipped, zipped.open("rb") as file:
            imported = import_answers(platform.runtime, file, small.suite, model)
        work(platform)
        return imported

    return bring


@pytest.fixture
def import_command(small, home, tmp_path):
    def command(answers, *flags):
        (path := tmp_path / "answers.jsonl").write_bytes(lines(answers))
        arguments = ["import", str(path), "--suite", small.suite.name, *flags]
        return CliRunner(env={"CUBEMARK_HOME": str(home)}).invoke(runs.app, arguments, catch_exceptions=False)

    return command


def scores(platform):
    rows = Team(platform, "reader").get("/api/v1/leaderboards/grid?suite=small").json["rows"]
    return {(row["model"], row["provenance"]): round(3 * row["score"]) for row in rows}


def exported(platform, **options):
    return list(
        exporting.scored_results(platform.runtime, exporting.select(platform.runtime, [], None, None), **options)
    )


def test_the_last_file_stands_a_repeat_changes_nothing_and_each_can_be_undone(platform, bring):
    first, repeat, second = bring(RIGHT), bring(RIGHT), bring(RIGHT[:3])
    assert (repeat.submission.id, repeat.is_new) == (first.submission.id, False)
    assert scores(platform) == {("mine", "rescored"): 1}
    assert second.validation.missing_tasks == [each["id"] for each in RIGHT[3:]]

    third = bring(RIGHT)
    for imported, left in ((third, 1), (second, 3), (first, None)):
        withdraw(platform.runtime, imported.submission.id)
        work(platform)
        assert scores(platform).get(("mine", "rescored")) == left

    assert (bring(RIGHT).is_new, scores(platform)) == (True, {("mine", "rescored"): 3})


@pytest.mark.slow
def test_a_file_with_an_unknown_task_or_a_runs_name_stores_nothing(platform, bring):
    run_models(platform, "small", "mock/copy", limit=1)

    refused = bring([*RIGHT[1:], {"id": "elsewhere", "response": ""}])
    with pytest.raises(BadInput, match="was run here"):
        bring(RIGHT, "mock/copy")

    assert [problem.task_id for problem in refused.validation.problems] == ["elsewhere"]
    assert (refused.submission, refused.validation.missing_tasks) == (None, [RIGHT[0]["id"]])
    assert platform.runtime.blobs.keys("submissions/") == []


@pytest.mark.parametrize("shared", [[], RIGHT])
def test_answers_for_another_suite_get_their_cause_and_cure_once(import_command, shared):
    others = [{"id": f"other-{n}", "response": ""} for n in range(1200)]

    with pytest.raises(BadInput, match="has 1,200 problems") as refused:
        import_command(others + shared, "--model", "mine")

    _, cause, rest, _ = str(refused.value).splitlines()
    assert cause.startswith("  line 1, other-0 (and 999 like it): The suite has no such task. If the answers are for")
    assert rest == "  and 200 more"


def test_each_revision_is_an_entrant_of_its_own(platform, import_command):
    import_command(RIGHT[:3], "--model", "policy", "--revision", "step-1")
    import_command(RIGHT, "--model", "policy", "--revision", " step (2) ")
    import_command(RIGHT, "--model", "policy (high)")
    with pytest.raises(BadInput, match=r"--revision: U\+001B"):
        import_command(RIGHT, "--model", "policy", "--revision", "step\x1b")

    assert {model: score for (model, _), score in scores(platform).items()} == {
        "policy (step-1)": 1,
        "policy (step (2))": 3,
        "policy (high)": 3,
    }
    assert imported_revisions(platform.runtime, "small") == {
        "policy (step-1)": {"model": "policy", "revision": "step-1"},
        "policy (step (2))": {"model": "policy", "revision": "step (2)"},
    }


def test_a_folder_may_spread_an_id_over_its_subfolders(bring, tmp_path):
    for each in RIGHT:
        path = tmp_path / "answers" / f"{each['id']}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(each["response"])

    assert bring(tmp_path / "answers").submission.score == 1


@pytest.mark.slow
def test_an_export_has_runs_imports_and_standing_submissions_with_their_scores(platform, small, bring):
    team, operator = Team(platform, "acme"), Team(platform, "operator", "admin")
    run_models(platform, "small", "mock/copy")
    bring([each | {"cost_usd": number} for number, each in enumerate(RIGHT[:-1])])
    for answers in (RIGHT[:1], RIGHT):
        team.publish(team.finish(small, answers), operator)
    team.finish(small, RIGHT, model="private")
    team.publish(team.finish(small, [{"id": RIGHT[2]["id"], "score": 0.5}], model="told"), operator)

    rows = {}
    for result in exported(platform, replies=True):
        rows.setdefault(result.model, {})[result.task_id] = result
    in_order = {model: [found[each["id"]] for each in RIGHT] for model, found in rows.items()}

    # Copying the start is right only where there are no events.
    assert {model: [result.score for result in found] for model, found in in_order.items()} == {
        "mock/copy": [1, 0, 0] * 3,
        "mine": [1] * 8 + [0],
        "acme/m (by acme)": [1] * 9,
        "told (by acme)": [0, 0, 0.5, *[0] * 6],
    }
    assert [result.figures["history_length"] for result in in_order["mine"]] == [0, 1, 8] * 3
    assert [result.cost_usd for result in in_order["mine"]] == [*range(8), None]
    assert [each.reply.text for result in in_order["mine"] for each in result.attempts] == [
        each["response"] for each in RIGHT[:-1]
    ]
    assert in_order["told (by acme)"][0].provenance == "reported"


@pytest.mark.slow
def test_a_researcher_imports_compares_exports_and_undoes_from_the_command(home, tmp_path):
    def command(*arguments, status=0):
        done = cubemark(home, *arguments)
        assert done.returncode == status, done.stderr
        return done

    suite, answers, table = write_grid_suite(tmp_path), tmp_path / "answers.jsonl", tmp_path / "results.csv"
    answers.write_bytes(lines([*RIGHT[:-1], {"id": "elsewhere", "response": ""}]))
    refused = command("runs", "import", answers, "--suite", suite, "--model", "mine", status=2).stderr
    answers.write_bytes(lines(RIGHT[:-1]))
    imported = command("runs", "import", answers, "--suite", suite, "--model", "mine")
    command("run", "small", "--model", "mock/copy")
    command("runs", "export", "-o", table)
    board = json.loads(command("leaderboard", "small", "--json").stdout)["rows"]
    rows = list(csv.DictReader(table.read_text().splitlines()))

    assert ("elsewhere" in refused, RIGHT[-1]["id"] in refused, RIGHT[-1]["id"] in imported.stderr) == (True,) * 3
    for row in board:
        own = [each for each in rows if each["model"] == row["model"] and each["counted"] == "True"]
        assert fmean(float(each["score"]) for each in own) == pytest.approx(row["score"])
        assert {(each["family"], each["dimension"]) for each in own} == {("metric_paint", "2")}
    [compared] = json.loads(command("compare", "mine", "mock/copy", "--json").stdout)["suites"]
    assert compared["provenance_a"] == "rescored"
    command(*imported.stderr.split("To undo it: cubemark ")[1].split())
    assert "mine" not in command("leaderboard", "small").stdout + command("runs").stdout


@pytest.mark.slow
def test_imported_builds_enter_the_arena_and_imported_scenes_are_exported_with_their_judge(home, tmp_path):
    def rows(*options):
        return [json.loads(line) for line in cubemark(home, "runs", "export", *options).stdout.splitlines()]

    for suite, text in (
        (write_scene_suite(tmp_path), BARN + COWS),
        (write_suite(tmp_path, 0, prompts=[{"id": "tower", "prompt": "A tower."}]), PROGRAM),
    ):
        task = "yard-0" if suite.stem == "yards" else "tower"
        (answers := tmp_path / "answers.jsonl").write_bytes(lines([{"id": task, "response": text}]))
        done = cubemark(home, "runs", "import", answers, "--suite", suite, "--model", "mine")
        assert done.returncode == 0, done.stderr
    [unjudged], [build] = rows("--suite", "yards"), rows("--suite", "shapes")
    with FakeProvider(scripted_judge(rating=0.75)) as judge:
        settings = {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_SETTINGS": JUDGE_PRICE}
        cubemark(home, "scene", "judge", "yards", **settings).check_returncode()
    [judged], board = rows("--suite", "yards"), json.loads(cubemark(home, "leaderboard", "yards", "--json").stdout)

    assert (build["score"], build["block_count"]) == (None, 21 * 11 * 21)
    assert json.loads(cubemark(home, "leaderboard", "shapes", "--json").stdout)["rows"][0]["model"] == "mine"
    assert (unjudged["judge"], unjudged["score"]) == (None, unjudged["layout"])
    assert (judged["judge"], judged["overview"]) == (board["judge"]["name"], 0.75)
    assert judged["score"] == board["rows"][0]["score"]
    assert rows("--suite", "yards", "--judge", "none") == [unjudged]


@pytest.mark.slow
def test_a_puzzle_runs_replies_can_be_written_as_answers_and_imported(home):
    ran = cubemark(home, "run", "puzzle-quick", "--model", "mock/good", "--limit", "2", "--json")
    cubemark(home, "runs", "predictions", json.loads(ran.stdout)["runs"][0]["id"], "-o", "answers.jsonl")

    done = cubemark(home, "runs", "import", "answers.jsonl", "--suite", "puzzle-quick", "--model", "copy")

    assert "Tasks: 2 answered" in done.stdout
