"""`cubemark backup`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, note, print_json
from cubemark_runtime.storage.backups import back_up
from cubemark_schema.errors import BadInput

app = command_app()


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new zip file.")], as_json: JsonFlag = False) -> None:
    """Write every table, every blob and the secret to one file. The services may keep running.

    Example: `cubemark backup monday.zip`
    """
    with Platform() as platform:
        runtime = platform.runtime
        # Opening them would make empty ones, and a backup of nothing looks like any other.
        if not runtime.settings.database_url and not (runtime.home / "cubemark.db").exists():
            raise BadInput(f"There is nothing in {runtime.home} to back up. Set CUBEMARK_HOME to the installation's.")
        if runtime.settings.database_url and not runtime.settings.blobs_url and not runtime.home.exists():
            raise BadInput("A backup needs the blobs too. Set CUBEMARK_BLOBS_URL as the services have it.")
        if runtime.settings.database_url and not runtime.settings.secret and not runtime.home.exists():
            raise BadInput("A backup needs the secret too. Set CUBEMARK_SECRET as the services have it.")
        contents = back_up(runtime, file)
    if as_json:
        print_json(asdict(contents))
    else:
        note(f"Wrote and checked {file} ({contents}). Keep it safe: it holds a signing secret and any private suites.")
