"""`cubemark tasks`."""

import json
from typing import Annotated

import typer

from cubemark.commands.submit import KeyOption, ServerOption
from cubemark.submissions.submitting import fetch_tasks
from cubemark.terminal import JsonFlag, command_app, note, print_json

app = command_app()


@app.command()
def tasks(
    suite: Annotated[str, typer.Argument(help="The suite's name.")],
    server: ServerOption,
    key: KeyOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Fetch a suite's tasks from a server, to run them elsewhere: a line of JSON for each.

    `--json` adds the fingerprint and the conditions, with the system prompt.

    Example: `cubemark tasks grid-main --server https://cubemark.example > tasks.jsonl`
    """
    found = fetch_tasks(suite, server=server, key=key)
    if as_json:
        print_json(found)
        return
    for task in found.tasks:
        print(json.dumps(task.model_dump()))
    note(f"{found.suite} has {len(found.tasks):,} tasks. Submit with --fingerprint {found.fingerprint}")
