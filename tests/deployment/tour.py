"""What the users of an installation do, all through its proxy. Each named moment is one at which a fault may strike."""

import hashlib
import json
import re
from dataclasses import dataclass

from tests.deployment.installations import PATIENCE_SECONDS, WORKERS
from tests.support.back_ends import wait_for
from tests.support.fake_providers import Answer
from tests.support.grid_labs import WORLD, small_instances, write_grid_suite
from tests.support.labs import BROKEN, PROGRAM, asked_for, write_suite
from tests.support.scene_labs import BARN, COWS, FINISH, agent, calling, write_scene_suite
from tests.support.scenes import scripted_judge

FIRST_REQUEST = "follow-me"
GRID_TASKS = small_instances(lengths=(8,))
BALLOTS = [(0, "tall"), (1, "tall"), (0, "short"), (1, "tie"), (0, "tall"), (1, "tall")]
"""The shape that each vote is on, and who wins it."""

_DAWDLE = "let sum = 0; for (let i = 0; i < 15e6; i++) sum += Math.sin(i); console.log(sum);"
_BUILDER = agent(calling(BARN), calling(("screenshot", {})), calling(COWS, FINISH))
_JUDGE = scripted_judge(0.5)
_VOLATILE = {
    "seconds",
    "started_at",
    "finished_at",
    "fitted_at",
    "created_at",
    "published_at",
    "requested_at",
    "made_at",
}


def is_repair(request):
    return request.body["model"] == "tall" and "missing" in request.user


def answer(request):
    """`tall` needs a repair, `short` writes slow programs, and `forgetful` gets one world of three wrong."""
    match request.body["model"]:
        case "tall":
            height = 30 + asked_for(request)
            return Answer(f"```js\nbox(0, 0, 0, 20, {height}, 20, 'stone');\n```") if is_repair(request) else BROKEN
        case "short":
            return Answer(f"```js\n{_DAWDLE}\n{PROGRAM}\n```")
        case "forgetful":
            [task] = [task for task in GRID_TASKS if request.user.endswith(task.id)]
            return Answer(WORLD.state_text([0] * 16 if task is GRID_TASKS[0] else task.final))
        case "builder":
            return _BUILDER(request)
    return _JUDGE(request)


@dataclass
class Outcome:
    results: dict
    """All that the API reports at the end, without times and random ids."""
    sold: dict
    """How often the provider answered each question."""


class Tour:
    def __init__(self, site, during):
        self._site, self._during = site, during

    def take(self):
        site = self._site
        site.provider.sold.clear()
        site.add_suite(write_suite(site.folder, 2))
        site.add_suite(write_grid_suite(site.folder, lengths=(8,), private=False))
        site.add_suite(write_scene_suite(site.folder))
        self._run_every_track()
        results = self._generate() | self._submit() | self._vote() | self._export()
        with self._during("a page is made"):
            site.send("GET", "/grid/replay?suite=small")
        site.settle()
        return Outcome(_steady(results | self._report()), dict(site.provider.sold))

    def _run_every_track(self):
        site = self._site
        with self._during("a run is asked for"):
            self._ask_for("shapes", "tall", {"X-Request-Id": FIRST_REQUEST})
        # Workers scale up from zero on this.
        wait_for(lambda: site.sqs.depth(f"{site.queue_url}-generation"), PATIENCE_SECONDS)
        with self._during("a repair is asked for", "a build enters the arena"):
            site.start(*WORKERS)
            site.settle()
        with self._during("a program runs"):
            self._run("shapes", "short")
        with self._during("a reply is stored"):
            self._run("small", "forgetful")
        with self._during("the judge's views are drawn", "the judge is asked"):
            self._run("yards", "builder")
        # As someone would who is not sure that the first request arrived.
        self._run("shapes", "tall")

    def _run(self, suite, name):
        self._ask_for(suite, name)
        self._site.settle()

    def _ask_for(self, suite, name, headers=()):
        model = {"model": f"openai/{name}", "label": name, "price": {"input": 1, "output": 2}}
        request = {"suites": [suite], "models": [model], "concurrency": 1}
        self._site.send("POST", "/api/v1/runs", json=request, headers=self._site.admin | dict(headers))

    def _generate(self):
        site, options = self._site, {"name": "held-out", "seed": 80417265593, "levels": [1], "count": 2}
        with self._during("a suite is generated"):
            accepted = site.send("POST", "/api/v1/generate/puzzle", json=options, headers=site.admin)
            site.settle()
        return {
            "generated": site.get(accepted.headers["Location"], headers=site.admin),
            "generated tasks": site.get("/api/v1/suites/held-out/tasks", headers=site.admin),
        }

    def _submit(self):
        """Grid answers are published. A voxel build is left in review."""
        site, worlds = self._site, {task.id: WORLD.state_text(task.final) for task in GRID_TASKS}
        with self._during("a submission is taken in", "a submission is scored"):
            grid = self._send_in("small", worlds.get)
        with self._during("a submission is published"):
            site.send("POST", f"{grid}/review", json={"decision": "approve"}, headers=site.admin)
            site.settle()
        voxel = self._send_in("shapes", lambda _task: f"```js\n{PROGRAM.replace('stone', 'bricks')}\n```")
        assert self._send_in("small", worlds.get) == grid
        listed = site.get("/api/v1/submissions", headers=site.admin)["submissions"]
        return {
            "submissions": [each | {"id": None} for each in listed],
            "receipts": [site.get(f"{path}/receipt", headers=site.team) for path in (grid, voxel)],
        }

    def _send_in(self, suite, respond):
        site = self._site
        page = site.get(f"/api/v1/suites/{suite}/tasks")
        answers = [{"id": task["id"], "response": respond(task["id"])} for task in page["tasks"]]
        document = {"suite": suite, "fingerprint": page["fingerprint"], "model": "acme/surveyor", "answers": answers}
        accepted = site.send(
            "POST", "/api/v1/submissions", json=document, headers=site.team | {"Idempotency-Key": suite}
        )
        site.settle()
        site.send("POST", f"{accepted.headers['Location']}/publish", headers=site.team)
        return accepted.headers["Location"]

    def _vote(self):
        site = self._site
        wait_for(lambda: site.get("/api/v1/arena/suites")["default"] == "shapes", PATIENCE_SECONDS)
        votes = [self._fill_in(shape, winner) for shape, winner in BALLOTS]

        def cast(some):
            return [site.send("POST", "/api/v1/arena/votes", json=vote).status_code for vote in some]

        statuses = cast(votes[:2])
        with self._during("a vote is stored"):
            statuses += cast(votes[2:4])
        with self._during("another vote is stored"):
            statuses += cast(votes[4:])
        return {"votes": statuses, "repeated votes": cast(votes)}

    def _fill_in(self, shape, winner):
        """Matchups are drawn at random, so one is waited for that has this shape, with `tall` on the left."""
        site = self._site
        short = site.send("GET", f"/api/v1/builds/{self._result('short')['build_id']}.cubes").content

        def wanted():
            matchup = site.get("/api/v1/arena/matchup?suite=shapes")
            if matchup["prompt"] == f"Shape {shape}." and site.send("GET", matchup["right"]["url"]).content == short:
                return matchup
            return None

        choice = {"tall": "left", "short": "right"}.get(winner, winner)
        return {"token": wait_for(wanted, PATIENCE_SECONDS)["token"], "choice": choice}

    def _export(self):
        build, scene = self._result("tall")["build_id"], self._result("builder")["scene_id"]
        with self._during("an export is made"):
            gif = self._site.send("GET", f"/api/v1/builds/{build}.gif?size=240").content
        assert gif.startswith(b"GIF89a")
        others = (f"/api/v1/builds/{build}.glb", f"/api/v1/scenes/{scene}.glb", f"/api/v1/scenes/{scene}.png")
        files = [gif, *(self._site.send("GET", path).content for path in others)]
        return {"exports": [hashlib.sha256(file).hexdigest() for file in files]}

    def _report(self):
        site = self._site
        arena = "/api/v1/leaderboards/voxel?suite=shapes"
        wait_for(lambda: site.get(arena)["vote_count"] >= len(BALLOTS), PATIENCE_SECONDS)
        return {
            "runs": {run["model"]: self._detail(run["model"]) for run in site.get("/api/v1/runs")["runs"]},
            "voxel": site.get(arena),
            "grid": site.get("/api/v1/leaderboards/grid?suite=small"),
            "scene": site.get("/api/v1/leaderboards/scene?suite=yards"),
            "scenes": site.get("/api/v1/results/scene?suite=yards"),
            "entries": site.get("/api/v1/arena/entries?suite=shapes"),
            "votes.csv": site.send("GET", "/api/v1/arena/votes.csv?suite=shapes").text,
        }

    def _detail(self, model):
        [run] = self._site.get("/api/v1/runs", params={"model": model})["runs"]
        return self._site.get(f"/api/v1/runs/{run['id']}", headers=self._site.admin)

    def _result(self, model):
        return self._detail(model)["samples"][0]["result"]


def _steady(results):
    text = re.sub(r"sub_[0-9a-f]{20}", "sub_", json.dumps(results))
    return json.loads(text, object_hook=lambda fields: {name: fields[name] for name in fields.keys() - _VOLATILE})
