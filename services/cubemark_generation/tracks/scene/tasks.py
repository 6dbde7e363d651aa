"""Scene cases as a suite's tasks, the conditions that an agent works under, and the keys of a suite file."""

from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from cubemark_generation.suites.making import make_task
from cubemark_generation.tracks.scene.case_files import CaseReader, is_code4scene_task
from cubemark_schema.base import JsonObject, Shape, checked
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.runs import AgentBudget, SceneConditions, SceneReference
from cubemark_schema.suites import Task
from cubemark_schema.text.yaml_text import plain_keys
from cubemark_tracks.scene.building import API_TEXT, empty_scene
from cubemark_tracks.scene.catalog import PACK_NAMES, Catalog, builtin_catalog
from cubemark_tracks.scene.storage import MemoryStore, store_catalog

DATA = Path(__file__).with_name("data")

HARNESS = "cubemark-agent.v1"
"""Any change to the tools, to what they answer or to the trimming of a history makes a new version."""

INSTRUCTIONS = f"""\
You build a 3D scene from a description, by placing assets from a catalog on an empty plate.

The scene is scored on three things: whether it holds what the description asks for, in the numbers, colours and \
arrangement given; how convincing and complete it looks from its four corners; and whether it is physically sound, \
with nothing floating, passing through something else or off the plate. An actor is whatever its asset is: the ids \
that you give mean nothing to the score.

Work in steps: look up assets, build, check your work, and mend what is wrong. Call finish when you are done. Every \
tool call counts against your budget, and when any part of the budget ends, the scene is scored as it stands.

{API_TEXT}"""


class _SceneSuiteKeys(Shape):
    cases: list[Any] = Field(min_length=1, max_length=5000)
    """Each is a case, or the path of a case file or a task.yaml."""
    packs: list[str] | None = None
    size_m: float | None = None
    """With `packs`, for the cases that are written here and give none."""
    budget: AgentBudget = AgentBudget()

    @field_validator("cases", mode="before")
    @classmethod
    def _without_blanks(cls, cases: Any) -> Any:
        return [case for case in cases if case is not None] if isinstance(cases, list) else cases

    @field_validator("budget", mode="before")
    @classmethod
    def _in_any_spelling(cls, budget: Any) -> Any:
        return plain_keys(budget) if isinstance(budget, dict) else budget


def scene_conditions(budget: AgentBudget) -> JsonObject:
    return SceneConditions(budget=budget, harness=HARNESS, instructions=INSTRUCTIONS).model_dump(mode="json")


def scene_task(case: SceneCase, catalog: Catalog | None = None, stratum: str = "") -> Task:
    """With no catalog, its packs are built in. Its hash covers their content, but neither its id nor any path."""
    catalog = catalog or builtin_catalog(case.packs)
    checked(AgentBudget, tool_calls=case.budget.tool_calls or 1, minutes=case.budget.wall_minutes or 1)
    packs = sorted(catalog.packs, key=lambda pack: pack.name)
    reference = SceneReference(
        case=case.model_copy(update={"id": "case", "packs": [pack.name for pack in packs]}),
        packs=empty_scene(catalog, case.size_m).packs,
        assets={pack.name: [asset.id for asset in pack.assets] for pack in packs},
    )
    return make_task(case.id, case.description, stratum, reference.model_dump(mode="json", exclude_none=True))


def as_suite(document: dict[str, Any], path: Path) -> dict[str, Any] | None:
    """A file with `cases` is a scene suite, and a single case or a task.yaml is a suite of one."""
    if "cases" in document:
        return document
    if is_code4scene_task(document) or {"packs", "description"} <= document.keys():
        return {"name": document.get("id", path.stem), "cases": [path.name]}
    return None


def read_suite(document: JsonObject, folder: Path) -> tuple[JsonObject, list[Task]]:
    keys, reader, files = _SceneSuiteKeys.model_validate(document), CaseReader(), MemoryStore()
    shared = keys.model_dump(include={"packs", "size_m"}, exclude_none=True)
    tasks = []
    for number, entry in enumerate(keys.cases, 1):
        if isinstance(entry, str):
            case, catalog = reader.from_file(folder / Path(entry).expanduser())
        else:
            given = shared | plain_keys(entry) if isinstance(entry, dict) else entry
            case, catalog = reader.from_document(given, folder, f"Case {number}")
        own = [p for p in catalog.packs if p.name not in PACK_NAMES or p is not builtin_catalog([p.name]).packs[0]]
        store_catalog(files, Catalog(own))
        tasks.append(scene_task(case, catalog).model_copy(update={"files": files}))
    return scene_conditions(keys.budget), tasks
