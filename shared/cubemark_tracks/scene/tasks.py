"""A scene task in Code4Scene's `task.yaml` format."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_schema.text.reading import decode_text
from cubemark_schema.text.yaml_text import parse_yaml
from cubemark_tracks.scene.formulas import Json, as_list, as_object, is_number

_END_OF_DESCRIPTION = re.compile(r"\n[ \t]*\n[ \t]*=== (?:ASSET PALETTE|GROUND) ===")
_SIZE = re.compile(r"(\d+(?:\.\d+)?)x(\d+(?:\.\d+)?)x(\d+(?:\.\d+)?) m")


@dataclass(frozen=True)
class PaletteEntry:
    id: str
    name: str
    category: str
    size_m: tuple[float, float, float]
    """Width, depth and height. Any may be 0."""
    spawn_path: str


@dataclass(frozen=True)
class Code4SceneTask:
    id: str
    sha256: str
    prompt: str
    packs: list[str]
    size_m: float | None
    budget: Json
    """`tool_calls` and `wall_minutes`, as far as they are given."""
    minimum_actor_count: int
    requirements_path: str | None
    """From the task's folder."""

    @property
    def description(self) -> str:
        return description_of(self.prompt)

    @property
    def palette(self) -> list[PaletteEntry]:
        entries = []
        for line in self.prompt.splitlines():
            cells = [cell.strip() for cell in line.split("|")]
            if len(cells) == 5 and cells[0].startswith("- ") and (size := _SIZE.fullmatch(cells[3])):
                width, depth, height = map(float, size.groups())
                entries.append(PaletteEntry(cells[0][2:].strip(), cells[1], cells[2], (width, depth, height), cells[4]))
        return entries


def description_of(prompt: str) -> str:
    """The part of a prompt that describes the scene."""
    return _END_OF_DESCRIPTION.split(prompt.strip(), maxsplit=1)[0].strip()


def parse_task(data: bytes, source: str) -> Code4SceneTask:
    document = as_object(parse_yaml(decode_text(data, source), source))
    inputs, listed = as_object(document.get("inputs")), as_list(document.get("verifiers"))
    packs = as_list(as_object(document.get("assets")).get("packs"))
    verifiers = {each["name"]: each for each in listed if _is_text(as_object(each).get("name"))}
    minimum = verifiers.get("candidate_integrity", {}).get("minimum_actor_count", 1)
    requirements_path = verifiers.get("semantic_requirements", {}).get("verification_bundle")
    needs = {
        "an id": _is_text(document.get("id")),
        "kind: scene_generation": document.get("kind") == "scene_generation",
        "inputs.prompt": _is_text(inputs.get("prompt")),
        "inputs.init_map": _is_text(inputs.get("init_map")),
        "one or more names under assets.packs": bool(packs) and all(map(_is_text, packs)),
        "a list of verifiers, each with a name of its own": bool(listed) and len(verifiers) == len(listed),
        "a whole number, from 0, as minimum_actor_count": type(minimum) is int and minimum >= 0,
    }
    if lacking := [need for need, met in needs.items() if not met]:
        raise BadInput(f"{source} is not a text-to-scene task. It needs {'; '.join(lacking)}.")
    return Code4SceneTask(
        id=document["id"],
        sha256=hashlib.sha256(data).hexdigest(),
        prompt=inputs["prompt"],
        packs=packs,
        size_m=inputs["size_m"] if is_number(inputs.get("size_m")) else None,
        budget=as_object(inputs.get("budget")),
        minimum_actor_count=minimum,
        requirements_path=requirements_path if _is_text(requirements_path) else None,
    )


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())
