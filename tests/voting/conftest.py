"""The voting service over a real database, beside a fake generation service and a clock that tests move."""

import secrets
from datetime import UTC, datetime
from functools import cached_property
from random import Random

import httpx
import pytest

from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.jobs.worker import Worker
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import open_alias
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.base import content_hash
from cubemark_schema.samples import SampleFinished
from cubemark_schema.suites import Suite, SuiteList, SuiteWithTasks, Task
from cubemark_voting.app import create_app
from cubemark_voting.arena import FRESH_SECONDS
from cubemark_voting.jobs import handlers


class FakeGeneration:
    def __init__(self):
        self.suites = {}
        self.requests = 0

    def answer(self, request):
        self.requests += 1
        if request.url.path == "/api/v1/suites":
            found = SuiteList(suites=[known.suite for known in self.suites.values()])
        else:
            found = self.suites.get(request.url.path.rpartition("/")[2])
            if found and not request.url.path.startswith("/internal"):
                found = found.suite
        if found is None:
            problem = {"title": "Not Found", "status": 404, "code": "not_found", "detail": "There is no such suite."}
            return httpx.Response(404, json=problem)
        return httpx.Response(200, content=found.model_dump_json())


class Arena:
    def __init__(self, home, **settings):
        self.generation = FakeGeneration()
        environ = {"CUBEMARK_HOME": str(home), **settings}
        self.runtime = Runtime(environ, lambda _: httpx.MockTransport(self.generation.answer))
        self.now = 1_800_000_000.0
        self.authors = {}
        self.restart()
        self.voter = self.app.test_client()

    def restart(self):
        self.app = create_app(self.runtime, lambda: self.now, Random(1))

    def visitor(self, address="192.0.2.1", app=None):
        """A client with no cookie yet."""
        client = (app or self.app).test_client()
        client.environ_base["REMOTE_ADDR"] = address
        return client

    def cast(self, voter, choice="left", suite=None):
        return self.vote(voter.get("/api/v1/arena/matchup", query_string={"suite": suite}).json, choice, voter)

    def rule(self, kind, subject, barred=True):
        body = {"kind": kind, "subject": subject, "barred": barred}
        self.now += FRESH_SECONDS
        return self.voter.post("/api/v1/arena/rulings", json=body, headers=self.admin)

    @cached_property
    def admin(self):
        return {"Authorization": f"Bearer {Keys(self.runtime.database).create('warden', 'admin')[0]}"}

    def define(self, name, prompts, grid=64, track="voxel", **flags):
        suite = Suite(
            name=name,
            track=track,
            description=f"About {name}.",
            conditions={"grid": grid},
            conditions_hash=content_hash(grid),
            fingerprint=content_hash([grid, *prompts]),
            task_count=len(prompts),
            **flags,
        )
        tasks = [Task(id=prompt, hash=content_hash(prompt), prompt=prompt) for prompt in prompts]
        self.generation.suites[name] = SuiteWithTasks(suite=suite, tasks=tasks)
        self.now += FRESH_SECONDS

    def sample(self, model, prompt, outcome="succeeded", grid=64, blocks=500, **changes):
        self.now += FRESH_SECONDS
        build_id = secrets.token_hex(32)
        self.authors[build_id] = model
        bounds = {"min": [0, 0, 0], "max": [9, 9, 9]}
        build = {"build_id": build_id, "block_count": blocks, "bounds": bounds, "counts": {}, "warnings": [], "seed": 1}
        fields = {
            "sample_id": secrets.token_hex(8),
            "track": "voxel",
            "conditions_hash": content_hash(grid),
            "task_hash": content_hash(prompt),
            "model": model,
            "provenance": "official",
            "repeat": 0,
            "outcome": outcome,
            "failure": None,
            "attempts": 1,
            "result": build if outcome == "succeeded" else None,
            "cost_usd": None,
            "finished_at": datetime.fromtimestamp(self.now, UTC),
        }
        return SampleFinished(**fields | changes)

    def deliver(self, *samples):
        with self.runtime.database.begin() as transaction:
            for sample in samples:
                self.runtime.queue.enqueue(transaction, "voxel.sample_finished", sample)
        Worker(self.runtime.queue, handlers(self.runtime)).drain()
        self.now += FRESH_SECONDS

    def enter(self, models, prompts, **changes):
        self.deliver(*(self.sample(model, prompt, **changes) for model in models for prompt in prompts))

    def matchup(self, suite=None):
        response = self.voter.get("/api/v1/arena/matchup", query_string={"suite": suite})
        assert response.status_code == 200, response.text
        return response.json

    def build_on(self, matchup, side):
        alias = matchup[side]["url"].removeprefix("/api/v1/builds/").removesuffix(".cubes")
        return open_alias(self.runtime.sealer, alias)

    def vote(self, matchup, choice, voter=None):
        return (voter or self.voter).post("/api/v1/arena/votes", json={"token": matchup["token"], "choice": choice})

    def vote_by_taste(self, best_first, times, suite=None):
        """A voter who has seen every pair gives way to a new one."""
        for _ in range(times):
            if (matchup := self.matchup(suite))["seen_all"]:
                self.voter = self.app.test_client()
                matchup = self.matchup(suite)
            places = {side: best_first.index(self.authors[self.build_on(matchup, side)]) for side in ("left", "right")}
            assert self.vote(matchup, min(places, key=places.get)).status_code == 201

    def leaderboard(self, suite=None):
        response = self.voter.get("/api/v1/leaderboards/voxel", query_string={"suite": suite})
        assert response.status_code == 200, response.text
        return RatedLeaderboard.model_validate(response.json)

    def rows(self, suite=None):
        return {row.model: row for row in self.leaderboard(suite).rows}

    def sql(self, statement):
        with self.runtime.database.begin() as transaction:
            return transaction.exec_driver_sql(statement).all()


@pytest.fixture
def settings():
    return {}


@pytest.fixture
def arena(home, settings):
    """An arena whose suite `town` has the prompts `tower` and `bridge`, and no entrants."""
    opened = Arena(home, **settings)
    opened.define("town", ["tower", "bridge"])
    yield opened
    opened.runtime.close()
