"""Measure how well language models reason about space.

The names in `__all__` are the public Python API. Every other module and package may change.
"""

from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark.api import build, compare, estimate, export, load_results, run
    from cubemark.harnesses import inspect_tools
    from cubemark.submissions.submitting import fetch_tasks, submit, validate_submission
    from cubemark.submissions.verifying import verify
    from cubemark.suites import load_suite
    from cubemark.training import training_stream
    from cubemark_schema.errors import BadInput, CubemarkError
    from cubemark_schema.models import ModelSpec, Price
    from cubemark_tracks.grid.rewards import grid_reward
else:
    __getattr__ = import_on_use(__name__)  # The command lives in this package too, and has to start quickly.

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
    "inspect_tools",
    "load_results",
    "load_suite",
    "run",
    "submit",
    "training_stream",
    "validate_submission",
    "verify",
]


def __dir__() -> list[str]:
    return __all__
