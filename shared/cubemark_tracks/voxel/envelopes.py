"""Find `voxel.exec` envelopes in text that is only roughly JSON.

The scan looks for `"key": value` pairs and braces and skips all else, so a stray quote or brace in the prose, a
trailing comma or a missing last brace loses nothing.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

TOOL = "voxel.exec"

_TOKEN = re.compile(
    r"""
      [{}]
    | "(?P<key>[\w$.-]++)"\s*+:\s*+
      (?: "(?P<string>(?:[^"\\]++|\\.)*+)(?P<closed>"(?=\s*+(?:,\s*+["}]|[}`]|\Z)))? | (?P<other>[^\s,{}"]++) )?
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""(?P<kept>\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))|(?<=\w)\\'(?=[a-z])|\\(?P<needless>['`$\n])|\\""")
_WRAPPERS = ("arguments", "input", "parameters")
_MAX_WRAPPING = 3


@dataclass
class Envelope:
    """An object with a `code` member. Its values are as written: unchecked, and text even when they are numbers."""

    start: int
    values: dict[str, str] = field(default_factory=dict)
    strings: set[str] = field(default_factory=set)
    """The keys whose values are properly closed strings."""


def find_envelopes(text: str, wrapping: int = 0) -> Iterator[Envelope]:
    for parent, found in _objects(text):
        if "code" in found.values:
            if parent and "tool" in parent.values:
                found.values.setdefault("tool", parent.values["tool"])
            yield found
        elif wrapping < _MAX_WRAPPING:
            for key in _WRAPPERS:
                if key in found.strings:
                    for inner in find_envelopes(found.values[key], wrapping + 1):
                        yield replace(inner, start=found.start)


def _objects(text: str) -> list[tuple[Envelope | None, Envelope]]:
    """Every object that has members, with the object around it."""
    objects = []
    # An opening brace stays a bare position until it has a member, which most braces in prose never do.
    open_objects: list[Envelope | int] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            open_objects.append(token.start())
        elif token[0] == "}":
            del open_objects[-1:]
        elif open_objects:
            current = open_objects[-1]
            if isinstance(current, int):
                parent = open_objects[-2] if len(open_objects) > 1 else None
                current = open_objects[-1] = Envelope(current)
                objects.append((parent if isinstance(parent, Envelope) else None, current))
            _add_member(current, token)
    return objects


def _add_member(envelope: Envelope, token: re.Match[str]) -> None:
    key = token["key"]
    if token["string"] is None:
        envelope.values[key] = token["other"] or "{...}"
    else:
        envelope.values[key] = _unescape(token["string"])
    if token["closed"]:
        envelope.strings.add(key)


def _unescape(string: str) -> str:
    if "\\" not in string:
        return string
    decoded: str = json.loads(f'"{_ESCAPE.sub(_repair_escape, string)}"', strict=False)
    # Half of a surrogate pair could be neither stored nor sent on.
    return decoded.encode(errors="replace").decode()


def _repair_escape(match: re.Match[str]) -> str:
    """Drop a backslash that JSON did not need; keep one that was meant for JavaScript, as in /\\d/ or 'it\\'s'."""
    return match["kept"] or match["needless"] or "\\" + match[0]
