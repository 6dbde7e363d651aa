"""The grid track in a run: one question, one answer, no tools and no repair."""

from typing import Any

from cubemark_generation.tracks.base import GenerationPart, ask_once
from cubemark_generation.tracks.grid.suites import LISTING, read_generated, read_suite
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Prompt
from cubemark_schema.suites import Suite, Task
from cubemark_tracks.grid.track import PART as RULE
from cubemark_tracks.grid.worlds import World


def first_prompt(_conditions: JsonObject, task: Task) -> Prompt:
    return Prompt(user=task.prompt)


def mock_names(_suite: Suite) -> list[str]:
    return ["good", "copy"]


def mock_reply(name: str, _conditions: JsonObject, task: Task) -> str:
    reference: dict[str, Any] = task.reference
    world = World(tuple(reference["shape"]), tuple(reference["values"]))
    return world.state_text(reference["final" if name == "good" else "initial"])


PART = GenerationPart(
    LISTING.read,
    read_suite,
    first_prompt,
    ask_once(RULE, first_prompt),
    mock_names,
    mock_reply,
    read_generated=read_generated,
)
