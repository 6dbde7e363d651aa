import json
import shutil

import pytest
from typer.testing import CliRunner
from werkzeug.test import Client

from cubemark.commands import arena
from cubemark_schema.errors import BadInput
from cubemark_voting.boards import RatedBoards
from cubemark_voting.rating.ratings import fit_votes, rank
from cubemark_voting.rating.vote_files import read_votes
from tests.support.duels import add_suite, enter_towers, tower_json

VOTES = """model_a,model_b,winner,prompt
tall,short,A,castle
tall,short,A,castle
short,tall,B,A ship.
tall,short,TIE,ship
tall,short,BOTH_BAD,ship
"""


@pytest.fixture
def archive(tmp_path, home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    for prompt in ("castle", "ship"):
        (folder := tmp_path / "uploads" / prompt).mkdir(parents=True)
        (folder / "prompt.txt").write_text(f"A {prompt}.\n")
        (folder / f"{prompt}-tall.json").write_text(tower_json(9))
        (folder / "short.json").write_text(tower_json(2))
    (tmp_path / "votes.csv").write_text(VOTES)
    return tmp_path


def bring(*flags, suite="classic", votes="votes.csv"):
    """The report, and the error if there was one."""
    arguments = ["import", suite, "--create", "--source", "old", "--builds", "uploads", "--votes", votes, "--json"]
    result = CliRunner().invoke(arena.app, [*arguments, *flags])
    assert result.exception is None or isinstance(result.exception, BadInput), result.exception
    return json.loads(result.stdout or "null"), result.exception


def board(runtime, suite="classic"):
    boards = RatedBoards(runtime)
    return boards.get(boards.suite(suite), current=True).leaderboard


def test_an_archive_is_ranked_as_its_file_is_and_says_where_it_came_from(archive, platform, runtime):
    report, _ = bring()

    shown, expected = board(runtime), rank(fit_votes(read_votes(VOTES, "votes")))
    assert (report["builds"]["new"], report["votes"]["new"], shown.vote_count, shown.imported_votes) == (4, 5, 5, 5)
    assert [(row.model, row.provenance) for row in shown.rows] == [
        ("tall (from old)", "reported"),
        ("short (from old)", "reported"),
    ]
    assert [row.rating for row in shown.rows] == pytest.approx([row.rating for row in expected.rows])
    assert {(row.failure_rate, row.first_attempt_pass_rate) for row in shown.rows} == {(None, None)}
    visitor = Client(platform)
    assert visitor.get("/models/tall (from old)").status_code == 200
    assert "5 were imported from an archive" in visitor.get("/leaderboard?suite=classic").text
    assert visitor.get(visitor.get("/api/v1/arena/matchup?suite=classic").json["left"]["url"]).status_code == 200


def test_importing_again_in_any_form_adds_only_what_is_new(archive, runtime):
    (archive / "uploads/ship/short.json").unlink()
    (archive / "uploads/ship/short.js").write_text("box(0, 0, 0, 3, 1 + Math.floor(rng() * 200), 3, 'stone');")
    bring()
    header, *rows = [line.split(",") for line in VOTES.splitlines()]
    saved = "\r\n\r\n".join(";".join(row) for row in [["Model A", "Model B", "Choice", "Prompt"], *reversed(rows)])
    (archive / "saved.csv").write_text(saved, encoding="utf-16")
    (archive / "more.jsonl").write_text("\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows * 2))

    again, _ = bring(votes="saved.csv")
    assert (again["builds"], again["votes"]) == (
        {"new": 0, "known": 4, "refused": 0},
        {"new": 0, "known": 5, "refused": 0},
    )
    assert bring(votes="more.jsonl")[0]["votes"] == {"new": 5, "known": 5, "refused": 0}
    assert board(runtime).vote_count == 10


def test_the_terminal_lists_only_the_first_problems(archive):
    (archive / "votes.csv").write_text(VOTES + "".join(f"tall,stranger-{n},A,ship\n" for n in range(30)))

    done = CliRunner().invoke(
        arena.app, ["import", "classic", "--create", "--source", "old", "--builds", "uploads", "--votes", "votes.csv"]
    )

    assert (done.stdout.count("problem: "), "and 10 more problems, which --json lists" in done.stdout) == (20, True)


def test_a_file_with_only_a_header_is_a_problem(archive):
    (archive / "votes.csv").write_text(VOTES.splitlines()[0])

    assert "no votes" in bring()[0]["problems"][0]["message"]


def test_ids_tell_equal_votes_in_separate_files_apart(archive, runtime):
    for number in (1, 2, 2):
        (archive / "votes.csv").write_text(f"id,model_a,model_b,winner,prompt\n{number},tall,short,A,ship\n")
        bring()

    assert board(runtime).vote_count == 2


def test_every_problem_is_listed_and_nothing_is_stored_without_skip_bad(archive, runtime):
    (archive / "uploads/ship/broken.json").write_text('{"version": "1.0", "blocks": [{"x": 0.5}]}')
    (archive / "uploads/ship/tall.json").write_text(tower_json(9))
    faults = ["tall,short,maybe,ship", "tall,ghost,A,ship", "tall,short,A,moon", "tall,tall,A,ship", "tall,short,A"]
    (archive / "votes.csv").write_text(VOTES + "\n".join([*faults, faults[1]]))

    report, error = bring()
    dry, _ = bring("--dry-run", "--skip-bad")

    assert [problem["lines"] for problem in report["problems"]] == [[], [], [7], [8, 12], [9], [10], [11]]
    assert (error.exit_code, report["stored"], dry) == (2, False, report)
    assert runtime.blobs.keys() == []
    assert bring("--skip-bad")[0]["votes"] == {"new": 5, "known": 0, "refused": 6}
    assert board(runtime).vote_count == 5


def test_names_are_mapped_but_never_merge_with_a_model_that_ran_here(archive, runtime):
    found = add_suite(runtime, archive, 0, prompts=["A castle.", "A ship."])
    enter_towers(runtime, found, "openai/big", [5, 5])
    (archive / "names.yaml").write_text("tall: openai/big\nTall Two: openai/big\nunused: other\n")
    (archive / "votes.csv").write_text(VOTES + "tall two,short,A,ship\n")

    report, _ = bring("--names", "names.yaml", suite="shapes")

    assert {row.model: (row.provenance, row.votes) for row in board(runtime, "shapes").rows} == {
        "openai/big (from old)": ("reported", 6),
        "short (from old)": ("reported", 6),
        "openai/big": ("official", 0),
    }
    assert "'unused'" in report["warnings"][0]["message"]


def test_a_changed_build_cannot_take_over_the_votes_of_the_old(archive):
    bring()
    (archive / "uploads/ship/short.json").write_text(tower_json(30))

    report, error = bring()

    assert error
    assert "already has another build" in report["problems"][0]["message"]


def test_imported_voters_are_not_suspected_of_haste(archive, runtime):
    rows = ["tall,short,A,ship,keen", "short,tall,B,castle,keen"] * 40
    (archive / "votes.csv").write_text("\n".join(["model_a,model_b,winner,prompt,session_id", *rows]))
    bring()

    boards = RatedBoards(runtime)
    assert boards.get(boards.suite("classic")).snapshot.suspects == []


@pytest.mark.parametrize(("suite", "airship"), [("classic", "steampunk"), ("voxel-256", "airship")])
def test_an_uploads_folder_is_read_as_minebench_leaves_it(archive, platform, suite, airship):
    shutil.rmtree(uploads := archive / "uploads")
    files = {
        "steampunk/steampunk-tall.json": tower_json(9),
        "steampunk/steampunk-short-4.5.json": tower_json(2),
        "steampunk/steampunk-short-4.5.failed.json": tower_json(1),
        "steampunk/steampunk-hopeless.failed.json": tower_json(1),
        "steampunk/steampunk-planned.json": "{}\n",
        "steampunk/RAW/steampunk-tall-RAW.txt": "Here is an airship.",
        "castle/castle-tall.json": tower_json(8),
        "castle/castle-short-4.5.json": "",
        "tool-runs/voxel-exec-1.json": tower_json(3),
    }
    for name, text in files.items():
        (uploads / name).parent.mkdir(parents=True, exist_ok=True)
        (uploads / name).write_text(text)
    (archive / "votes.csv").write_text("model_a,model_b,winner,prompt\ntall,short-4.5,A,steampunk\n")

    report, error = bring(suite=suite)

    entries = Client(platform).get(f"/api/v1/arena/entries?suite={suite}").json["entries"]
    assert (error, report["votes"]["new"], len(report["warnings"])) == (None, 1, 6)
    assert {(entry["task_id"], entry["model"]) for entry in entries} == {
        (airship, "tall (from old)"),
        (airship, "short-4.5 (from old)"),
        ("castle", "tall (from old)"),
    }


def test_a_withdrawn_archive_is_recorded_and_must_be_restored_before_more_is_imported(archive, runtime):
    def run(*arguments):
        return CliRunner().invoke(arena.app, arguments, catch_exceptions=False).stdout

    bring()

    assert run("withdraw", "old", "--reason", "wrong grid") == "The archive old is withdrawn.\n"

    assert (board(runtime).rows, board(runtime).vote_count) == ([], 0)
    assert json.loads(run("voters", "classic", "--json"))["rulings"][0]["reason"] == "wrong grid"
    assert "restore --archive old" in str(bring()[1])
    run("restore", "--archive", "old")
    assert board(runtime).vote_count == 5
