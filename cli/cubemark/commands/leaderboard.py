"""`cubemark leaderboard`."""

from typing import Annotated, Literal

import typer

from cubemark import comparing
from cubemark.commands.options import JudgeOption, SuiteArgument
from cubemark.display.tables import print_leaderboard
from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, print_json, printable
from cubemark_schema.base import Provenance
from cubemark_schema.display.boards import board_csv, describe
from cubemark_schema.errors import BadInput
from cubemark_schema.text.table_text import as_latex, as_markdown

app = command_app()


@app.command()
def leaderboard(
    suite: SuiteArgument,
    judge: JudgeOption = None,
    provenance: Annotated[
        Provenance | None, typer.Option(help="Only these entrants. Their ranks stay the same.")
    ] = None,
    rated: Annotated[
        bool, typer.Option("--rated", help="For scenes, rank by the arena's votes, not by score.")
    ] = False,
    form: Annotated[
        Literal["csv", "markdown", "latex"] | None, typer.Option("--format", help="Print just the table, in this form.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a suite's leaderboard. No server needs to be running.

    Example: `cubemark leaderboard grid-quick --format markdown`
    """
    if form and as_json:
        raise BadInput("Choose either --format or --json.")
    with Platform() as platform:
        board = comparing.leaderboard(platform, suite, judge, provenance, rated=rated)
    if as_json:
        print_json(board)
    elif form == "csv":
        print(printable(board_csv(board)), end="")
    elif form:
        print((as_markdown if form == "markdown" else as_latex)(describe(board).table), end="")
    else:
        print_leaderboard(board)
