"""`cubemark arena exclude`."""

from typing import Annotated

import typer

from cubemark.commands.arena.state import ReasonOption, rule
from cubemark.terminal import JsonFlag


def exclude(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="From `cubemark arena voters`.")],
    address: Annotated[bool, typer.Option("--address", help="The ids are addresses, not voters.")] = False,
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Leave a voter's or an address's votes, past and future, out of every rating. They stay in the log.

    Example: `cubemark arena exclude 3fa9c2e17b04d58 --reason "always left"`
    """
    rule("address" if address else "voter", ids, barred=True, reason=reason, as_json=as_json)
