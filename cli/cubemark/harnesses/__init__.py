"""Adapters for Inspect and lm-eval. Each is a thin layer over `load_suite`, and needs an extra."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from cubemark.extras import require_extra

if TYPE_CHECKING:
    from inspect_ai.tool import ToolSource

_START_BYTES = 4096


def is_inspect_log(path: Path) -> bool:
    """A `.eval` file, or what `--log-format json` writes. Telling needs no extra."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return path.suffix.lower() == ".eval"
    with path.open("rb") as file:
        start = file.read(_START_BYTES).replace(b"\0", b"")  # UTF-16 has a zero beside each of these letters.
    return bool(re.search(rb'"eval"\s*:\s*{', start))


def inspect_tools() -> "ToolSource":
    """The current scene case's tools, for an Inspect agent: `react(tools=[cubemark.inspect_tools()], submit=False)`."""
    require_extra("inspect", "inspect_ai", "An Inspect agent")
    from cubemark.harnesses.inspect_scenes import SceneTools

    return SceneTools()
