"""Arguments and options that several commands take, so that each is spelt and explained in one way."""

from pathlib import Path
from typing import Annotated, Any

import typer


def out_option(text: str, metavar: str = "FILE", **settings: Any) -> Any:
    return typer.Option("--out", "--output", "-o", help=text, metavar=metavar, **settings)


OutOption = Annotated[Path | None, out_option("Write it here.", show_default="stdout")]
SuiteArgument = Annotated[str, typer.Argument(metavar="SUITE", help="A name from `cubemark suites`.")]
JudgeOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A judge's name or id, or `none`. By default, the one that has scored most."),
]
BudgetOption = Annotated[float | None, typer.Option(metavar="USD", help="The most that this command may spend.")]
ForceFlag = Annotated[bool, typer.Option("--force", help="Replace what is there, even if other options made it.")]
QuoteFlag = Annotated[bool, typer.Option("--dry-run", help="Print the calls and their cost; call nothing.")]
