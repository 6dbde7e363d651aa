"""Files that commands write: a bad place is refused before any work, and each is written whole or not at all."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from cubemark_runtime.storage.drafts import whole_file, whole_files
from cubemark_schema.errors import BadInput

_TASK_START = re.compile(rb'  - id: |\{"id": ')
"""Starts the first line of each task in a generated suite, and each line of training examples."""


def check_writable(path: Path | None, *sources: Path | None) -> None:
    """`sources` are the files that are being read. Its folder need not exist yet."""
    if path and path.is_dir():
        raise BadInput(f"Cannot write {path}: it is a folder. Name a file.")
    if path and not path.exists():
        check_folder(path.parent)
    if path and path.exists() and any(source and source.exists() and path.samefile(source) for source in sources):
        raise BadInput(f"Writing {path} would replace a file that is being read. Choose another name.")


def check_in_folder(path: Path | None, *sources: Path | None) -> None:
    """Like `check_writable`, but its folder has to exist."""
    if path and not path.parent.is_dir():
        raise BadInput(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
    check_writable(path, *sources)


def check_folder(folder: Path) -> None:
    """It need not exist yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise BadInput(f"Cannot write in {folder}: {nearest} is a file. Choose another place.")
    if not os.access(nearest, os.W_OK):
        raise BadInput(f"Cannot write in {folder}: you lack permission. Choose another place.")


def write(path: Path, content: str | bytes) -> None:
    with whole_file(path) as draft:
        draft.write_bytes(_encoded(content))


def write_generated(path: Path, pieces: Iterable[str], task_count: int, *, force: bool) -> None:
    """Write tasks as they are generated. Without `force`, a file that is there is only checked to hold the same.

    A file with another number of tasks is refused before any is generated, and one from another seed at its first.
    """
    if force or not path.is_file():
        with text_output(path) as file:
            file.writelines(pieces)
    elif not _holds(path, pieces, task_count):
        raise BadInput(f"{path} holds something else. Name another file with -o, or replace it with --force.")


def _holds(path: Path, pieces: Iterable[str], task_count: int) -> bool:
    with path.open("rb") as file:
        if sum(bool(_TASK_START.match(line)) for line in file) != task_count:
            return False
        file.seek(0)
        return all(file.read(len(piece)) == piece for piece in map(_encoded, pieces)) and not file.read(1)


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write these files, by their paths in the folder. If one cannot be written, none is."""
    with whole_files(folder) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(_encoded(content))


@contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    """A file to write bit by bit, or stdout if there is no path."""
    if path is None:
        yield sys.stdout
    else:
        with whole_file(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content
