"""The arena under load, on SQLite and on PostgreSQL. Needs wrk, about 5 GB of disk and a quarter of an hour."""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import httpx
from sqlalchemy import text

from benchmarks.measure import Result
from cubemark.platform import Platform
from cubemark_runtime.runtime import Runtime
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.boards import RatedBoards
from load import crowd
from load.stack import SERVE, environment, serving
from load.wrk import Outcome, visitors, votes, wrk
from tests.support.back_ends import Postgres

SUITE = "voxel-64"
MODELS = 200
FEW_VOTES, MANY_VOTES = 10_000, 10_000_000
CONNECTIONS = 64
ROUNDS, SECONDS = 5, 3
TOKENS_A_SECOND = 8000
PATHS = {
    "votes": "/api/v1/arena/votes",
    "matchups": f"/api/v1/arena/matchup?suite={SUITE}",
    "leaderboard": f"/api/v1/leaderboards/voxel?suite={SUITE}",
}
LEAST_SHARE = {"votes": 0.2, "matchups": 0.4}


@dataclass(frozen=True)
class Stack:
    address: str
    runtime: Runtime
    suite: SuiteWithTasks

    def load(self, route: str, connections: int) -> Outcome:
        """For votes, also checks that each one acknowledged is a new row."""
        sealer, before = self.runtime.sealer, self._last_vote()
        lines = votes(sealer, self.suite, MODELS, TOKENS_A_SECOND * SECONDS) if route == "votes" else visitors(sealer)
        outcome = wrk(self.address + PATHS[route], lines, connections, SECONDS)
        if route == "votes" and self._last_vote() - before < outcome.requests - outcome.refused:
            raise RuntimeError("Fewer votes were stored than acknowledged.")
        return outcome

    def await_first_fit(self) -> None:
        """It reads the whole log. The later fits, which do not, go on while the routes are measured."""
        deadline = time.monotonic() + 600
        while not httpx.get(self.address + PATHS["leaderboard"], timeout=60).is_success:
            if time.monotonic() > deadline:
                raise RuntimeError("The board was never fitted.")
            time.sleep(1)

    def _last_vote(self) -> int:
        with self.runtime.database.connect() as connection:
            return int(connection.scalar(text("SELECT max(id) FROM votes")))


def run() -> list[Result]:
    if not shutil.which("wrk"):
        sys.exit("This benchmark needs wrk. Install it with your system's package manager.")
    results = list(compare("SQLite", {}, {}))
    with Postgres(durable=True) as postgres:
        return results + list(compare("PostgreSQL", postgres.fresh(), postgres.fresh()))


def compare(name: str, few: dict[str, str], many: dict[str, str]) -> Iterator[Result]:
    with stack(few, FEW_VOTES) as small:
        with stack(many, MANY_VOTES) as large:
            yield from latency(name, small, large)
        with serving(Path(__file__).parents[1], (sys.executable, "-m", "load.bare")) as bare:
            yield from throughput(name, bare.address, small)


def throughput(name: str, bare_address: str, arena: Stack) -> Iterator[Result]:
    for route, share in LEAST_SHARE.items():
        # In turns, so that a change in the machine's load falls on both.
        rounds = [
            (wrk(bare_address, visitors(arena.runtime.sealer), CONNECTIONS, SECONDS), arena.load(route, CONNECTIONS))
            for _ in range(ROUNDS)
        ]
        ratio = median(bare.rate / own.rate for bare, own in rounds)
        bare_rate, rate = (median(outcome.rate for outcome in side) for side in zip(*rounds, strict=True))
        detail = f"{1 / ratio:.0%}: {rate:,.0f} against {bare_rate:,.0f} a second, with rate limits on"
        yield Result(f"{name}, {route}", ratio, 1 / share, "× a bare route's time", detail)


def latency(name: str, small: Stack, large: Stack) -> Iterator[Result]:
    for route in PATHS:
        rounds = [(small.load(route, 1), large.load(route, 1)) for _ in range(ROUNDS)]
        detail = "; ".join(
            f"{count:,} votes: median {1000 * median(each.median for each in side):.2f} ms, "
            f"99% {1000 * median(each.p99 for each in side):.1f} ms"
            for count, side in zip((FEW_VOTES, MANY_VOTES), zip(*rounds, strict=True), strict=True)
        )
        ratio = median(many.median / few.median for few, many in rounds)
        yield Result(f"{name}, {route} on a long log", ratio, 1.5, "× the latency on a short one", detail)


@contextmanager
def stack(database: dict[str, str], vote_count: int) -> Iterator[Stack]:
    settings = database | {"CUBEMARK_RATE_LIMITS": "on", "CUBEMARK_TRUSTED_PROXIES": "127.0.0.1"}
    with ExitStack() as opened:
        folder = Path(opened.enter_context(tempfile.TemporaryDirectory()))
        runtime = opened.enter_context(Platform(environment(folder, **settings))).runtime
        suite = RatedBoards(runtime).suite(SUITE)
        crowd.add_entrants(runtime, suite, MODELS)
        crowd.add_votes(runtime, suite, MODELS, vote_count)
        arena = Stack(opened.enter_context(serving(folder, SERVE, **settings)).address, runtime, suite)
        arena.await_first_fit()
        yield arena
