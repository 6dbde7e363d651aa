"""Voxel suites: the built-in ones, and the keys of a suite file."""

import re
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, field_validator

from cubemark_generation.suites.making import make_suite, make_task
from cubemark_generation.tracks.base import BuiltIn
from cubemark_schema.base import JsonObject, Shape, content_hash
from cubemark_schema.suites import Task
from cubemark_schema.text.yaml_text import parse_yaml, plain_keys
from cubemark_schema.voxel.builds import GridSize, PaletteName, VoxelConditions
from cubemark_tracks.voxel.acceptance import minimums
from cubemark_tracks.voxel.instructions import instructions

DATA = Path(__file__).with_name("data")

_BUILT_IN = {
    64: "Thirty prompts on a small grid, where every block counts.",
    256: "Thirty prompts at the standard size.",
    512: "Thirty prompts on the largest grid.",
}


class _Entry(Shape):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    prompt: str = Field(min_length=1, max_length=10_000)
    id: str | None = Field(default=None, min_length=1, max_length=100)
    stratum: str = Field(default="", max_length=100)


class _VoxelSuiteKeys(VoxelConditions):
    grid: GridSize = 256
    palette: PaletteName = "simple"
    prompts: list[_Entry] = Field(min_length=1, max_length=5000)

    @field_validator("palette", mode="before")
    @classmethod
    def _in_any_case(cls, palette: Any) -> Any:
        return palette.lower() if isinstance(palette, str) else palette

    @field_validator("prompts", mode="before")
    @classmethod
    def _text_or_mappings(cls, entries: Any) -> Any:
        if not isinstance(entries, list):
            return entries
        given = [entry for entry in entries if entry is not None]
        mappings = [plain_keys(entry) if isinstance(entry, dict) else {"prompt": entry} for entry in given]
        for number, mapping in enumerate(mappings, 1):
            if "prompt" not in mapping:
                raise ValueError(f"entry {number} has no `prompt`; put quotes around text that holds ': '")
        return mappings

    @field_validator("block_limit")
    @classmethod
    def _possible(cls, limit: int | None, context: Any) -> int | None:
        grid = context.data.get("grid")
        if limit and grid and limit < (least := minimums(grid).blocks):
            raise ValueError(f"no build could pass, since this grid needs at least {least} blocks")
        return limit


def read_suite(document: JsonObject, _folder: Path = DATA) -> tuple[JsonObject, list[Task]]:
    keys = _VoxelSuiteKeys.model_validate(document)
    conditions = VoxelConditions(**keys.model_dump(exclude={"prompts"}))
    wording = conditions.instructions or instructions(conditions)
    tasks = [make_task(entry.id or _id_for(entry.prompt), entry.prompt, entry.stratum) for entry in keys.prompts]
    return conditions.model_dump() | {"instructions": wording}, tasks


def built_in_suites() -> list[BuiltIn]:
    prompts = parse_yaml((DATA / "prompts.yaml").read_text(encoding="utf-8"), "prompts.yaml")
    return [
        BuiltIn.ready(
            make_suite(f"voxel-{grid}", "voxel", description, *read_suite({"grid": grid, "prompts": prompts}))
        )
        for grid, description in _BUILT_IN.items()
    ]


def _id_for(prompt: str) -> str:
    """Depends on the prompt alone, so that adding another renames nothing."""
    words = re.findall(r"[a-z0-9]{1,16}", prompt.lower())[:4]
    return "-".join([*words, content_hash(prompt)[:6]])
