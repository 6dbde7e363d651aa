"""The researcher's guide, followed word for word against a simulated model that improves."""

import csv
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cubemark
from cubemark_generation.tracks import generation_part
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.needs import ROOT
from tests.support.processes import environment
from tests.support.scene_labs import calling

GUIDE = (ROOT / "docs/guides/researcher.md").read_text(encoding="utf-8")


def learner():
    """Each time that it is asked a grid task again, it is a later checkpoint."""
    suite, asked = cubemark.load_suite("grid-quick"), {}
    tasks = {task.messages[0]["content"]: task for task in suite}

    def answer(request):
        if "tools" in request.body:
            return calling(("report", {"word": "ready"}))
        if not isinstance(request.user, str) or not (task := tasks.get(request.user)):
            return Answer("Yellow and green.")
        asked[task.id] = step = asked.get(task.id, 0) + 1
        is_right = random.Random(f"{task.id} {step}").random() < (0.2 + 0.12 * step) ** (
            1 + task.facets["history_length"] / 16
        )
        return Answer(
            generation_part("grid").mock_reply("good" if is_right else "copy", {}, suite.stored_task(task.id))
        )

    return answer


@pytest.mark.slow
def test_five_checkpoints_become_a_figure(home, tmp_path):
    script = "\n".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL))
    with FakeProvider(learner()) as fake:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        variables = environment(home, VLLM_BASE_URL=fake.url, PATH=path)
        done = subprocess.run(["bash", "-ec", script], env=variables, cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    (tmp_path / "printed.txt").write_text(done.stdout)
    shown = [" ".join(block.split()) for block in re.findall(r"```text\n(.*?)```", GUIDE, re.DOTALL)]
    assert shown
    assert [block for block in shown if block not in " ".join(done.stdout.split())] == []
    assert [name for name in re.findall(r"`(report/[^`]+)`", GUIDE) if not (tmp_path / name).exists()] == []
    with (tmp_path / "results.csv").open() as results:
        assert sum(bool(row["score"]) for row in csv.DictReader(results)) == 5 * (144 + 24)
