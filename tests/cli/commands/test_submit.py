import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.grid_labs import small_instances, write_grid_suite
from tests.support.needs import lacking
from tests.support.processes import cubemark, environment, server
from tests.support.teams import lines

MANUAL = Path(__file__).parents[3] / "docs" / "submissions.md"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("served") / "home"
    cubemark(home, "suites", "add", write_grid_suite(home.parent, "held-out", private=True)).check_returncode()
    key = cubemark(home, "keys", "create", "Acme", "--daily-submissions", "20", "--judge-usd", "50").stdout.strip()
    with server(home, "--no-demo") as address:
        yield home, address, key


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
