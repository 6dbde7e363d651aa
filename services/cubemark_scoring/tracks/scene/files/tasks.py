"""Reading a scene task from a case file or a Code4Scene task file, and the packs that it names."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cubemark_schema.base import content_hash
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.text.reading import MEGABYTE, decode_text, read_bytes
from cubemark_schema.text.yaml_text import parse_yaml
from cubemark_scoring.tracks.scene.files.bundles import read_requirements, read_task
from cubemark_tracks.scene.cases import case_of_task, check_case, parse_case
from cubemark_tracks.scene.catalog import Catalog, Pack, builtin_catalog, parse_pack, stand_in_catalog
from cubemark_tracks.scene.catalog.packs import MAX_PACK_BYTES
from cubemark_tracks.scene.requirements import Requirements
from cubemark_tracks.scene.tasks import Code4SceneTask, parse_task

STAND_IN_WARNING = "Boxes stand in for the task's assets, so its scores are not comparable with Code4Scene's."

_CODE4SCENE_KEY = re.compile(r"""(^|[{,])[ \t]*["']?(inputs|verifiers)["']?[ \t]*:""", re.MULTILINE)


@dataclass(frozen=True)
class GivenTask:
    """One task, as each of the two rule sets sees it. Other files are read only when they are needed."""

    task: Code4SceneTask
    folder: Path
    own_case: SceneCase | None = None

    @cached_property
    def requirements(self) -> Requirements | None:
        return read_requirements(self.task, self.folder)

    @cached_property
    def case(self) -> SceneCase:
        return self.own_case or case_of_task(self.task, self.requirements)

    @cached_property
    def catalog(self) -> Catalog:
        if not self.own_case:
            return stand_in_catalog(self.task)
        catalog = Catalog(read_pack(name, self.folder) for name in dict.fromkeys(self.own_case.packs))
        check_case(self.own_case, catalog)
        return catalog


def read_given_task(path: Path) -> GivenTask:
    data = read_bytes(path, 4 * MEGABYTE)
    text = decode_text(data, str(path))
    if _CODE4SCENE_KEY.search(text):
        return GivenTask(read_task(path), path.parent)
    return task_of(parse_case(parse_yaml(text, str(path)), str(path)), path.parent, hashlib.sha256(data).hexdigest())


def task_of(case: SceneCase, folder: Path = Path(), sha256: str | None = None) -> GivenTask:
    task = Code4SceneTask(
        id=case.id,
        sha256=sha256 or content_hash(case.model_dump(mode="json")),
        prompt=case.description,
        packs=case.packs,
        size_m=case.size_m,
        budget=case.budget.model_dump(exclude_none=True),
        minimum_actor_count=1,
        requirements_path=None,
    )
    return GivenTask(task, folder, case)


def read_pack(name: str, folder: Path = Path()) -> Pack:
    """A built-in pack, a pack file, or stand-ins for the assets of a Code4Scene task."""
    path = folder / name
    if not path.suffix and not path.is_file():
        return builtin_catalog([name.lower()]).packs[0]
    data = read_bytes(path, MAX_PACK_BYTES)
    if path.suffix.lower() in (".yaml", ".yml"):
        return stand_in_catalog(parse_task(data, str(path))).packs[0]
    return parse_pack(data, str(path))
