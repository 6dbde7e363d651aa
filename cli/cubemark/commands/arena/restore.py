"""`cubemark arena restore`."""

from typing import Annotated

import typer

from cubemark.commands.arena.state import ReasonOption, rule
from cubemark.terminal import JsonFlag
from cubemark_schema.errors import BadInput


def restore(
    subjects: Annotated[list[str], typer.Argument(metavar="ID...", help="From `cubemark arena voters`.")],
    address: Annotated[bool, typer.Option("--address", help="The ids are addresses, not voters.")] = False,
    model: Annotated[bool, typer.Option("--model", help="The ids are the names of retired models.")] = False,
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Undo `exclude` or `retire`.

    Example: `cubemark arena restore --model demo/crude`
    """
    if address and model:
        raise BadInput("--address and --model cannot go together. Restore one kind at a time.")
    rule(
        "model" if model else "address" if address else "voter", subjects, barred=False, reason=reason, as_json=as_json
    )
