"""Where the scene commands put their results."""

import json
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
    if path and path.exists() and any(source and source.exists() and path.samefile(source) for source in sources):
        raise BadInput(f"Writing {path} would replace a file that is being read. Choose another name.")


def as_json_text(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def warn(message: str) -> None:
    note(f"warning: {message}")
