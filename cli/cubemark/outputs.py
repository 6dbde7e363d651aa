"""Where the scene commands put their results."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from cubemark.terminal import note
from cubemark_schema.errors import BadInput

OutputOption = Annotated[Path | None, typer.Option("--output", "--out", "-o", metavar="FILE", help="Write it here.")]


def check_writable(path: Path | None, *sources: Path | None) -> None:
    """Refuse an output that cannot be written, before any work is done."""
    if path and path.is_dir():
        raise BadInput(f"Cannot write {path}: it is a folder. Name a file.")
    if path and not path.exists():
        check_folder(path.parent)
    if path and path.exists() and any(source and source.exists() and path.samefile(source) for source in sources):
        raise BadInput(f"Writing {path} would replace a file that is being read. Choose another name.")


def check_folder(folder: Path) -> None:
    """It need not exist yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise BadInput(f"Cannot write in {folder}: {nearest} is a file. Choose another place.")
    if not os.access(nearest, os.W_OK):
        raise BadInput(f"Cannot write in {folder}: you lack permission. Choose another place.")


def as_json_text(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def warn(message: str) -> None:
    note(f"warning: {message}")
