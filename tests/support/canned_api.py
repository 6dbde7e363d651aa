"""The web service over an API whose answers a test chooses, and made-up records to answer with."""

from datetime import UTC, datetime

import httpx

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.entries import EntryPage
from cubemark_schema.arena.leaderboards import RatedLeaderboard, RatedRow
from cubemark_schema.arena.votes import ArenaSuite, ArenaSuites
from cubemark_schema.base import Problem
from cubemark_schema.models import Prompt, Reply, Usage
from cubemark_schema.runs import Attempt, Run, Sample
from cubemark_schema.tracks import TRACKS
from cubemark_web.app import create_app

NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)
SPENDING = {"usage": Usage(input=1200, cached=200, reasoning=3000, output=4500), "seconds": 75, "cost_usd": 0.0421}
DOWN = Problem(title="Down", status=503, code="unavailable", detail="Back soon.")


class CannedApi:
    """`answers` maps a path to a shape. Any other path is a 404, but the grid and scene boards are down."""

    def __init__(self, home):
        self.answers = {track.board_path: DOWN for track in TRACKS.values() if track.score}
        self.requests = []
        self.app = create_app(Runtime({"CUBEMARK_HOME": str(home)}, lambda _: httpx.MockTransport(self._answer)))

    def show_board(self, rows, pair_count=1, demo=False):
        facts = {"description": "A suite for tests.", "demo": demo, "task_count": 30}
        suite = ArenaSuite(name="voxel-64", entrant_count=len(rows), pair_count=pair_count, **facts)
        self.answers["/api/v1/arena/suites"] = ArenaSuites(suites=[suite], default=suite.name)
        self.answers["/api/v1/arena/entries"] = EntryPage(suite=suite.name, entries=[], total=0, next=None)
        self.answers["/api/v1/arena/leaderboard"] = RatedLeaderboard(
            suite=suite.name,
            fingerprint="f" * 64,
            rows=rows,
            vote_count=sum(row.votes for row in rows) // 2,
            group_count=len({row.group for row in rows} - {None}),
            **facts,
        )

    def _answer(self, request):
        self.requests.append(request)
        missing = Problem(title="Not Found", status=404, code="not_found", detail="There is no such thing.")
        shape = self.answers.get(request.url.path, missing)
        return httpx.Response(getattr(shape, "status", 200), content=shape.model_dump_json())


def a_row(model, rating=None, margin=40, **changes):
    fields = {
        "provenance": "official",
        "samples": 30,
        "coverage": 1,
        "failure_rate": 0,
        "outcomes": {"succeeded": 30, "invalid": 0},
        "first_attempt_pass_rate": 0.9,
        "cost_per_task_usd": None,
        "on_frontier": False,
        **dict.fromkeys(("forfeit_rating", "forfeit_lower", "forfeit_upper"), rating),
    }
    if rating is not None:
        fields |= {"rating": rating, "lower": rating - margin, "upper": rating + margin}
        fields |= {"group": 1, "best_rank": 1, "worst_rank": 2, "votes": 120}
    return RatedRow(model=model, **fields | changes)


def a_run(**changes):
    fields = {
        "id": "run1",
        "suite": "voxel-64",
        "track": "voxel",
        "fingerprint": "f" * 64,
        "conditions_hash": "c" * 64,
        "model": "test/model",
        "settings": {"model": "test/model", "temperature": 0.5},
        "provenance": "official",
        "version": "0.1.0",
        "started_at": NOON,
        "state": "finished",
        "stop_reason": None,
        "stop_detail": None,
        "calls": 2,
        "succeeded": 1,
        "failed": 0,
        "pending": 0,
        "outcomes": {"succeeded": 1},
    }
    return Run(**SPENDING | fields | changes)


def a_sample(**changes):
    fields = {"id": "sample1", "task_id": "castle", "repeat": 0, "outcome": "succeeded", "failure": None, "calls": 2}
    return Sample(result=None, **SPENDING | fields | changes)


def an_attempt(text):
    """`text` is in every field that holds a model's or a user's words."""
    reply = Reply(text=text, reasoning=text, ending="complete", sent={"input": text}, served_by=text, **SPENDING)
    prompt = Prompt(system=text, user=text)
    return Attempt(number=1, prompt=prompt, reply=reply, answered_at=NOON, failure="syntax_error", error=text)
