"""However a command or a server is stopped or paused, a reply that was paid for is not bought again."""

import json
import os
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress

import httpx
import pytest

from cubemark_runtime.auth.keys import Keys
from tests.support.billing_server import FLAGS, MODEL, SUITE, right
from tests.support.fake_providers import FakeProvider
from tests.support.processes import COMMAND, cubemark, environment, start

pytestmark = pytest.mark.slow

RUN = ("run", SUITE, *FLAGS, "--limit", 5, "--concurrency", 2, "--json")


def times_bought(fake):
    return sorted(Counter(request.user for request in fake.requests).values())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_that_also_ends_the_reader_of_the_output_waits_for_calls_in_flight(home, ending):
    with FakeProvider(lambda request: right(request, delay=4)) as fake:
        with start(home, *RUN, "--fresh", OPENAI_BASE_URL=fake.url) as process:
            fake.wait_for_requests(2)
            process.stdout.close()
            process.stderr.close()
            process.send_signal(ending)
            process.wait(30)
        fake.default = right
        again = json.loads(cubemark(home, *RUN, "--fresh", OPENAI_BASE_URL=fake.url).stdout)

    assert (again["calls"], again["runs"][0]["cost_usd"], times_bought(fake)) == (3, 5, [1] * 5)


def test_a_suspended_command_buys_nothing_that_another_has_bought_meanwhile(home):
    with (
        FakeProvider(lambda request: right(request, delay=1)) as fake,
        start(home, *RUN, OPENAI_BASE_URL=fake.url) as suspended,
    ):
        try:
            fake.wait_for_requests(2)
            time.sleep(0.3)
            suspended.send_signal(signal.SIGSTOP)
            fake.default = right
            other = cubemark(home, *RUN, OPENAI_BASE_URL=fake.url)
        finally:
            suspended.send_signal(signal.SIGCONT)
        [run] = json.loads(suspended.communicate(timeout=30)[0])["runs"]

    assert (other.returncode, suspended.returncode) == (0, 0)
    # Nobody can tell a suspended process from a dead one, so the two calls then in flight are made again.
    assert times_bought(fake) == [1, 1, 1, 2, 2]
    assert (run["succeeded"], run["calls"], run["lost_calls"], run["cost_usd"]) == (5, 5, 2, 7)


def test_another_command_can_cancel_a_run(home):
    with (
        FakeProvider(lambda request: right(request, delay=1)) as fake,
        start(home, "run", SUITE, *FLAGS, "--concurrency", 1, "--json", OPENAI_BASE_URL=fake.url) as process,
    ):
        fake.wait_for_requests(1)
        [run] = json.loads(cubemark(home, "runs", "--json").stdout)["runs"]
        cancelled = cubemark(home, "runs", "cancel", run["id"])
        sent = len(fake.requests)
        report = json.loads(process.communicate(timeout=30)[0])

    assert "cancelled" in cancelled.stdout
    assert (process.returncode, report["stop_reason"], report["calls"]) == (1, "cancelled", sent)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_server_that_is_stopped_waits_for_calls_in_flight(home, runtime, ending):
    admin = {"Authorization": f"Bearer {Keys(runtime.database).create('operator', 'admin')[0]}"}
    request = {"suites": [SUITE], "models": [MODEL], "budget_usd": 4, "concurrency": 2}
    with FakeProvider(lambda request: right(request, delay=7)) as fake:
        command = [*COMMAND, "serve", "--no-demo", "--port", "0"]
        streams = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
        with subprocess.Popen(command, env=environment(home, OPENAI_BASE_URL=fake.url), **streams) as process:
            try:
                address = process.stdout.readline().split()[3]
                httpx.post(f"{address}/api/v1/runs", json=request, headers=admin, timeout=30).raise_for_status()
                fake.wait_for_requests(2)
                os.killpg(process.pid, ending)
                assert process.wait(30) == 0
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        [run] = json.loads(cubemark(home, "runs", "--json").stdout)["runs"]

    assert (run["state"], run["queued"], run["succeeded"], run["cost_usd"]) == ("running", True, 2, 2)
    assert len(fake.requests) == 2
