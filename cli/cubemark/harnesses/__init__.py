"""Adapters for Inspect and lm-eval. Each is a thin layer over `load_suite`, and needs an extra."""

from typing import TYPE_CHECKING

from cubemark.extras import require_extra

if TYPE_CHECKING:
    from inspect_ai.tool import ToolSource


def inspect_tools() -> "ToolSource":
    """The current scene case's tools, for an Inspect agent: `react(tools=[cubemark.inspect_tools()], submit=False)`."""
    require_extra("inspect", "inspect_ai", "An Inspect agent")
    from cubemark.harnesses.inspect_scenes import SceneTools

    return SceneTools()
