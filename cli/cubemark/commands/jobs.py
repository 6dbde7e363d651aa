"""`cubemark jobs`."""

from dataclasses import asdict
from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, printable, table
from cubemark_runtime.jobs.queue import STATES, Queue
from cubemark_schema.errors import BadInput, NotFound

app = command_app()

Ids = Annotated[list[int] | None, typer.Argument(help="As `cubemark jobs list` shows them.", show_default=False)]
AllFlag = Annotated[bool, typer.Option("--all", help="Every dead letter.")]


@app.callback(invoke_without_command=True)
def jobs(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Show the job queue, and redrive or discard its dead letters: the jobs that failed every delivery.

    Example: `cubemark jobs redrive --all`
    """
    if context.invoked_subcommand is None:
        list_jobs(as_json)


@app.command("list")
def list_jobs(as_json: JsonFlag = False) -> None:
    """Count the jobs of each kind, and list the dead letters with their reasons.

    Example: `cubemark jobs list --json`
    """
    with Platform() as platform:
        counts, letters = platform.runtime.queue.counts(), platform.runtime.queue.dead_letters()
    if as_json:
        print_json({"kinds": list(map(asdict, counts)), "dead_letters": list(map(asdict, letters))})
        return
    if not counts:
        note("The queue is empty.")
        return
    listing = table("Kind", *(f">{state.title()}" for state in STATES))
    for row in counts:
        listing.add_row(row.kind, *(f"{getattr(row, state):,}" for state in STATES))
    console().print(listing)
    if letters:
        listing = table(">Dead letter", "Kind", "Request id", "Reason")
        for letter in letters:
            listing.add_row(str(letter.id), letter.kind, letter.request_id, printable(letter.reason))
        console().print()
        console().print(listing)
        note("Once the cause is mended, `cubemark jobs redrive ID` tries one again.")


@app.command()
def redrive(ids: Ids = None, every: AllFlag = False, as_json: JsonFlag = False) -> None:
    """Put dead letters back in the queue.

    Example: `cubemark jobs redrive 12 13`
    """
    with Platform() as platform:
        count = platform.runtime.queue.redrive(_choose(platform.runtime.queue, ids, every))
    _report("redriven", count, as_json)


@app.command()
def discard(ids: Ids = None, every: AllFlag = False, as_json: JsonFlag = False) -> None:
    """Delete dead letters. Their work is then never done.

    Example: `cubemark jobs discard 12`
    """
    with Platform() as platform:
        count = platform.runtime.queue.discard(_choose(platform.runtime.queue, ids, every))
    _report("discarded", count, as_json)


def _choose(queue: Queue, ids: list[int] | None, every: bool) -> set[int]:
    if bool(ids) == every:
        raise BadInput("Give either the ids of dead letters or --all. `cubemark jobs list` shows them.")
    dead = {letter.id for letter in queue.dead_letters()}
    if unknown := [str(job_id) for job_id in ids or () if job_id not in dead]:
        raise NotFound(f"There is no dead letter {', '.join(unknown)}. `cubemark jobs list` shows them.")
    return set(ids or dead)


def _report(action: str, count: int, as_json: bool) -> None:
    if as_json:
        print_json({action: count})
    else:
        note(f"Dead letters {action}: {count:,}.")
