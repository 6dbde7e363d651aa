"""`cubemark verify`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.submissions import verifying
from cubemark.terminal import JsonFlag, command_app, print_json, printable
from cubemark_schema.errors import CubemarkError

app = command_app()

_MOST_LISTED = 20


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
        raise CubemarkError("\n  ".join([f"{receipt} does not hold:", *found.faults[:_MOST_LISTED]]))
    if not as_json:
        score = [] if found.score is None else [f"Score: {found.score:.4f}"]
        print(printable("\n".join([*score, *found.checked])))
