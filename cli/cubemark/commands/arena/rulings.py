"""`cubemark arena exclude`, `retire` and `restore`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, print_json, printable
from cubemark_schema.arena.rulings import RulingKind, RulingRequest
from cubemark_schema.base import checked
from cubemark_schema.errors import BadInput
from cubemark_voting import local as arena

ReasonOption = Annotated[str, typer.Option(help="Why, for the record.")]


def exclude(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="From `cubemark arena voters`.")],
    address: Annotated[bool, typer.Option("--address", help="The ids are addresses, not voters.")] = False,
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Leave a voter's or an address's votes, past and future, out of every rating. They stay in the log.

    Example: `cubemark arena exclude 3fa9c2e17b04d58 --reason "always left"`
    """
    _rule("address" if address else "voter", ids, barred=True, reason=reason, as_json=as_json)


def retire(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="As on the leaderboard.")],
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Take a model out of all matchups. It stays on the leaderboards, marked as retired, and its votes still count.

    Example: `cubemark arena retire demo/crude`
    """
    _rule("model", models, barred=True, reason=reason, as_json=as_json)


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
    _rule(
        "model" if model else "address" if address else "voter", subjects, barred=False, reason=reason, as_json=as_json
    )


def _rule(kind: RulingKind, subjects: Sequence[str], *, barred: bool, reason: str, as_json: bool) -> None:
    requests = [checked(RulingRequest, kind=kind, subject=each, barred=barred, reason=reason) for each in subjects]
    with Platform() as platform:
        rulings = arena.make_rulings(platform.runtime, requests)
    if as_json:
        print_json({"rulings": rulings})
        return
    for ruling in rulings:
        print(printable(f"The {kind} {ruling.subject} is {ruling.verdict}."))
