"""The built-in scene suites. Their cases are stored as data, so that no change to the generator can alter them."""

from functools import cache

from cubemark_generation.suites.making import make_suite
from cubemark_generation.tracks.base import SuiteListing
from cubemark_generation.tracks.scene.tasks import DATA, scene_conditions, scene_task
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.runs import AgentBudget
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.text.yaml_text import parse_yaml
from cubemark_tracks.scene.cases import parse_case

QUICK_SUITE = "scene-quick"
PUBLIC_SEED = 0
"""The seed from which the generator made the cases of scene-full-2."""

_QUICK_CASES = 5
_FULL_SUITES = {
    "scene-full": "The 20 cases of scene-research, and 140 from a seeded generator.",
    "scene-full-2": "The 20 cases of scene-research, and 140 generated places, each proved to be solvable.",
}
_DESCRIPTIONS = {
    "scene-research": "Twenty open-ended scenes, from a bedroom to a whole town.",
    QUICK_SUITE: "Five cases of scene-research, on a small budget.",
    **_FULL_SUITES,
}


@cache
def written_cases() -> list[SceneCase]:
    written = parse_yaml((DATA / "cases.yaml").read_text(encoding="utf-8"), "cases.yaml")
    return [parse_case(case, "cases.yaml") for case in written]


def generated_cases(suite: str) -> list[SceneCase]:
    return list(map(SceneCase.model_validate_json, (DATA / f"{suite}.jsonl").read_bytes().splitlines()))


@cache
def built_in_cases() -> dict[str, SceneCase]:
    """The cases of every built-in suite, by id."""
    generated = [case for suite in _FULL_SUITES for case in generated_cases(suite)]
    return {case.id: case for case in written_cases() + generated}


@cache
def load_suite(name: str) -> SuiteWithTasks:
    cases, budget = written_cases(), AgentBudget(usd=50)
    if name == QUICK_SUITE:
        cases, budget = cases[:_QUICK_CASES], AgentBudget(tool_calls=20, minutes=15, usd=3)
    elif name in _FULL_SUITES:
        cases = cases + generated_cases(name)
    tasks = [scene_task(case, stratum=case.packs[0]) for case in cases]
    return make_suite(name, "scene", _DESCRIPTIONS[name], scene_conditions(budget), tasks)


LISTING = SuiteListing(DATA / "suites.json", _DESCRIPTIONS, load_suite)
