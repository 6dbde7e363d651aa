"""`cubemark arena retire`."""

from typing import Annotated

import typer

from cubemark.commands.arena.state import ReasonOption, rule
from cubemark.terminal import JsonFlag


def retire(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="As on the leaderboard.")],
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Take a model out of all matchups. It stays on the leaderboards, marked as retired, and its votes still count.

    Example: `cubemark arena retire demo/crude`
    """
    rule("model", models, barred=True, reason=reason, as_json=as_json)
