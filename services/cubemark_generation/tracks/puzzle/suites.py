"""Puzzle suites: the built-in ones, and the keys of a suite file."""

import gzip
import json
from collections.abc import Iterable
from functools import cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from pydantic import Field, TypeAdapter, ValidationError

from cubemark_generation.suites.making import make_suite, make_task
from cubemark_generation.tracks.base import BadInputAt, SuiteListing
from cubemark_schema.base import JsonObject, Shape, explain
from cubemark_schema.puzzle.puzzles import SUITE_LEVELS, Puzzle
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_schema.text.yaml_text import plain_keys
from cubemark_tracks.puzzle.families import FAMILIES
from cubemark_tracks.puzzle.generator import numbered_puzzles
from cubemark_tracks.puzzle.prompts import DRAWING, prompt
from cubemark_tracks.puzzle.solving import why_unsound

DATA = Path(__file__).with_name("data")
PUBLIC_SEED = "public"
"""Users' seeds are numbers, so none of them makes the built-in suites."""
MAX_CELLS = 2_000_000
"""The most that the boxes of one file may hold in all, so that reading it stays quick."""

_PUZZLE: TypeAdapter[Puzzle] = TypeAdapter(Puzzle)
_SHIPPED = DATA / "puzzles.jsonl.gz"
_PER_LEVEL = 10
_BUILT_IN = {
    "puzzle-main": (
        ("pack", "pipes"),
        SUITE_LEVELS,
        _PER_LEVEL,
        "Pack pieces and lay pipes, at eight levels. Text only.",
    ),
    "puzzle-pictures": (("copy",), SUITE_LEVELS, _PER_LEVEL, "Copy a build from four pictures, at eight levels."),
    "puzzle-quick": (("pack", "pipes"), SUITE_LEVELS[:6], 2, "A cheap part of puzzle-main, at its first six levels."),
}


class _PuzzleSuiteKeys(Shape):
    puzzles: list[Any] = Field(min_length=1, max_length=5_000)


def read_suite(document: JsonObject, _folder: Path) -> tuple[JsonObject, list[Task]]:
    tasks: dict[str, Task] = {}
    twins: dict[str, str] = {}
    cells = 0
    for index, entry in enumerate(_PuzzleSuiteKeys.model_validate(document).puzzles):
        place = ("puzzles", index)
        task_id, puzzle = _read_entry(entry, index)
        if (cells := cells + prod(puzzle.size)) > MAX_CELLS:
            raise BadInputAt(place, f"The boxes up to here hold more than {MAX_CELLS:,} cells. Split the suite.")
        if task_id in tasks:
            raise BadInputAt(place, f"Two puzzles have the id {task_id!r}. Give each its own.")
        if flaw := why_unsound(puzzle):
            raise BadInputAt(place, f"In the puzzle {task_id!r}, {flaw}.")
        task = tasks[task_id] = puzzle_task(task_id, puzzle)
        if (twin := twins.setdefault(task.hash, task_id)) != task_id:
            raise BadInputAt(place, f"The puzzle {task_id!r} repeats {twin!r}. Keep one; --repeats draws more samples.")
    return _conditions(tasks.values()), list(tasks.values())


def read_generated(material: JsonObject) -> tuple[JsonObject, list[Task]]:
    """The simulation service writes the keys of a suite file."""
    return read_suite(material, Path())


def puzzle_task(task_id: str, puzzle: Puzzle) -> Task:
    stratum = f"{puzzle.family} {puzzle.level or ''}".strip()
    return make_task(task_id, prompt(puzzle), stratum, puzzle.model_dump(mode="json", exclude_none=True))


def shipped_text() -> bytes:
    """The built-in puzzles, which are stored because making them takes several seconds."""
    made = numbered_puzzles(PUBLIC_SEED, list(FAMILIES), SUITE_LEVELS, _PER_LEVEL)
    return "".join(f'["{task_id}",{puzzle.model_dump_json()}]\n' for task_id, puzzle in made).encode()


def write_built_in() -> None:
    """Bring the stored puzzles and the listing up to date."""
    _SHIPPED.write_bytes(gzip.compress(shipped_text(), mtime=0))
    LISTING.write()


def _read_entry(entry: object, index: int) -> tuple[str, Puzzle]:
    place = ("puzzles", index)
    keys = plain_keys(entry) if isinstance(entry, dict) else {}
    family = str(keys.get("family")).strip().lower()
    if family not in FAMILIES:
        raise BadInputAt((*place, "family"), f"Give each puzzle a `family`, from {', '.join(FAMILIES)}.")
    task_id = str(keys.pop("id", f"{family}-{index + 1}")).strip()
    if not (0 < len(task_id) <= 100 and task_id.isprintable()):
        raise BadInputAt((*place, "id"), "Give the puzzle an `id` of 1 to 100 characters, on one line.")
    try:
        return task_id, _PUZZLE.validate_python(keys | {"family": family})
    except ValidationError as error:
        # The first step of an error's place is the family.
        raise BadInputAt(
            (*place, *error.errors()[0]["loc"][1:]),
            f"In the puzzle {task_id!r}, {explain(error, most=3)}. `cubemark puzzle --help` shows a suite file.",
        ) from None


def _conditions(tasks: Iterable[Task]) -> JsonObject:
    """A task's hash covers its whole prompt, so the wording is no condition. How pictures are drawn is one."""
    conditions: JsonObject = {"attempts": 1, "tools": False}
    return (
        conditions | {"drawing": DRAWING} if any(task.reference["family"] == "copy" for task in tasks) else conditions
    )


@cache
def _load(name: str) -> SuiteWithTasks:
    families, levels, count, description = _BUILT_IN[name]
    shipped = dict(map(json.loads, gzip.decompress(_SHIPPED.read_bytes()).splitlines()))
    ids = [f"{family}-{level}-{number}" for level, family, number in product(levels, families, range(1, count + 1))]
    tasks = [puzzle_task(task_id, _PUZZLE.validate_python(shipped[task_id])) for task_id in ids]
    return make_suite(name, "puzzle", description, _conditions(tasks), tasks)


LISTING = SuiteListing(DATA / "suites.json", _BUILT_IN, _load)
