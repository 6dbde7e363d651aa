"""Modules that list names from other modules, and import each on first use, so that a command starts quickly."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any


def import_on_use(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for the module, which supplies the names that it imports under `if TYPE_CHECKING`."""

    def supply(name: str) -> Any:
        if name.startswith("__") or name not in _origins(module):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        origin, original = _origins(module)[name]
        return getattr(import_module(origin), original)

    return supply


@cache
def _origins(module: str) -> dict[str, tuple[str, str]]:
    loader: Any = sys.modules[module].__loader__
    imports = (node for node in ast.walk(ast.parse(loader.get_source(module))) if isinstance(node, ast.ImportFrom))
    return {alias.asname or alias.name: (str(node.module), alias.name) for node in imports for alias in node.names}
