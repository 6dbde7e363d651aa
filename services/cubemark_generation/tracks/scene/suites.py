"""The built-in scene suites."""

import json
from functools import cache, partial

from cubemark_generation.suites.making import make_suite
from cubemark_generation.tracks.base import BuiltIn
from cubemark_generation.tracks.scene.generator import generate_cases
from cubemark_generation.tracks.scene.tasks import DATA, scene_conditions, scene_task
from cubemark_schema.scene_cases import SceneCase
from cubemark_schema.scene_runs import AgentBudget
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_schema.yaml_text import parse_yaml
from cubemark_tracks.scene.cases import parse_case

LISTING = DATA / "suites.json"
"""The suites without their tasks, whose hashes need every mesh to be made. `write_listing` brings it up to date."""

QUICK_SUITE = "scene-quick"
PUBLIC_SEED = 0
GENERATED_CASES = 140

_BUILT_IN = {
    "scene-research": (20, AgentBudget(usd=50), "Twenty open-ended scenes, from a bedroom to a whole town."),
    QUICK_SUITE: (5, AgentBudget(tool_calls=20, minutes=15, usd=3), "Five cases of scene-research, on a small budget."),
    "scene-full": (160, AgentBudget(usd=50), "The 20 cases of scene-research, and 140 from a seeded generator."),
}
"""Each takes so many from the start of `built_in_cases`."""


@cache
def built_in_cases() -> dict[str, SceneCase]:
    """By id: those that were written one by one, then those of the generator."""
    written = parse_yaml((DATA / "cases.yaml").read_text(encoding="utf-8"), "cases.yaml")
    cases = [parse_case(case, "cases.yaml") for case in written] + generate_cases(PUBLIC_SEED, GENERATED_CASES)
    return {case.id: case for case in cases}


def built_in_suites() -> list[BuiltIn]:
    listed = map(Suite.model_validate, json.loads(LISTING.read_bytes()))
    return [BuiltIn(suite, partial(load_suite, suite.name)) for suite in listed]


def write_listing() -> None:
    listed = [load_suite(name).suite.model_dump() for name in _BUILT_IN]
    LISTING.write_text(json.dumps(listed, indent=2) + "\n", encoding="utf-8")


@cache
def load_suite(name: str) -> SuiteWithTasks:
    size, budget, description = _BUILT_IN[name]
    tasks = [scene_task(case, stratum=case.packs[0]) for case in list(built_in_cases().values())[:size]]
    return make_suite(name, "scene", description, scene_conditions(budget), tasks)
