"""Which task a file is named after. An id may hold slashes and colons, which a file's name cannot."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote


class TaskFileNames:
    def __init__(self, task_ids: Collection[str]) -> None:
        self._task_ids = task_ids

    def task_of(self, path: PurePosixPath) -> str:
        """An id may be spread over folders, percent-encoded, or written with other punctuation.

        Any folders around it are ignored. If no one task fits, this is the path without its extension.
        """
        stem = path.as_posix().removesuffix(path.suffix)
        endings = ["/".join(parts[start:]) for parts in (stem.split("/"), path.parts) for start in range(len(parts))]
        names = [name for ending in endings for name in (ending, unquote(ending))]
        if exact := next((name for name in names if name in self._task_ids), None):
            return exact
        alike = (self._by_words.get(_words(name), []) for name in names)
        return next((ids[0] for ids in alike if len(ids) == 1), stem)

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], list[str]]:
        found = defaultdict(list)
        for task_id in self._task_ids:
            found[_words(task_id)].append(task_id)
        return found


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))
