"""Private suites that an operator asks for over HTTP."""

import json

import pytest
import structlog
from sqlalchemy import update
from typer.testing import CliRunner
from werkzeug.test import Client

from cubemark.commands import grid, puzzle
from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.files import read_suite_file
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.logs import configure_logs
from cubemark_runtime.tables import JobRow
from cubemark_schema.errors import Unavailable
from cubemark_simulation.suites.requests import MAX_WAITING
from tests.support.grid_labs import run_models
from tests.support.teams import Team

SEED = 804716253398174804716253398174
GRID = {"families": ["paint"], "shapes": [[4, 4]], "history": [2], "trajectories": 1}
PUZZLES = {"levels": [1], "count": 1}


@pytest.fixture
def operator(platform):
    return Team(platform, "operator", "admin")


@pytest.fixture
def ask(platform, operator):
    def ask(track="puzzle", **options):
        body = {"name": "held-out", "seed": SEED} | options
        return Client(platform).post(f"/api/v1/generate/{track}", json=body, headers=operator.headers)

    return ask


@pytest.fixture
def status(operator):
    return lambda name="held-out": operator.get(f"/api/v1/generate/suites/{name}").json


def work(platform):
    platform.worker("simulation").drain()


def make_due(runtime, **values):
    with runtime.database.begin() as transaction:
        transaction.execute(update(JobRow).values({"due_at": 0, "last_error": None} | values))


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        (
            {"families": ["reflect", "paint"], "shapes": [[4, 4], [2, 2, 3]], "history": [3, 1], "trajectories": 1},
            "--family paint --family reflect --shape 4x4 --shape 2x2x3 --history 1,3 --trajectories 1",
        ),
        pytest.param({"trajectories": 1, "history": 8}, "--trajectories 1 --history 8", marks=pytest.mark.slow),
        pytest.param(
            {"families": ["paint"], "trajectories": 2, "view": "all"},
            "--family paint --trajectories 2",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_grid_suite_has_the_tasks_that_the_command_gives(platform, runtime, ask, status, tmp_path, options, flags):
    arguments = ["generate", "--out", str(tmp_path / "set"), "--seed", str(SEED), *flags.split()]
    CliRunner().invoke(grid.app, arguments, catch_exceptions=False)
    file = tmp_path / "held-out.yaml"
    file.write_text(json.dumps({"track": "grid", "data": "set", "view": options.get("view", "main")}))
    expected = read_suite_file(file)

    accepted = ask("grid", **options)
    work(platform)

    assert SuiteCatalog(runtime.database).get("held-out") == expected
    assert (accepted.json["task_count"], status()["fingerprint"]) == (len(expected.tasks), expected.suite.fingerprint)


def test_a_puzzle_suite_has_the_tasks_that_the_command_gives(platform, runtime, ask, tmp_path):
    file, flags = tmp_path / "held-out.yaml", ["--family", "pack,pipes,copy", "--level", "1-2", "--count", "2"]
    CliRunner().invoke(puzzle.app, ["generate", "--seed", str(SEED), "-o", str(file), *flags], catch_exceptions=False)

    accepted = ask(seed=str(SEED), families=["copy", "pipes", "pack", "copy"], levels=[2, 1, 2], count=2)
    work(platform)

    assert (SuiteCatalog(runtime.database).get("held-out"), accepted.json["task_count"]) == (read_suite_file(file), 12)


@pytest.mark.slow
@pytest.mark.parametrize(("track", "options"), [("grid", GRID), ("puzzle", PUZZLES)])
def test_it_can_be_run_and_submitted_to_and_nothing_gives_it_away(
    platform, runtime, operator, ask, track, options, capfd
):
    configure_logs("debug")
    accepted = ask(track, **options)
    work(platform)
    found, team = SuiteCatalog(runtime.database).get("held-out"), Team(platform, "acme")

    [run] = run_models(platform, "held-out", "mock/good")
    submitted = operator.finish(found, [{"id": found.tasks[0].id, "response": "No idea."}])

    assert (accepted.status_code, accepted.json["state"]) == (202, "queued")
    assert (run.succeeded, submitted["status"]) == (len(found.tasks), "scored")
    own = [accepted.headers["Location"], "/api/v1/generate/suites"]
    assert [team.get(path).status_code for path in own] == [403, 403]
    paths = [
        *own,
        "/api/v1/suites",
        "/api/v1/suites/held-out/tasks",
        f"/api/v1/runs/{run.id}",
        "/grid/replay?suite=held-out",
    ]
    pages = [Client(platform).get(path).text for path in [*paths, "/leaderboard?suite=held-out"]]
    logged = capfd.readouterr().err
    seen = "".join([*pages, *(operator.get(path).text for path in own), logged])
    assert ("suite_requested" in logged, str(SEED) in seen, found.tasks[0].id in seen) == (True, False, False)


def test_a_job_that_is_delivered_again_stores_one_suite(platform, runtime, ask, status, monkeypatch):
    add = GenerationClient.add_private_suite

    def lose_the_reply(*given):
        add(*given)
        raise Unavailable("It cannot be reached.")

    ask(seed=None, **PUZZLES)
    with monkeypatch.context() as patch, structlog.testing.capture_logs():
        patch.setattr(GenerationClient, "add_private_suite", lose_the_reply)
        work(platform)
    stored, before = SuiteCatalog(runtime.database).describe("held-out"), status()["state"]
    make_due(runtime)
    work(platform)

    assert (before, status()["state"], status()["fingerprint"]) == ("running", "finished", stored.fingerprint)


def test_the_same_request_starts_nothing_and_another_never_takes_a_name(platform, runtime, ask):
    assert ask(**PUZZLES).json == ask(**PUZZLES).json
    assert [counts.due for counts in runtime.queue.counts()] == [1]
    assert [ask(**PUZZLES | other).status_code for other in ({"seed": 1}, {"name": "puzzle-main"})] == [409, 409]
    work(platform)
    assert ask(**PUZZLES).json["state"] == "finished"


def test_a_failure_says_why_and_frees_the_name(platform, runtime, ask, status, monkeypatch):
    monkeypatch.setattr("cubemark_simulation.tracks.puzzle.track.MAX_CELLS", 3)
    ask(**PUZZLES)
    work(platform)
    assert (status()["state"], "may have 3 cells" in status()["detail"]) == ("failed", True)

    assert ask("grid", **GRID).json["state"] == "queued"
    make_due(runtime, due_at=None)
    assert (status()["state"], "jobs list" in status()["detail"]) == ("failed", True)


def test_a_stopping_worker_hands_the_job_back(platform, runtime, ask):
    ask(**PUZZLES)
    runtime.stopping.set()

    platform.worker("simulation").work_once()

    assert [counts.due for counts in runtime.queue.counts()] == [1]


def test_a_short_seed_is_warned_of_and_only_so_many_suites_may_wait(ask):
    replies = [ask(name=f"suite-{number}", seed=number, **PUZZLES) for number in range(MAX_WAITING + 1)]

    assert [reply.status_code for reply in replies] == [202] * MAX_WAITING + [429]
    assert "short enough to guess" in replies[0].json["warnings"][0]


def test_a_wrong_request_is_refused_at_once_with_its_cause(runtime, ask):
    for track, options, status, words in [
        ("grid", {"trajectories": 40}, 413, "5,000 tasks"),
        ("grid", {"shapes": [[64, 64]], "trajectories": 11}, 413, "2,000,000 cells"),
        ("grid", {"history": 4096}, 413, "250,000 events"),
        ("grid", {"history": [4096], "shapes": [[64, 64]], "trajectories": 1}, 413, "50,000,000 cells times events"),
        ("grid", {"history": -1}, 422, "0 to 4,096 events"),
        ("grid", {"families": ["spin"]}, 422, "no family"),
        ("grid", {"shapes": [[0, 4]]}, 422, "positive integers"),
        ("grid", {"shapes": [[4, 4]], "view": "workload"}, 422, "no `workload` view"),
        ("puzzle", {"count": 126}, 413, "2,000 puzzles"),
        ("puzzle", {"levels": [999]}, 422, "no level 999"),
        ("puzzle", {"seed": -SEED}, 422, "seed"),
        ("puzzle", {"private": False}, 422, "unknown field"),
    ]:
        refusal = ask(track, **options)
        assert (refusal.status_code, words in refusal.json["detail"]) == (status, True), refusal.json
        assert str(SEED) not in refusal.text
    assert runtime.queue.counts() == []
