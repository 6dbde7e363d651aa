"""Visitors to the arena, for locust. `python -m load` runs them, and then checks that no vote was lost."""

import json
import os
import random
import time
from http import HTTPStatus
from pathlib import Path
from typing import Any

from locust import FastHttpUser, between, constant, events, task

from cubemark_schema.arena.votes import LOAD_TEST_SUITE

CHOICES = {"left": 4, "right": 4, "tie": 1, "both_bad": 1}
LEADERBOARD_SHARE = 0.1
SHED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

acknowledged: set[str] = set()
in_doubt: dict[str, dict[str, Any]] = {}
"""Votes that were sent and not acknowledged, by token. Each may or may not have been stored."""
shed: list[str] = []


class ArenaUser(FastHttpUser):
    abstract = True
    cookie = ""

    def call(self, method: str, path: str, name: str, **options: Any) -> Any:
        """The response if it succeeded. Shedding is no failure: it is listed apart, and its Retry-After obeyed."""
        with self.client.request(method, path, name=name, catch_response=True, **options) as response:
            if response.status_code not in SHED:
                return response if HTTPStatus.OK <= response.status_code < HTTPStatus.MULTIPLE_CHOICES else None
            response.request_meta["name"] = f"{name} (shed)"
            response.success()
            shed.append(name)
        time.sleep(float(response.headers.get("Retry-After", 1)))
        return None

    def matchup(self) -> dict[str, Any] | None:
        response = self.call("GET", f"/api/v1/arena/matchup?suite={LOAD_TEST_SUITE}", "matchup")
        if response is None:
            return None
        self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        return dict(response.json())

    def vote(self, token: str) -> None:
        [choice] = random.choices(list(CHOICES), list(CHOICES.values()))
        body = {"token": token, "choice": choice}
        in_doubt[token] = {"cookie": self.cookie, "body": body}
        if self.call("POST", "/api/v1/arena/votes", "vote", json=body) is not None:
            acknowledged.add(token)
            del in_doubt[token]


class Visitor(ArenaUser):
    """Gets a matchup and both builds, looks, votes, and sometimes opens the leaderboard."""

    wait_time = between(0.5, 1.5)

    @task
    def judge_a_pair(self) -> None:
        if matchup := self.matchup():
            for side in ("left", "right"):
                self.call("GET", matchup[side]["url"], "build")
            time.sleep(random.uniform(1, 4))
            self.vote(matchup["token"])
        if random.random() < LEADERBOARD_SHARE:
            self.call("GET", f"/leaderboard?suite={LOAD_TEST_SUITE}", "leaderboard")


class Voter(ArenaUser):
    """Votes without looking or pausing. A token is good once, so each vote still needs its matchup."""

    wait_time = constant(0)

    @task
    def vote_at_once(self) -> None:
        if matchup := self.matchup():
            self.vote(matchup["token"])


def write_tally(environment: Any, **_: object) -> None:
    if path := os.environ.get("LOAD_TALLY"):
        total = environment.stats.total
        tally = {"acknowledged": len(acknowledged), "in_doubt": list(in_doubt.values()), "shed": len(shed)}
        Path(path).write_text(json.dumps(tally | {"requests": total.num_requests, "failures": total.num_failures}))


events.quitting.add_listener(write_tally)  # type: ignore[no-untyped-call]
