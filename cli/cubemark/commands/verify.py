"""`cubemark verify`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.display.submissions import score_text
from cubemark.submissions import verifying
from cubemark.terminal import JsonFlag, command_app, print_json, printable
from cubemark_schema.errors import CubemarkError
from cubemark_schema.text.problem_lists import short_list
from cubemark_scoring import local as scoring

app = command_app()


@app.command()
def verify(
    receipt: Annotated[Path, typer.Argument(help="A submission's receipt.")],
    file: Annotated[Path | None, typer.Argument(help="What was submitted, to score it again here.")] = None,
    suite_file: Annotated[
        Path | None,
        typer.Option("--suite", "--suite-file", metavar="FILE", help="The suite's file, unless it is built in."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Recompute a submission's score from its receipt, with no server. Exits 1 if anything disagrees.

    Examples: `cubemark verify receipt.json`, `cubemark verify receipt.json answers.jsonl`
    """
    found = verifying.verify(receipt, file=file, suite_file=suite_file)
    if as_json:
        print_json(found)
    if not found.verified:
        raise CubemarkError(short_list(f"{receipt} does not hold:", found.faults))
    if not as_json:
        given = scoring.read_receipt(receipt)
        score = score_text(given.track, found.score, partial=given.totals.partial)
        print(printable("\n".join([f"Score: {score}", *found.checked])))
