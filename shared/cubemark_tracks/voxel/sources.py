"""Deciding what a pasted or saved text is: a program in some wrapping, or build JSON."""

import json
import re
from dataclasses import dataclass

from cubemark_tracks.voxel.javascript import places_blocks
from cubemark_tracks.voxel.replies import NoProgram, Program, find_program

_BLOCKS_LIST = re.compile(r'"(?:blocks|boxes|lines)"\s*+:\s*+\[')
_OBJECT_START = re.compile(r'\{\s*+"')
_WRAPPED = re.compile(r'\s*+(?:\{\s*+"|```)')
_BUILD_START = re.compile(
    r'\s*+(?:```\w*+\s*+)?\{\s*+(?:"version"\s*+:[^,{]*+,\s*+)?"(?:blocks|boxes|lines)"\s*+:', re.IGNORECASE
)
_MAX_OBJECTS = 100
_LARGE_CHARACTERS = 4_000_000


@dataclass(frozen=True)
class BuildJson:
    """Text for `read_build_json`, not yet checked."""

    text: str


def identify(text: str, *, script: bool = False) -> Program | BuildJson:
    """A program wins over build JSON beside it. Raises `NoProgram` if the text holds neither.

    `script` says that the text is meant as JavaScript, as a .js file is. It is then run as it stands, however little it
    looks like a program, unless it is plainly JSON or Markdown.
    """
    text = text.removeprefix("\ufeff")
    if script and not _WRAPPED.match(text):
        return Program(text)
    if not _BLOCKS_LIST.search(text):
        return find_program(text)
    outermost = text[text.find("{") : text.rfind("}") + 1]
    # No reply is this long, and searching hundreds of megabytes for one would take far longer than building them.
    if len(text) > _LARGE_CHARACTERS:
        return BuildJson(outermost)

    builds, rest = _take_builds(text)
    if builds:
        return find_program(text) if _holds_program(rest) else BuildJson(max(builds, key=lambda build: build[0])[1])
    # Broken build JSON is still build JSON, and its reader can say what is wrong with it.
    if _BUILD_START.match(text) or not _holds_program(text):
        return BuildJson(outermost)
    return find_program(text)


def _take_builds(text: str) -> tuple[list[tuple[int, str]], str]:
    """Each object that has a version and blocks, with how many blocks; and the text without those objects."""
    builds, rest, kept_from, position = [], [], 0, 0
    for _ in range(_MAX_OBJECTS):
        if not (opening := _OBJECT_START.search(text, position)):
            break
        try:
            found, position = json.JSONDecoder().raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            position = max(error.pos, opening.end())
            continue
        except (RecursionError, ValueError):
            break
        if found.get("version") == "1.0" and isinstance(found.get("blocks"), list):
            builds.append((len(found["blocks"]), text[opening.start() : position]))
            rest.append(text[kept_from : opening.start()] + "{}")
            kept_from = position
    return builds, "".join(rest) + text[kept_from:]


def _holds_program(text: str) -> bool:
    try:
        return places_blocks(find_program(text).code)
    except NoProgram:
        return False
