"""YAML that people type. Each value is read as it was typed, or the file is refused with the line and the cure."""

import re
from collections.abc import Hashable
from itertools import pairwise
from typing import Any, NoReturn, Self

import yaml

from cubemark_schema.errors import BadInput

MAX_VALUES = 1_000_000
"""Counted with aliases expanded, since a few lines of them can stand for billions of values."""


_TAG = "tag:yaml.org,2002:"
_COMMENT = re.compile(r"[ \t]+#.*")
_UNFINISHED = re.compile(r"\s(an?|the|with|of|and)$")
_NO_BREAK_SPACE = re.compile(r"(-|\w+:)?\xa0")
_RETYPE_SPACES = "Replace the no-break spaces, which come with text pasted from a page, with plain ones"
_CUT_BY_COMMA = "a comma cuts this text short, or a key lacks ': '. Put quotes around text that holds a comma"


def parse_yaml(text: str, source: str, *, yes_and_no: bool = False) -> Any:
    """Parse one YAML document into plain data. `source` names the file in errors.

    Keys and dates are text, and `str` of a number gives it as it was typed. `yes`, `no`, `on` and `off` are text too,
    which a shape's boolean field accepts, unless `yes_and_no` asks for booleans.
    """
    try:
        document = _Loader(text, source, yes_and_no).get_single_data()
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cure = "Indent with spaces, and put quotes around text that holds ': ' or '#'"
        cure = _RETYPE_SPACES if "\xa0" in text else cure
        raise BadInput(f"{source}{line} is not valid YAML: {error.problem}. {cure}.") from error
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


class _Spelt:
    """A number that remembers its spelling, so that `id: 1.10` can become "1.10" where text is wanted."""

    text: str

    def spelt(self, text: str) -> Self:
        self.text = text
        return self

    def __str__(self) -> str:
        return self.text


class _SpeltInt(_Spelt, int):
    pass


class _SpeltFloat(_Spelt, float):
    pass


class _Loader(yaml.SafeLoader):
    """Its errors never quote a value, because a line may hold a key that was pasted by mistake."""

    def __init__(self, text: str, source: str, yes_and_no: bool) -> None:
        super().__init__(text)
        self._text, self._source, self._yes_and_no = text, source, yes_and_no

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
            if key.tag != _TAG + "merge":
                key.tag = _TAG + "str"
            if _is_unquoted(value) and not value.value and self._text[value.start_mark.index - 1] != ":":
                self._refuse(key, _CUT_BY_COMMA)
        return super().construct_mapping(node, deep)

    def construct_sequence(self, node: yaml.SequenceNode, deep: bool = False) -> list[Any]:
        for item in filter(_is_unquoted, node.value):
            if re.search(r"\n\s*- ", self._text[item.start_mark.index : item.end_mark.index]):
                self._refuse(item, "the next item is indented further, which joins it to this one. Line up the dashes")
        for first, second in pairwise(node.value if node.flow_style else ()):
            if _is_unquoted(first) and _is_unquoted(second) and _is_one_phrase(first.value, second.value):
                self._refuse(first, "a comma may be cutting a phrase in two. Put quotes around each item")
        return super().construct_sequence(node, deep)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if not _is_unquoted(node):
            return super().construct_object(node, deep)
        text, kind = node.value, node.tag.removeprefix(_TAG)
        if _NO_BREAK_SPACE.match(text):
            self._refuse(node, f"a space here is not one to YAML. {_RETYPE_SPACES}")
        comment = _COMMENT.match(self._text, node.end_mark.index)
        if comment and (kind == "str" or not text) and _continues(text, comment[0]):
            self._refuse(node, "'#' cuts this text short. Put quotes around the text, or start a comment with '  # '")
        if kind in ("int", "float") and ":" not in text:  # YAML 1.1 reads 12:30 as 750, and 010 as 8.
            number = int(text) if re.fullmatch(r"[-+]?\d+", text) else super().construct_object(node, deep)
            return number if str(number) == text else (_SpeltInt if kind == "int" else _SpeltFloat)(number).spelt(text)
        if kind == "bool" and (self._yes_and_no or text.lower() in ("true", "false")):
            return super().construct_object(node, deep)
        return text if kind in ("int", "float", "bool", "timestamp", "value") else super().construct_object(node, deep)

    def _refuse(self, node: yaml.Node, problem: str) -> NoReturn:
        raise BadInput(f"{self._source}, line {node.start_mark.line + 1}: {problem}.")


# YAML 1.1 takes 1e-3 for text, since it has no point.
_Loader.add_implicit_resolver(_TAG + "float", re.compile(r"^[-+]?\d+[eE][-+]\d+$"), list("-+0123456789"))


def _is_unquoted(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.style is None


def _continues(text: str, comment: str) -> bool:
    """Whether a comment looks like more of the text: `Room #7` does; `simple #default` and `A barn # easy` do not."""
    gap, _, rest = comment.partition("#")
    if not rest[:1].strip():
        return gap == " " and bool(_UNFINISHED.search(text))
    return rest[0].isdigit() or not re.fullmatch(r"[a-z0-9]\S*", text)


def _is_one_phrase(first: str, second: str) -> bool:
    """Whether two items read as one: `[A red, white flag]` does; `[a barn, a tower]` and `[oak, elm]` do not."""

    def opening(text: str) -> int:
        return 2 if text[:1].isupper() else int(text.startswith(("a ", "an ", "the ")))

    return " " in first and opening(second) < opening(first)
