"""What an archive's files say: a folder for each prompt with a file for each model, and the models' new names."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_schema.text.yaml_text import parse_yaml

PROMPT_FILE = "prompt.txt"
BUILD_SUFFIXES = (".js", ".json", ".txt", ".md")

_LITTER = ("__macosx", "thumbs.db", "desktop.ini", "readme.md", "readme.txt")


class PromptFolder(NamedTuple):
    path: Path
    prompt_file: Path | None
    builds: list[tuple[str, Path]]
    """Each with its model's name in the archive."""
    others: list[Path]

    def prompt(self) -> str | None:
        return read_text(self.prompt_file, MEGABYTE).strip() if self.prompt_file else None


class TaskFinder:
    """Finds a task by its id or its text, or by a name that it has been given."""

    def __init__(self, suite: SuiteWithTasks) -> None:
        self._tasks = {fold(name): task for task in suite.tasks for name in (task.prompt, task.id)}
        self._tasks |= {name: task for task in suite.tasks for name in (task.prompt, task.id)}

    def find(self, name: str) -> Task | None:
        return self._tasks.get(name) or self._tasks.get(fold(name))

    def also_call(self, task: Task, name: str) -> None:
        self._tasks[name] = self._tasks[fold(name)] = task


def fold(name: str) -> str:
    """Equal for names that differ in case or spacing, or in how a file system composes accents."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def prompt_folders(root: Path) -> list[PromptFolder]:
    if not root.is_dir():
        raise BadInput(f"{root} is not a folder. Give the one that holds a folder for each prompt.")
    folders = [_read_folder(path) for path in _children(root) if path.is_dir()]
    if not any(folder.builds for folder in folders):
        raise BadInput(f"{root} holds no builds. Lay them out as {root / 'PROMPT' / 'MODEL.json'}, or .js.")
    return folders


def read_names(path: Path) -> dict[str, str]:
    """By folded name in the archive."""
    document = parse_yaml(read_text(path, MEGABYTE), str(path))
    if not isinstance(document, dict):
        raise BadInput(f"{path} is not a mapping of names. Write `name in the archive: name to show` on each line.")
    names: dict[str, str] = {}
    for old, new in document.items():
        if not isinstance(new, str):
            raise BadInput(f"{path}: the entry for {old[:80]!r} is not a name. Put it in quotes.")
        if names.setdefault(fold(old), new) != new:
            raise BadInput(f"{path}: {old[:80]!r} is given two names. Keep one.")
    return names


def _read_folder(folder: Path) -> PromptFolder:
    prompt_file, builds, others = None, [], []
    for path in _children(folder):
        if path.name.lower() == PROMPT_FILE:
            prompt_file = path
        elif path.is_file() and path.suffix.lower() in BUILD_SUFFIXES:
            # MineBench names a file after its prompt and then its model.
            builds.append((path.stem.removeprefix(f"{folder.name}-"), path))
        else:
            others.append(path)
    return PromptFolder(folder, prompt_file, builds, others)


def _children(folder: Path) -> Iterator[Path]:
    return (path for path in sorted(folder.iterdir()) if path.name[0] != "." and path.name.lower() not in _LITTER)
