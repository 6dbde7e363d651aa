"""What an archive's files say: a folder for each prompt with a file for each model, and the models' new names."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_schema.text.yaml_text import parse_yaml

PROMPT_FILE = "prompt.txt"
BUILD_SUFFIXES = (".js", ".json", ".txt", ".md")

MINEBENCH_PROMPTS = {
    "arcade": ("arcade-cabinet", "An arcade cabinet"),
    "astronaut": ("astronaut", "An astronaut"),
    "carrier": ("flying-carrier", "An aircraft carrier in flight"),
    "castle": ("castle", "A castle with a moat"),
    "cottage": ("cottage", "A cottage"),
    "fighter-jet": ("fighter-jet", "A fighter aircraft"),
    "floating": ("floating-island", "An island floating in the air"),
    "knight": ("knight", "A knight"),
    "locomotive": ("locomotive", "A steam railway engine"),
    "phoenix": ("phoenix", "A phoenix"),
    "shipwreck": ("sunken-galleon", "A shipwreck on the sea bed"),
    "skyscraper": ("skyscraper", "A skyscraper"),
    "steampunk": ("airship", "An airship in the steampunk style"),
    "treehouse": ("treehouse-village", "A village of treehouses"),
    "worldtree": ("world-tree", "A world tree"),
}
"""The folders for which MineBench writes no prompt.txt, each with our task on the same subject, and the subject."""

_IGNORED = ("__macosx", "thumbs.db", "desktop.ini", "readme.md", "readme.txt", "raw")
_WORKING_FOLDERS = ("tool-runs", "local")
"""MineBench keeps these beside its prompts' folders."""
_MAX_PLACEHOLDER_BYTES = 64


class PromptFolder(NamedTuple):
    path: Path
    prompt_file: Path | None
    builds: list[tuple[str, Path]]
    """For each build, its model's name in the archive and its file."""
    skipped: list[tuple[Path, str]]
    """Each file that holds no build, with the reason."""

    def prompt(self) -> str | None:
        return read_text(self.prompt_file, MEGABYTE).strip() if self.prompt_file else None

    def prompt_or_subject(self) -> str | None:
        known = MINEBENCH_PROMPTS.get(fold(self.path.name))
        return self.prompt() or (known[1] if known else None)


class TaskFinder:
    """Finds a task by its id or its text, or by a name that it has been given."""

    def __init__(self, suite: SuiteWithTasks) -> None:
        self._tasks = {fold(name): task for task in suite.tasks for name in (task.prompt, task.id)}
        self._tasks |= {name: task for task in suite.tasks for name in (task.prompt, task.id)}

    def find(self, name: str) -> Task | None:
        return self._tasks.get(name) or self._tasks.get(fold(name))

    def find_by_folder(self, name: str) -> Task | None:
        known = MINEBENCH_PROMPTS.get(fold(name))
        return self.find(name) or (self.find(known[0]) if known else None)

    def add_alias(self, task: Task, name: str) -> None:
        self._tasks[name] = self._tasks[fold(name)] = task


def fold(name: str) -> str:
    """Names that differ only in case, spacing or how a file system composes accents fold to the same text."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def prompt_folders(root: Path) -> list[PromptFolder]:
    if not root.is_dir():
        raise BadInput(f"{root} is not a folder. Give the one that holds a folder for each prompt.")
    folders = [_read_folder(path) for path in _children(root) if path.is_dir()]
    folders = [each for each in folders if each.prompt_file or each.path.name.lower() not in _WORKING_FOLDERS]
    if not any(folder.builds for folder in folders):
        raise BadInput(f"{root} holds no builds. Lay them out as {root / 'PROMPT' / 'MODEL.json'}, or .js.")
    return folders


def read_names(path: Path) -> dict[str, str]:
    """Read the name to show for each model. The keys are the archive's names, folded."""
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
    prompt_file, builds, skipped = None, [], []
    for path in _children(folder):
        if path.name.lower() == PROMPT_FILE:
            prompt_file = path
        elif reason := _why_no_build(path):
            skipped.append((path, reason))
        else:
            # MineBench names a file after its prompt and then its model.
            builds.append((path.stem.removeprefix(f"{folder.name}-"), path))
    return PromptFolder(folder, prompt_file, builds, skipped)


def _why_no_build(path: Path) -> str | None:
    if not path.is_file() or path.suffix.lower() not in BUILD_SUFFIXES:
        return f"a build's file ends in {', '.join(BUILD_SUFFIXES)}"
    if path.stem.lower().endswith(".failed"):
        return "it is an attempt that failed"
    if path.stat().st_size <= _MAX_PLACEHOLDER_BYTES:
        with suppress(BadInput):
            if "".join(read_text(path, _MAX_PLACEHOLDER_BYTES).split()) in ("", "{}"):
                return "it is an empty placeholder"
    return None


def _children(folder: Path) -> Iterator[Path]:
    return (path for path in sorted(folder.iterdir()) if path.name[0] != "." and path.name.lower() not in _IGNORED)
