"""What the subcommands share: reading a suite's votes, and making rulings."""

from collections.abc import Sequence
from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.terminal import print_json, printable
from cubemark_schema.arena.rulings import RulingKind, RulingRequest
from cubemark_schema.base import checked
from cubemark_voting.boards import Boards
from cubemark_voting.rulings import Rulings
from cubemark_voting.statistics import Statistics

SuiteArgument = Annotated[str, typer.Argument(metavar="SUITE", help="A voxel suite's name.")]
ReasonOption = Annotated[str, typer.Option(help="Why, for the record.")]


def current_statistics(platform: Platform, suite: str) -> Statistics:
    boards = Boards(platform.runtime)
    found = boards.suite(suite)
    platform.worker("voting").drain()
    return boards.statistics(found, current=True)


def rule(kind: RulingKind, subjects: Sequence[str], *, barred: bool, reason: str, as_json: bool) -> None:
    requests = [checked(RulingRequest, kind=kind, subject=each, barred=barred, reason=reason) for each in subjects]
    with Platform() as platform:
        rulings = Rulings(platform.runtime.database).make(requests, operator="command line")
    if as_json:
        print_json({"rulings": rulings})
        return
    for ruling in rulings:
        print(printable(f"The {kind} {ruling.subject} is {ruling.verdict}."))
