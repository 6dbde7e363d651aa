"""`cubemark restore`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, note, print_json
from cubemark_runtime.storage import backups

app = command_app()


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `cubemark backup` wrote.")],
    keep_secret: Annotated[
        bool, typer.Option("--keep-secret", help="Keep this installation's secret in place of the backup's.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fill an empty installation from a backup, whichever back ends either has. It never overwrites.

    Example: `CUBEMARK_HOME=restored cubemark restore monday.zip`
    """
    with Platform() as platform:
        contents = backups.restore(platform.runtime, file, keep_secret=keep_secret)
    if as_json:
        print_json(asdict(contents))
    else:
        note(f"Restored and checked {file} ({contents}).")
