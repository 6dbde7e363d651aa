"""The built-in scene suites."""

from functools import cache

from cubemark_generation.suites.making import make_suite
from cubemark_generation.tracks.base import Listing
from cubemark_generation.tracks.scene.generator import generate_cases
from cubemark_generation.tracks.scene.tasks import DATA, scene_conditions, scene_task
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.runs import AgentBudget
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.text.yaml_text import parse_yaml
from cubemark_tracks.scene.cases import parse_case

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


@cache
def load_suite(name: str) -> SuiteWithTasks:
    size, budget, description = _BUILT_IN[name]
    tasks = [scene_task(case, stratum=case.packs[0]) for case in list(built_in_cases().values())[:size]]
    return make_suite(name, "scene", description, scene_conditions(budget), tasks)


LISTING = Listing(DATA / "suites.json", _BUILT_IN, load_suite)
