"""A user's own suite, from a YAML file."""

import re
from collections.abc import Sequence
from pathlib import Path

import yaml
from pydantic import ConfigDict, Field, ValidationError, field_validator

from cubemark_generation.suites.making import make_suite
from cubemark_generation.tracks import generation_part
from cubemark_generation.tracks.base import BadInputAt
from cubemark_schema.base import JsonObject, Shape, explain
from cubemark_schema.errors import BadInput
from cubemark_schema.suites import SUITE_NAME_PATTERN, SuiteWithTasks
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_schema.text.yaml_text import parse_yaml, plain_keys
from cubemark_schema.tracks import TRACKS, VOXEL

_SUFFIXES = (".yaml", ".yml", ".json")
MAX_FILE_BYTES = 2 * MEGABYTE


class _Heading(Shape):
    """The keys that every track's files have. The others are the track's to read."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    name: str
    description: str = Field(default="", max_length=500)
    track: str = VOXEL.name
    private: bool | None = None
    """If left out, only a suite that reads its tasks from `data` is: they may be a held-out set."""

    @field_validator("name")
    @classmethod
    def _fit_for_an_address(cls, name: str) -> str:
        name = "-".join(name.lower().split())
        if not re.fullmatch(SUITE_NAME_PATTERN, name):
            raise ValueError("give a name of up to 64 letters, digits, dots, dashes and underscores")
        return name

    @field_validator("track")
    @classmethod
    def _known(cls, track: str) -> str:
        if track.lower() not in TRACKS:
            raise ValueError(f"choose from {', '.join(TRACKS)}")
        return track.lower()


def is_suite_file(name_or_file: str | Path) -> bool:
    """Whether a user means a file, and not the name of a suite."""
    return isinstance(name_or_file, Path) or "/" in name_or_file or Path(name_or_file).suffix.lower() in _SUFFIXES


def read_suite_file(path: Path, *, demo: bool = False) -> SuiteWithTasks:
    text = read_text(path, MAX_FILE_BYTES)
    document = parse_yaml(text, str(path))
    if not isinstance(document, dict):
        raise BadInput(f"{path} is not a suite. Give it the keys `grid`, `palette` and `prompts`.")
    try:
        heading = _Heading.model_validate({"name": path.stem} | _with_track(plain_keys(document), path))
        keys = heading.model_extra or {}
        conditions, tasks = generation_part(heading.track).read_suite(keys, path.parent)
        private = "data" in keys if heading.private is None else heading.private
        return make_suite(
            heading.name, heading.track, heading.description, conditions, tasks, private=private, demo=demo
        )
    except ValidationError as error:
        raise BadInput(f"{path}: {explain(error)}. `cubemark suites add --help` shows a suite file.") from None
    except BadInputAt as error:
        raise BadInput(f"{path}, line {_line_of(error.place, text)}: {error}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _line_of(place: Sequence[str | int], text: str) -> int:
    """The line of a place in a YAML document, or of the nearest place around it that exists."""
    node = marked = yaml.compose(text, yaml.SafeLoader)
    for step in place:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = marked = node.value[step]
        elif isinstance(node, yaml.MappingNode):
            pairs = (pair for pair in node.value if step in (pair[0].value, *plain_keys({str(pair[0].value): 0})))
            marked, node = next(pairs, (marked, None))
    return marked.start_mark.line + 1 if marked else 1


def _with_track(document: JsonObject, path: Path) -> JsonObject:
    """Fill in the track of a file that does not name one, if a track knows the file by its keys."""
    for track in TRACKS:
        if found := generation_part(track).recognise_file(document, path):
            return {"track": track, **found}
    return document
