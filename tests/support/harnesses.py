"""Running the examples as a user would, and a fake model whose replies are right, wrong and awkward."""

import os
import subprocess
import sys
from pathlib import Path

from cubemark import comparing, exporting
from cubemark.platform import Platform
from cubemark_generation.runs.exports import flat_row
from cubemark_generation.tracks import generation_part
from tests.support.fake_providers import Answer
from tests.support.needs import ROOT
from tests.support.processes import environment

EXAMPLES = ROOT / "examples"
_WRAPPINGS = (
    "{}",
    "<think>an open {{ brace</think>{}",
    "<think>never closed {}",
    "Well.\n\nSo:\n\n{}",
    "",
    "{}",
    "No.",
)


def run_program(home, *command, **variables):
    """In the folder that holds `home`, with this environment's commands on the path. Returns what it printed."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = environment(home, PATH=path, XDG_DATA_HOME=str(home.parent / "data"), **variables)
    done = subprocess.run(command, cwd=home.parent, env=variables, capture_output=True, text=True, timeout=1500)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def exported(provenance, *keys):
    """These columns of `runs export` in CUBEMARK_HOME, by task."""
    with Platform() as platform:
        results = exporting.scored_results(platform.runtime, exporting.select(platform.runtime, [], None, None))
        rows = [flat_row(result) for result in results if result.provenance == provenance]
    return {row["task_id"]: [row[key] for key in keys] for row in rows}


def board_rows(suite):
    with Platform() as platform:
        return comparing.leaderboard(platform, suite).rows


def mixed_answers(suite):
    """For a `FakeProvider`. The same task always gets the same reply."""
    part = generation_part(suite.track)
    tasks = [suite.stored_task(task.id) for task in suite]
    replies = {
        task.prompt: _WRAPPINGS[at % len(_WRAPPINGS)].format(part.mock_reply("good", {}, task))
        for at, task in enumerate(tasks)
    }
    return lambda request: Answer(replies[request.user], usage=(100, 30, 5, 20))
