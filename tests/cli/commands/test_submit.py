import json
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.fake_providers import FakeProvider
from tests.support.grid_labs import small_instances, write_grid_suite
from tests.support.needs import lacking
from tests.support.processes import cubemark, environment, server
from tests.support.scene_labs import BARN, COWS, FINISH, JUDGE_PRICE, SECRET, agent, calling, write_scene_suite
from tests.support.scenes import scripted_judge
from tests.support.teams import SUBMISSIONS, lines

MANUAL = Path(__file__).parents[3] / "docs" / "guides" / "team.md"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("served") / "home"
    cubemark(home, "suites", "add", write_grid_suite(home.parent, "held-out", private=True)).check_returncode()
    key = cubemark(home, "keys", "create", "Acme", "--daily-submissions", "20", "--judge-usd", "50").stdout.strip()
    with server(home, "--no-demo") as address:
        yield home, address, key


def decide(home, address, submission_id, **review):
    key = cubemark(home, "keys", "create", "operator", "--scope", "admin").stdout.strip()
    path = f"{address}{SUBMISSIONS}/{submission_id}/review"
    httpx.post(path, json=review, headers={"Authorization": f"Bearer {key}"}, timeout=60).raise_for_status()


def test_the_manuals_curl_walk_through_works(served, tmp_path):
    if not shutil.which("curl"):
        lacking("curl is not installed")
    home, address, key = served
    [script] = re.findall(r"```bash\n(.*?)```", MANUAL.read_text(), re.DOTALL)

    done = subprocess.run(
        ["bash", "-euc", script],
        cwd=tmp_path,
        env=environment(home, SERVER=address, CUBEMARK_API_KEY=key),
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    verified = cubemark(home, "verify", tmp_path / "receipt.json", tmp_path / "answers.jsonl")

    assert '"valid":true' in done.stdout
    assert '"missing":0' in done.stdout
    assert '"publication":"in_review"' in done.stdout
    assert "Scoring it again gives the same results" in verified.stdout


def test_a_team_fetches_checks_and_submits_from_the_command(served, tmp_path):
    home, address, key = served
    answers = tmp_path / "answers.jsonl"

    def team(*arguments):
        return cubemark(tmp_path / "unused", *arguments, "--server", address, CUBEMARK_API_KEY=key)

    def submit(*more):
        return team("submit", answers, "--suite", "held-out", "--model", "acme/m", *more)

    assert "not allowed" in team("tasks", "held-out").stderr
    cubemark(home, "keys", "set", "Acme", "--suite", "held-out").check_returncode()
    tasks = [json.loads(line) for line in team("tasks", "held-out").stdout.splitlines()]
    known = {instance.id: instance.answer for instance in small_instances()}
    good = lines({"id": task["id"], "response": known[task["id"]]} for task in tasks)

    answers.write_bytes(good + b"oops\n")
    refused = submit("--dry-run")
    answers.write_bytes(good)
    first, second = json.loads(submit("--json").stdout), submit("--publish").stdout

    assert (refused.returncode, "line 10" in refused.stderr) == (2, True)
    assert (first["status"], first["score"]) == ("scored", 1)
    assert address + first["page"] in second
    assert "waits for an operator" in second
    assert not (tmp_path / "unused").exists()

    decide(home, address, first["id"], decision="decline", note="Name the checkpoint.")
    repeated = submit("--publish").stdout
    assert ("declined" in repeated, "Name the checkpoint." in repeated, "waits" in repeated) == (True, True, False)


def test_a_scene_submission_is_judged_by_the_servers_judge_and_ranked_like_a_run_of_the_same_scene(home, tmp_path):
    answers, receipt, program = tmp_path / "answers", tmp_path / "receipt.json", BARN + COWS
    answers.mkdir()
    (answers / "yard-0.js").write_text(program)
    with FakeProvider(scripted_judge(rating=0.75)) as judge, FakeProvider(agent(calling(program, FINISH))) as builder:
        settings = {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_SETTINGS": JUDGE_PRICE}
        cubemark(home, "suites", "add", write_scene_suite(tmp_path, private=False)).check_returncode()
        key = cubemark(home, "keys", "create", "Acme").stdout.strip()
        with server(home, "--no-demo", **settings) as address:
            options = ("--suite", "yards", "--model", "m", "--server", address, "--receipt", receipt, "--publish")
            sent = json.loads(cubemark(tmp_path / "team", "submit", answers, *options, "--json", "--key", key).stdout)
            judged = [request.body for request in judge.requests]
            decide(home, address, sent["id"], decision="approve")
            ran = cubemark(home, "run", "yards", "--model", "openai/builder", OPENAI_BASE_URL=builder.url, **settings)
            assert ran.returncode == 0, ran.stderr
            rows = json.loads(cubemark(home, "leaderboard", "yards", "--json", **settings).stdout)["rows"]
    verified = cubemark(home, "verify", receipt, answers, "--suite-file", tmp_path / "yards.yaml")

    assert (sent["totals"]["partial"], sent["warnings"]) == (False, [])
    assert (SECRET in json.dumps(judged), "image_url" in json.dumps(judged)) == (True, True)
    assert SECRET not in json.dumps(sent) + receipt.read_text()
    assert {row["model"]: (row["provenance"], row["score"], row["overview"]) for row in rows} == {
        "m (by Acme)": ("rescored", sent["score"], 0.75),
        "openai/builder": ("official", sent["score"], 0.75),
    }
    assert "what the judge made of them is taken from the receipt" in verified.stdout
