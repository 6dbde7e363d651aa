"""Files that commands write: refusing a bad place before any work is done, and writing."""

import os
from pathlib import Path

from cubemark_schema.errors import BadInput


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


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
