"""All that the command may use of this service. Each name is imported on first use."""

from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark_sandbox.runner import run_program
    from cubemark_sandbox.scene_runner import run_edit
else:
    __getattr__ = import_on_use(__name__)
