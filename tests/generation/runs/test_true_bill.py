"""Through random faults, kills and restarts: the provider's bill never passes the budget, ours is never below it, and
no fault of the set-up becomes a score."""

import os
import random
import re
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from itertools import count, takewhile

import pytest
from sqlalchemy import select, update
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_generation.tables import RunRow, SampleRow
from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.tables import BudgetRow, JobRow, UnansweredRow
from cubemark_schema.runs import RUN_REQUESTED
from tests.support.back_ends import wait_for
from tests.support.billing_server import MODEL, SUITE, BillingServer
from tests.support.processes import COMMAND, environment


@contextmanager
def worker_in_this_process(home, variables, _turn):
    """It can only be stopped cleanly."""
    with Platform({"CUBEMARK_HOME": str(home), **variables}) as platform:
        thread = threading.Thread(target=platform.worker("generation").work_once)
        thread.start()
        yield
        platform.runtime.stopping.set()
        thread.join()


@contextmanager
def real_server(home, variables, turn):
    command = [*COMMAND, "serve", "--no-demo", "--port", "0"]
    streams = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, env=environment(home, **variables), cwd=home.parent, **streams) as process:
        try:
            assert re.search(r"http://\S+", process.stdout.readline())
            yield
            os.killpg(process.pid, signal.SIGTERM if turn % 3 == 1 else signal.SIGKILL)
            process.wait(30)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def let_leases_lapse(runtime):
    """What waiting a quarter of a minute would do."""
    with runtime.database.begin() as transaction:
        for table in (SampleRow, UnansweredRow):
            transaction.execute(update(table).values(held_until=0))
        transaction.execute(update(RunRow).values(active_until=0))
        transaction.execute(update(JobRow).values(due_at=time.time(), deliveries=0))


@pytest.mark.parametrize(
    ("seed", "process"),
    [
        (0, worker_in_this_process),
        *(pytest.param(seed, worker_in_this_process, marks=pytest.mark.slow) for seed in range(1, 6)),
        pytest.param(6, real_server, marks=pytest.mark.slow),
    ],
)
def test_the_bill_is_true_and_within_the_budget(home, seed, process):
    draw = random.Random(seed)
    budget_usd = draw.uniform(10, 20)
    request = {"suites": [SUITE], "models": [MODEL], "budget_usd": budget_usd, "concurrency": draw.randint(1, 4)}
    with BillingServer(seed, hides_usage=seed % 3 == 1) as server:
        variables = {"OPENAI_BASE_URL": server.url, "CUBEMARK_RETRY_SECONDS": "0.2"}
        with Platform({"CUBEMARK_HOME": str(home), **variables}) as platform:
            runtime, client = platform.runtime, Client(platform)
            admin = {"Authorization": f"Bearer {Keys(runtime.database).create('operator', 'admin')[0]}"}
            [run] = client.post("/api/v1/runs", json=request, headers=admin).json["runs"]

            def is_over():
                return not runtime.queue.payloads(RUN_REQUESTED)

            for turn in takewhile(lambda _: not is_over(), count()):
                enough = len(server.requests) + draw.randint(4, 10)
                with process(home, variables, turn):
                    wait_for(lambda enough=enough: len(server.requests) >= enough or is_over())
                let_leases_lapse(runtime)
                run = client.get(f"/api/v1/runs/{run['id']}").json["run"]
                with runtime.database.connect() as connection:
                    charged_usd = connection.scalar(select(BudgetRow.charged_usd))
                ours_usd = charged_usd if run["cost_usd"] is None else run["cost_usd"]
                assert server.billed_usd - 1e-6 <= ours_usd <= budget_usd
                assert ours_usd == pytest.approx(charged_usd)

            platform.worker("scoring").drain()
            [row] = client.get(f"/api/v1/leaderboards/grid?suite={SUITE}").json["rows"]

    assert run["stop_reason"] == "budget"
    assert server.billed_usd > budget_usd / 2
    assert set(run["outcomes"]) <= {"succeeded", "context_overflow"}
    assert (row["score"], sum(row["outcomes"].values())) == (1, run["succeeded"])
