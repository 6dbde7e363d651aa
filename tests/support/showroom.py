"""A home with something on every page, under names and prompts that contain HTML."""

from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_generation.arena_judge.judging import ArenaJudging
from cubemark_generation.demo import add_demo
from cubemark_schema.arena.judging import ArenaJudgeRequest
from cubemark_schema.models import ModelSpec
from tests.support.fake_providers import FakeProvider
from tests.support.grid_labs import run_models, small_instances, write_grid_suite
from tests.support.labs import GOOD, write_suite
from tests.support.puzzles import write_generated_suite
from tests.support.scene_labs import BUILDER, JUDGE_PRICE, REQUIREMENTS, write_scene_suite
from tests.support.scenes import scripted_judge
from tests.support.teams import Team, add_suite, work

MARKUP = "<img src=x onerror=alert(1)>"
MODEL = f"lab/{MARKUP}"
PROMPT = f"A tower {MARKUP} with a {'very' * 15} long word."


def stock(home, folder):
    """Add the demo, `MODEL`'s runs in each track, votes and submissions. Returns an admin key and some ids."""
    with FakeProvider() as fake, FakeProvider(scripted_judge()) as judge:
        judging = {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_SETTINGS": JUDGE_PRICE}
        with Platform({"CUBEMARK_HOME": str(home), **judging}) as platform:
            add_demo(platform.runtime)
            model = ModelSpec(model="openai/builder", label=MODEL, base_url=fake.url, price={"input": 1, "output": 4})
            fake.default = GOOD
            town = write_suite(folder, 0, "town", prompts=[{"id": "tower", "prompt": PROMPT}, "A mill."])
            run = run_models(platform, town, model, "mock/good", "mock/plain")[0]
            small = write_grid_suite(folder, private=False)
            run_models(platform, small, model, "mock/copy")
            run_models(platform, "grid-quick", "mock/copy", limit=24)
            run_models(platform, write_generated_suite(folder, "riddles"), model, "mock/greedy")
            fake.default = BUILDER
            yard = {"id": "yard", "description": PROMPT, "requirements": REQUIREMENTS}
            run_models(platform, write_scene_suite(folder, cases=[yard]), model)

            ArenaJudging(platform.runtime, ArenaJudgeRequest(suite="town", judge="mock/first")).run()
            visitor, operator = Client(platform), Team(platform, "reviewer", "admin")
            for choice in ("left", "right", "tie", "left", "both_bad", "left"):
                token = visitor.get("/api/v1/arena/matchup?suite=town").json["token"]
                visitor.post("/api/v1/arena/votes", json={"token": token, "choice": choice})
            published = _submit(platform, add_suite(platform, small), operator)
            work(platform)
            entries = visitor.get("/api/v1/arena/entries?suite=town&task=tower").json["entries"]
            return {
                "key": operator.key,
                "run": run.id,
                "sample": operator.get(f"/api/v1/runs/{run.id}").json["samples"][0]["id"],
                "build": next(entry["build_id"] for entry in entries if entry["model"] == MODEL),
                "submission": published["id"],
            }


def _submit(platform, suite, operator):
    """One submission that waits for review, and one, which is returned, that is published."""
    team = Team(platform, "acme")
    answers = [{"id": instance.id, "response": instance.answer} for instance in small_instances()]
    team.publish(team.finish(suite, answers[1:], model=f"waiting {MARKUP}"))
    published = team.finish(suite, answers, model=f"sent {MARKUP}")
    team.publish(published, operator)
    return published
