"""The scene track in a run: an agent builds from an empty plate."""

import json
import re

from cubemark_generation.tracks.base import Conversation, GenerationPart, Verdict
from cubemark_generation.tracks.scene.agent import Agent, opening
from cubemark_generation.tracks.scene.baseline import rows_program
from cubemark_generation.tracks.scene.demo import DEMO_ENTRANTS, demo_programs
from cubemark_generation.tracks.scene.history import MOST_CHARACTERS, MOST_PICTURES
from cubemark_generation.tracks.scene.suites import LISTING, QUICK_SUITE
from cubemark_generation.tracks.scene.tasks import DATA, HARNESS, as_suite, read_suite
from cubemark_generation.tracks.scene.tools import Workbench
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Picture, Prompt
from cubemark_schema.scene.runs import Abilities, AgentBudget, SceneConditions, SceneReference
from cubemark_schema.scene.scenes import Scene
from cubemark_schema.suites import Suite, Task
from cubemark_tracks.scene.catalog.assets import plain_term
from cubemark_tracks.scene.storage import store_catalog, store_scene, stored_catalog

_MOST_IDS_NAMED = 400
_MOCK_ASSETS = 12


def solve(runtime: Runtime, given: JsonObject, task: Task, conversation: Conversation) -> Verdict:
    conditions, reference = SceneConditions.model_validate(given), SceneReference.model_validate(task.reference)
    if conditions.harness != HARNESS:
        raise BadInput(f"This suite is for {conditions.harness}, and this release has {HARNESS}. Add its file again.")
    scene = Scene(size_m=reference.case.size_m, packs=reference.packs)
    catalog = stored_catalog(runtime.blobs, scene)
    store_catalog(runtime.blobs, catalog)
    bench = Workbench(runtime, catalog, scene, store_scene(runtime.blobs, scene))
    return Agent(bench, conversation, _budget(given, task)).work(conditions.instructions, _brief(task))


def first_prompt(given: JsonObject, task: Task) -> Prompt:
    instructions = SceneConditions.model_validate(given).instructions
    return opening(instructions, _brief(task), _budget(given, task), Abilities(vision=True, tool_calling=True))


def later_prompts(given: JsonObject, task: Task, _longest_reply: int) -> list[Prompt]:
    first, picture = first_prompt(given, task), Picture(caption="", media_type="image/png", base64="")
    full = first.model_copy(update={"user": first.user + "x" * MOST_CHARACTERS, "pictures": (picture,) * MOST_PICTURES})
    return [full] * (_budget(given, task).tool_calls - 1)


def usd_limit(given: JsonObject) -> float | None:
    return SceneConditions.model_validate(given).budget.usd


def mock_names(suite: Suite) -> list[str]:
    return ["good", "rows", *(DEMO_ENTRANTS if suite.name == QUICK_SUITE else ())]


def mock_reply(name: str, _conditions: JsonObject, task: Task) -> str:
    if name in DEMO_ENTRANTS:
        programs = demo_programs(name, task.id)
    else:
        programs = [
            rows_program(SceneReference.model_validate(task.reference)) if name == "rows" else _mock_program(task)
        ]
    return "".join(f"```js\n{code}```\n" for code in programs) + '```json\n{"tool": "finish"}\n```'


def _mock_program(task: Task) -> str:
    """Sets out the assets that the description names, and then others, in rows."""
    ids = [asset for pack in SceneReference.model_validate(task.reference).assets.values() for asset in pack]
    words = f"_{plain_term(task.prompt)}_"
    ids.sort(key=lambda asset: not re.search(f"_{re.escape(plain_term(asset))}(e?s)?_", words))
    program = (DATA / "mock.js").read_text(encoding="utf-8")
    return f"const ASSETS = {json.dumps(ids[:_MOCK_ASSETS])};\n{program}"


def _budget(given: JsonObject, task: Task) -> AgentBudget:
    budget = SceneConditions.model_validate(given).budget
    own = SceneReference.model_validate(task.reference).case.budget
    return budget.model_copy(
        update={"tool_calls": own.tool_calls or budget.tool_calls, "minutes": own.wall_minutes or budget.minutes}
    )


def _brief(task: Task) -> str:
    """All that an agent learns of its case."""
    reference = SceneReference.model_validate(task.reference)
    packs = [
        f"{name}: {', '.join(ids) if len(ids) <= _MOST_IDS_NAMED else f'{len(ids):,} assets'}"
        for name, ids in reference.assets.items()
    ]
    plate = f"The plate is {reference.case.size_m:g} m square, and empty. The assets, by pack:"
    return "\n".join(["Build this scene:", "", task.prompt, "", plate, *packs])


PART = GenerationPart(
    LISTING.read, read_suite, first_prompt, solve, mock_names, mock_reply, later_prompts, usd_limit, as_suite
)
