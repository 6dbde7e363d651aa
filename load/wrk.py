"""Driving a local server with wrk, which needs far less processor time than locust does."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Address
from pathlib import Path
from random import Random
from typing import NamedTuple

from cubemark_runtime.auth.sealing import Sealer
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.routes import VOTER_COOKIE
from cubemark_voting.tokens import MatchupToken, new_id, seal_token, seal_voter

CROWD = 2000
_FIRST_ADDRESS = IPv4Address("198.18.0.1")
"""Set aside for benchmarks. These appear in a header only."""


class Outcome(NamedTuple):
    requests: int
    refused: int
    seconds: float
    median: float
    p99: float

    @property
    def rate(self) -> float:
        return (self.requests - self.refused) / self.seconds


def wrk(url: str, lines: Iterable[str], connections: int, seconds: int) -> Outcome:
    """`lines` are as requests.lua describes."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("\n".join(lines))
        file.flush()
        script = str(Path(__file__).with_name("requests.lua"))
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", script]
        done = subprocess.run(["wrk", *options, url, "--", file.name], capture_output=True, text=True, check=True)
    return Outcome(**json.loads(done.stdout.splitlines()[-1]))


def visitors(sealer: Sealer) -> list[str]:
    """Each has an address and a cookie of their own. Their numbers are their voters' ids."""
    return [f"{_FIRST_ADDRESS + voter} {VOTER_COOKIE}={seal_voter(sealer, voter)}" for voter in range(CROWD)]


def votes(sealer: Sealer, suite: SuiteWithTasks, models: int, count: int) -> Iterator[str]:
    """Votes on the entrants of `crowd.add_entrants`, each with a fresh token."""
    random, crowd = Random(1), visitors(sealer)
    for number in range(count):
        first = 1 + random.randrange(len(suite.tasks)) * models
        left, right = random.sample(range(first, first + models), 2)
        ticket = MatchupToken(new_id(), number % CROWD, suite.suite.name, left, right, 0.0001, time.time() - 5)
        vote = {"token": seal_token(sealer, ticket), "choice": random.choice(["left", "right"])}
        yield f"{crowd[number % CROWD]} {json.dumps(vote)}"
