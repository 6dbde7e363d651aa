"""Measure how well language models reason about space.

The names in `__all__` are the public Python API. Every other module and package may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cubemark.api import build, compare, estimate, export, load_results, run
    from cubemark.submissions.submitting import fetch_tasks, submit, validate_submission
    from cubemark.submissions.verifying import verify
    from cubemark_schema.errors import BadInput, CubemarkError
    from cubemark_schema.models import ModelSpec, Price
    from cubemark_tracks.grid.rewards import grid_reward

__all__ = [
    "BadInput",
    "CubemarkError",
    "ModelSpec",
    "Price",
    "build",
    "compare",
    "estimate",
    "export",
    "fetch_tasks",
    "grid_reward",
    "load_results",
    "run",
    "submit",
    "validate_submission",
    "verify",
]

_MODULES = {
    "BadInput": "cubemark_schema.errors",
    "CubemarkError": "cubemark_schema.errors",
    "ModelSpec": "cubemark_schema.models",
    "Price": "cubemark_schema.models",
    "grid_reward": "cubemark_tracks.grid.rewards",
    "fetch_tasks": "cubemark.submissions.submitting",
    "submit": "cubemark.submissions.submitting",
    "validate_submission": "cubemark.submissions.submitting",
    "verify": "cubemark.submissions.verifying",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, because the command lives in this package too and has to start quickly.
    if name not in __all__:
        raise AttributeError(f"module 'cubemark' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "cubemark.api")), name)


def __dir__() -> list[str]:
    return __all__
