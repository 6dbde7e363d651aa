"""`cubemark submit`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.display.submissions import problems_text, result_text
from cubemark.submissions import submitting
from cubemark.submissions.remote import KEY_VARIABLE
from cubemark.terminal import JsonFlag, command_app, print_json, printable, warn
from cubemark_schema.errors import BadInput
from cubemark_schema.submissions import Submission, Validation

app = command_app()

ServerOption = Annotated[str, typer.Option(metavar="URL", help="The installation's address.")]
KeyOption = Annotated[
    str | None, typer.Option(help=f"Your API key. {KEY_VARIABLE} keeps it out of the shell's history.")
]

_PUBLICATION = {
    "private": "It is private to your team. Add --publish to ask for a place on the leaderboard.",
    "in_review": "It waits for an operator's approval.",
    "published": "It is published.",
    "declined": "The operator declined to publish it. Send a corrected file, or add --fresh for a new submission.",
    "withdrawn": "The operator has withdrawn it. Send a corrected file, or add --fresh for a new submission.",
}


@app.command()
def submit(
    file: Annotated[Path, typer.Argument(help="JSON Lines, JSON, gzip or zip; or a folder with a file for each task.")],
    suite: Annotated[str, typer.Option(help="The suite's name.")],
    model: Annotated[str, typer.Option(metavar="NAME", help="The name to enter under.")],
    server: ServerOption,
    key: KeyOption = None,
    fingerprint: Annotated[
        str | None, typer.Option(help="The one that came with the tasks.", show_default="the present one")
    ] = None,
    cost_usd: Annotated[float | None, typer.Option(help="What all the answers cost you.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what is wrong with the file.")] = False,
    publish: Annotated[bool, typer.Option("--publish", help="Ask the operator to publish it.")] = False,
    receipt: Annotated[Path | None, typer.Option(help="Write the receipt to this file.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", "--again", help="Make a new submission of the same file.")] = False,
    wait: Annotated[bool, typer.Option(help="Wait for the score.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Send results that you produced elsewhere to a server, and wait for their score.

    The same command gives the same submission, so it is safe to repeat.

    Example: `cubemark submit answers.jsonl --suite grid-main --model acme/surveyor-2 --server https://cubemark.example`
    """
    found: Submission | Validation
    if dry_run:
        found = submitting.validate_submission(
            file, suite=suite, model=model, server=server, key=key, fingerprint=fingerprint
        )
    else:
        found = submitting.submit(
            file,
            suite=suite,
            model=model,
            server=server,
            key=key,
            fingerprint=fingerprint,
            cost_usd=cost_usd,
            publish=publish,
            receipt=receipt,
            again=fresh,
            wait=wait,
        )
    if as_json:
        print_json(found)
    if found.problem_count:
        raise BadInput(problems_text(file, found))
    if isinstance(found, Submission):
        for warning in found.warnings:
            warn(warning)
    if not as_json:
        print(printable(_in_words(found, server.rstrip("/"))))


def _in_words(found: Submission | Validation, server: str) -> str:
    if isinstance(found, Validation):
        return f"Valid: {found.answered:,} answered, {found.missing:,} missing. It would be {found.provenance}."
    lines = [result_text(found)]
    if totals := found.totals:
        if totals.reported_parts:
            lines.append(f"Taken on trust: {', '.join(totals.reported_parts)}")
        lines.append(_PUBLICATION[found.publication])
        if found.replaced_by:
            lines.append(f"A newer submission, {found.replaced_by}, has its place on the leaderboard.")
        if found.review_note:
            lines.append(f"The operator's note: {found.review_note}")
    return "\n".join([*lines, server + found.page])
