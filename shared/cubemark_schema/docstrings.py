"""Reading the docstrings that follow a class's fields, for JSON Schemas."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise


def field_docstrings(shape: type) -> dict[str, str]:
    """By field name. An inherited field keeps its docstring, unless a subclass declares the field again."""
    found: dict[str, str] = {}
    for owner in reversed(shape.__mro__):
        if fields := inspect.get_annotations(owner):
            found = {name: text for name, text in found.items() if name not in fields}
            found |= _in_module(owner.__module__).get(owner.__name__, {})
    return found


@cache
def _in_module(module: str) -> dict[str, dict[str, str]]:
    if module.startswith("pydantic"):
        return {}
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except (OSError, TypeError, KeyError):  # It has no source file.
        return {}
    return {node.name: _in_class(node) for node in tree.body if isinstance(node, ast.ClassDef)}


def _in_class(definition: ast.ClassDef) -> dict[str, str]:
    found = {}
    for statements in pairwise(definition.body):
        match statements:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                found[name] = inspect.cleandoc(text)
    return found
