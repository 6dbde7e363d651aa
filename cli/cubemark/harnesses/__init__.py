"""Adapters for Inspect and lm-eval. Each is a thin layer over `load_suite`, and needs an extra."""

import mmap
from pathlib import Path
from typing import TYPE_CHECKING

from cubemark.extras import require_extra

if TYPE_CHECKING:
    from inspect_ai.tool import ToolSource


def is_inspect_log(path: Path) -> bool:
    """A `.eval` file, or what `--log-format json` writes. Telling needs no extra."""
    if path.suffix.lower() != ".json" or not path.stat().st_size:
        return path.suffix.lower() == ".eval"
    # An answer that mentions this key does not match, since its quotes are escaped.
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return any(data.find('"eval_id"'.encode(encoding)) >= 0 for encoding in ("utf-8", "utf-16-le"))


def inspect_tools() -> "ToolSource":
    """The current scene case's tools, for an Inspect agent: `react(tools=[cubemark.inspect_tools()], submit=False)`."""
    require_extra("inspect", "inspect_ai", "An Inspect agent")
    from cubemark.harnesses.inspect_scenes import SceneTools

    return SceneTools()
