"""YAML that people write, read so that nothing is lost in silence."""

from collections.abc import Hashable
from typing import Any

import yaml

from cubemark_schema.errors import BadInput

MAX_VALUES = 1_000_000
"""Counted with aliases expanded, since a few lines of them can stand for billions of values."""


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


# `revision: 2026-01-31` is meant as text.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def parse_yaml(text: str, source: str) -> Any:
    """Parse one YAML document into plain data. `source` names the file in errors."""
    try:
        document = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BadInput(
            f"{source}{line} is not valid YAML: {error.problem}. "
            "Indent with spaces, and put quotes around text that holds ': ' or '#'."
        ) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise BadInput(f"{source} is not valid YAML: it holds a control character or is nested too deeply.") from error
    pending, count = [document], 0
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
            if (count := count + len(value)) > MAX_VALUES:
                raise BadInput(f"{source} expands to more than {MAX_VALUES:,} values. Use fewer aliases.")
    return document


def plain_keys(mapping: dict[Any, Any]) -> dict[str, Any]:
    """`Block limit` and `block-limit` as `block_limit`. A key with no value counts as left out."""
    plain: dict[str, Any] = {}
    for key, value in mapping.items():
        name = "_".join(str(key).lower().replace("-", " ").split())
        if name in plain:
            raise BadInput(f"`{name}` is given twice, in different spellings. Keep one.")
        plain[name] = value
    return {name: value for name, value in plain.items() if value is not None}
