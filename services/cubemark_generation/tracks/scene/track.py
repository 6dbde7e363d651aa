"""The scene track in a run: an agent builds from an empty plate."""

import json
import re

from cubemark_generation.tracks.base import Conversation, GenerationPart, SampleVerdict
from cubemark_generation.tracks.scene.agent import opening_prompt, run_agent
from cubemark_generation.tracks.scene.baseline import rows_program
from cubemark_generation.tracks.scene.demo import DEMO_ENTRANTS, demo_programs
from cubemark_generation.tracks.scene.episodes import Briefing, Episode
from cubemark_generation.tracks.scene.history import MOST_CHARACTERS, MOST_PICTURES
from cubemark_generation.tracks.scene.suites import LISTING, QUICK_SUITE
from cubemark_generation.tracks.scene.tasks import DATA, as_suite, read_suite
from cubemark_generation.tracks.scene.tools import SceneBackend
from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Picture, Prompt
from cubemark_schema.scene.runs import SceneConditions, SceneReference
from cubemark_schema.suites import Suite, Task
from cubemark_tracks.scene.catalog.assets import plain_term
from cubemark_tracks.scene.storage import store_catalog

_MOCK_ASSETS = 12


def solve(runtime: Runtime, given: JsonObject, task: Task, conversation: Conversation) -> SampleVerdict:
    backend = SceneBackend(
        runtime.blobs, runtime.client(SandboxClient).edit_scene, runtime.client(ExportClient).render_scene
    )
    vision = conversation.abilities.vision
    episode = Episode(backend, given, task, seed=conversation.seed, vision=vision, remember=conversation.remember)
    store_catalog(runtime.blobs, episode.editor.catalog)
    return run_agent(episode, conversation)


def first_prompt(given: JsonObject, task: Task) -> Prompt:
    return opening_prompt(Briefing.of(given, task))


def later_prompts(given: JsonObject, task: Task, _longest_reply: int) -> list[Prompt]:
    first, picture = first_prompt(given, task), Picture(caption="", media_type="image/png", base64="")
    full = first.model_copy(update={"user": first.user + "x" * MOST_CHARACTERS, "pictures": (picture,) * MOST_PICTURES})
    return [full] * (Briefing.of(given, task).budget.tool_calls - 1)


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


def file_keys(task: Task) -> list[str]:
    return [f"packs/{pack.hash}" for pack in SceneReference.model_validate(task.reference).packs]


PART = GenerationPart(
    LISTING.read,
    read_suite,
    first_prompt,
    solve,
    mock_names,
    mock_reply,
    later_prompts,
    usd_limit,
    as_suite,
    file_keys=file_keys,
)
