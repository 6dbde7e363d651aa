"""All that the command may use of this service. Each name is imported on first use."""

from pathlib import Path
from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark_web.app import create_app
else:
    __getattr__ = import_on_use(__name__)

STATIC = Path(__file__).with_name("static")
