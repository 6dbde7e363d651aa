"""One good request to every operation. `python -m tests.api.tour` saves them as the OpenAPI document's examples."""

import json
import tempfile
from dataclasses import dataclass
from types import SimpleNamespace

from werkzeug.test import Client, TestResponse

from cubemark.platform import Platform
from cubemark_generation.arena_judge.asking import PairJudge
from cubemark_generation.demo import add_demo
from cubemark_generation.runs.reports import Reports
from cubemark_runtime.clients.voting import VotingClient
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.arena.judging import NewVerdict, PairsRequest
from cubemark_web.openapi import EXAMPLES
from tests.support.grid_labs import run_models
from tests.support.teams import Team, work

SCENES, PUZZLES = "scene-quick", "puzzle-quick"
_LONGEST_TEXT = 240
_LONGEST_LIST = 16


@dataclass
class Visit:
    parameters: dict
    body: dict | None
    response: TestResponse


class Tour:
    """Fills a home with the demo, a run and a submission. `visits` has each operation's last request and reply."""

    def __init__(self, platform, grid="grid-main"):
        self.grid = grid
        self.platform, self.client, self.visits = platform, Client(platform), {}
        self.team, self.operator = Team(platform, "demo-team"), Team(platform, "operator", "admin")
        self.document = self.client.get("/api/v1/openapi.json").json
        self.operations = {
            operation["operationId"]: (method, path, operation)
            for path, operations in self.document["paths"].items()
            for method, operation in operations.items()
        }
        add_demo(platform.runtime)
        [self.run] = run_models(platform, self.grid, "mock/good", limit=3)
        work(platform)
        for part in (self._voxel, self._grid, self._scene, self._puzzle, self._submission, self._runs, self._judge):
            part()
        self._generate()

    def call(self, name, caller=None, body=None, /, **parameters):
        method, path, _ = self.operations[name]
        response = self.client.open(
            path.format(**parameters),
            method=method,
            query_string={key: value for key, value in parameters.items() if f"{{{key}}}" not in path},
            headers=caller.headers if caller else {},
            **({"json": body} if body else {}),
        )
        assert response.status_code < 300, (name, response.text)
        self.visits[name] = Visit(parameters, body, response)
        return response.json

    def _voxel(self):
        call = self.call
        matchup = call("draw_matchup", suite="demo")
        side = call("cast_vote", None, {"token": matchup["token"], "choice": "left"})["left"]
        call("download_build", id=side["build_id"], format="glb")
        call("show_model_record", suite="demo", model=side["model"])
        call("list_arena_suites")
        for name in ("show_voxel_leaderboard", "download_voxel_leaderboard", "download_votes"):
            call(name, suite="demo")
        for name in ("show_arena_leaderboard", "download_arena_leaderboard", "list_entries"):
            call(name, suite="demo")
        call("list_built_prompts", suite="demo")
        call("show_voter_report", self.operator, suite="demo")
        for barred in (True, False):
            call("make_ruling", self.operator, {"kind": "model", "subject": side["model"], "barred": barred})
        call("write_instructions", None, {"prompt": "A lighthouse on a rock.", "grid": 64})
        call("create_import", None, {"text": "box(0, 0, 0, 9, 9, 9, 'stone');", "grid": 64, "palette": "simple"})

    def _judge(self):
        """Drawing is slow, so the judge is given one pair of builds and one of scenes, and its job is never worked."""
        runtime, request = self.platform.runtime, {"suite": "demo", "judge": "mock/larger"}
        voting, judge = runtime.client(VotingClient), PairJudge(runtime, request["judge"])
        for suite in (SCENES, "demo"):
            found = voting.pairs_to_judge(PairsRequest(suite=suite, judge=judge.judge, count=1))
            [pair], scheduler = found.pairs, Scheduler(runtime, concurrency=1, budget_usd=None)
            said = judge.compare(scheduler, 0, found.kind, pair.prompt, (pair.left, pair.right))
            voting.add_verdict(
                NewVerdict(**dict(said), judge_id=judge.judge.id, left_id=pair.left_id, right_id=pair.right_id)
            )
            self.call(
                f"show_{found.kind}_views",
                id=pair.left,
                **({"cut_away": True} if "cut_away" in said.pictures[0] else {}),
            )
        self.call("list_verdicts", **request)
        started = self.call("start_arena_judge", self.operator, request)
        self.call("show_arena_judge_request", self.operator, id=started["id"])

    def _generate(self):
        call, operator = self.call, self.operator
        grid = {"name": "held-out-grid", "families": ["paint"], "shapes": [[8, 8]], "history": 8, "trajectories": 1}
        call("generate_grid_suite", operator, grid)
        call("generate_puzzle_suite", operator, {"name": "held-out-puzzles", "levels": [1, 2], "count": 1})
        self.platform.worker("simulation").drain()
        call("show_generated_suite", operator, name="held-out-puzzles")
        call("list_generated_suites", operator)

    def _grid(self):
        call = self.call
        call("show_grid_leaderboard", suite=self.grid)
        call("download_grid_leaderboard", suite=self.grid)
        task = call("list_grid_results", suite=self.grid, model="mock/good")["results"][0]["task_id"]
        call("list_grid_answers", suite=self.grid, task=task)
        call("list_scored_samples", suite=self.grid)
        call("list_scored_suites", model="mock/good")
        call("list_families")
        call("list_replays", suite=self.grid)
        call("show_replay", suite=self.grid, task=task)
        call("show_practice", family="metric_paint", dimension=2, length=1, seed=0)

    def _scene(self):
        call = self.call
        call("show_scene_leaderboard", suite=SCENES)
        call("download_scene_leaderboard", suite=SCENES)
        entry = call("list_scene_results", suite=SCENES)["entries"][0]
        call("list_best_scenes", suite=SCENES)
        call("show_scene_case", suite=SCENES, task=entry["task_id"])
        call("download_scene", id=entry["scene_id"], format="glb")
        call("show_asset", asset=call("list_packs")["packs"][0]["assets"][0]["id"])

    def _puzzle(self):
        call = self.call
        run_models(self.platform, PUZZLES, "mock/greedy", "mock/empty", limit=2)
        work(self.platform)
        call("show_puzzle_leaderboard", suite=PUZZLES)
        call("download_puzzle_leaderboard", suite=PUZZLES)
        call("list_puzzle_answers", suite=PUZZLES, task=call("list_puzzles", suite=PUZZLES)["puzzles"][0]["task_id"])
        call("list_mistakes", suite=PUZZLES, model="mock/empty")
        call("compare_models", a="mock/greedy", b="mock/empty")
        call("show_picture", name="puzzle-pictures", task="copy-1-1", number=1)

    def _submission(self):
        call, team = self.call, self.team
        call("list_suites")
        call("show_suite", name=self.grid)
        page = call("list_tasks", name=self.grid, limit=1)
        answers = [{"id": page["tasks"][0]["id"], "response": '{"cells": []}'}]
        cover = {"suite": self.grid, "fingerprint": page["fingerprint"], "model": "demo-team/model"}
        sent = call("submit", team, cover | {"answers": answers})["id"]
        work(self.platform)
        call("show_submission", team, id=sent)
        call("show_receipt", team, id=sent)
        call("publish_submission", team, id=sent)
        call("review_submission", self.operator, {"decision": "approve"}, id=sent)
        work(self.platform)
        call("list_submissions", team, suite=self.grid)
        call("list_submitted_entries", suite=self.grid)

    def _runs(self):
        call, operator = self.call, self.operator
        call("show_operator", operator)
        token = call("sign_in", operator)["token"]
        call("sign_out", SimpleNamespace(headers={"Authorization": f"Bearer {token}"}))
        call("list_runs", suite=self.grid)
        call("list_attempts", operator, id=call("show_run", id=self.run.id)["samples"][0]["id"])
        reports = Reports(self.platform.runtime.database, operator=True)
        call("list_tool_results", operator, id=reports.detail(reports.runs("scene-quick")[0].id).samples[0].id)
        call("cancel_run", operator, id=self.run.id)
        call("start_runs", operator, {"suites": ["demo"], "models": ["mock/good"], "limit": 1, "dry_run": True})


def example_of(visit):
    example, response = {"parameters": visit.parameters} | ({"body": visit.body} if visit.body else {}), visit.response
    if response.is_json or response.mimetype == "text/csv":
        reply = _shortened(response.json) if response.is_json else "".join(response.text.splitlines(True)[:2])
        example |= {"status": response.status_code, "type": response.mimetype, "reply": reply}
    return example


def _shortened(value):
    match value:
        case dict():
            return {key: _shortened(each) for key, each in value.items()}
        case [dict() | list() as first, *_]:
            return [_shortened(first)]
        case list():
            return value[:_LONGEST_LIST]
        case str() if len(value) > _LONGEST_TEXT:
            return value[:_LONGEST_TEXT] + "…"
        case float():
            return round(value, 4)
    return value


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Platform({"CUBEMARK_HOME": home}) as opened:
        visits = sorted(Tour(opened).visits.items())
    lines = (f"  {json.dumps(name)}: {json.dumps(example_of(visit))}" for name, visit in visits)
    EXAMPLES.write_text("{\n" + ",\n".join(lines) + "\n}\n")
