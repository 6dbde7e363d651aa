import csv
import io
import json
import signal
import time
from dataclasses import replace

import pytest
from sqlmodel import update

from cubemark_generation.tables import SampleRow
from tests.support.fake_providers import FakeProvider, Fault
from tests.support.labs import GOOD, asked_for, write_suite
from tests.support.processes import cubemark, start


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C twice"])
def test_after_a_sudden_end_only_the_calls_in_flight_are_made_again(home, runtime, tmp_path, ending):
    arguments = ("run", write_suite(tmp_path, 7), "--model", "openai/fake", "--concurrency", 2, "--json")

    with FakeProvider(lambda request: replace(GOOD, delay=60 if asked_for(request) >= 3 else 0)) as fake:
        with start(home, *arguments, OPENAI_BASE_URL=fake.url) as process:
            fake.wait_for_requests(5)
            process.send_signal(ending)
            if ending == signal.SIGINT:
                next(line for line in process.stderr if "Ctrl-C drops them" in line)
                time.sleep(0.3)
                process.send_signal(ending)
            _, stderr = process.communicate(timeout=30)
        if ending == signal.SIGKILL:
            # What waiting ten seconds would do.
            with runtime.database.begin() as transaction:
                transaction.execute(update(SampleRow).values(held_until=0))
        fake.default = GOOD
        again = cubemark(home, *arguments, OPENAI_BASE_URL=fake.url)

    assert "Traceback" not in stderr
    assert "Continuing run" in again.stderr
    assert (again.returncode, json.loads(again.stdout)["runs"][0]["succeeded"]) == (0, 7)
    assert sorted(map(asked_for, fake.requests)) == [0, 1, 2, 3, 3, 4, 4, 5, 6]


def test_ctrl_c_keeps_a_reply_that_arrives_in_time(home, tmp_path):
    arguments = ("run", write_suite(tmp_path, 3), "--model", "openai/fake", "--concurrency", 1, "--json")

    with FakeProvider(replace(GOOD, delay=1)) as fake, start(home, *arguments, OPENAI_BASE_URL=fake.url) as process:
        fake.wait_for_requests(1)
        process.send_signal(signal.SIGINT)
        stdout, _ = process.communicate(timeout=30)

    report = json.loads(stdout)
    assert (report["stop_reason"], report["calls"], len(fake.requests)) == ("interrupted", 1, 1)


def test_an_unknown_model_fails_with_the_cure(home):
    with FakeProvider(Fault(404, {"error": {"message": "The model `x` does not exist."}})) as fake:
        done = cubemark(home, "run", "voxel-64", "--model", "openai/x", OPENAI_BASE_URL=fake.url)

    assert done.returncode == 1
    assert "does not exist" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["voxel-64"], "--model"),
        (["voxel-64", "--model", "mock/good", "--budget", "nan"], "budget"),
        (["voxel-64", "--model", "openai/x", "--price", "cheap"], "--price"),
    ],
)
def test_wrong_usage_exits_2(home, arguments, complaint):
    done = cubemark(home, "run", *arguments)

    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_run_can_be_shown_and_exported(home):
    done = cubemark(home, "run", "voxel-64", "--model", "mock/good", "--label", "=cmd()", "--limit", 2, "--json")
    [run] = json.loads(done.stdout)["runs"]

    shown = cubemark(home, "runs", "show", run["id"]).stdout
    rows = list(csv.DictReader(io.StringIO(cubemark(home, "runs", "export", "--format", "csv").stdout)))

    assert (run["suite"], run["succeeded"], run["failed"], run["cost_usd"]) == ("voxel-64", 2, 0, 0)
    assert run["fingerprint"] in shown
    assert [(row["model"], row["fingerprint"], row["outcome"]) for row in rows] == [
        ("'=cmd()", run["fingerprint"], "succeeded")
    ] * 2
