"""A case with its catalog, from a file of ours or from a Code4Scene task.yaml."""

import json
from pathlib import Path
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.text.reading import MEGABYTE, decode_text, read_bytes, read_text
from cubemark_schema.text.yaml_text import parse_yaml
from cubemark_tracks.scene.cases import case_of_task, check_case, parse_case
from cubemark_tracks.scene.catalog import PACK_NAMES, Catalog, Pack, builtin_catalog, parse_pack, stand_in_catalog
from cubemark_tracks.scene.catalog.packs import MAX_PACK_BYTES
from cubemark_tracks.scene.requirements import Requirements, parse_requirements
from cubemark_tracks.scene.tasks import parse_task

MAX_CASE_BYTES = 8 * MEGABYTE


def is_code4scene_task(document: Any) -> bool:
    return isinstance(document, dict) and "kind" in document and "inputs" in document


class CaseReader:
    """Reads each pack file once, however many cases name it."""

    def __init__(self) -> None:
        self._packs: dict[Path, Pack] = {}

    def from_file(self, path: Path) -> tuple[SceneCase, Catalog]:
        data = read_bytes(path, MAX_CASE_BYTES)
        document = parse_yaml(decode_text(data, str(path)), str(path))
        if is_code4scene_task(document):
            return _from_task(data, path)
        return self.from_document(document, path.parent, str(path))

    def from_document(self, document: Any, folder: Path, source: str) -> tuple[SceneCase, Catalog]:
        case = parse_case(document, source)
        catalog = Catalog(dict.fromkeys(self._pack(name, folder) for name in case.packs))
        check_case(case, catalog)
        return case, catalog

    def _pack(self, name: str, folder: Path) -> Pack:
        path = folder / Path(name).expanduser()
        if name.lower() in PACK_NAMES or not (path.suffix or path.is_file()):
            return builtin_catalog([name.lower()]).packs[0]
        if path not in self._packs:
            self._packs[path] = parse_pack(read_bytes(path, MAX_PACK_BYTES), str(path))
        return self._packs[path]


def _from_task(data: bytes, path: Path) -> tuple[SceneCase, Catalog]:
    task = parse_task(data, str(path))
    requirements = _requirements(path.parent / task.requirements_path) if task.requirements_path else None
    return case_of_task(task, requirements), stand_in_catalog(task)


def _requirements(path: Path) -> Requirements:
    try:
        return parse_requirements(json.loads(read_text(path, MAX_CASE_BYTES)), str(path))
    except (ValueError, RecursionError):
        raise BadInput(f"{path} is not valid JSON. Give the task's own requirement bundle.") from None
