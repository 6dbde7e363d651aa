"""`cubemark arena exclude`, `retire`, `withdraw` and `restore`."""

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
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="From `cubemark arena voters`.")],
    address: Annotated[bool, typer.Option("--address", help="The ids are addresses, not voters.")] = False,
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Leave a voter's or an address's votes, past and future, out of every rating. They stay in the log.

    Example: `cubemark arena exclude 3fa9c2e17b04d58 --reason "always left"`
    """
    _rule("address" if address else "voter", ids, barred=True, reason=reason, as_json=as_json)


def retire(
    models: Annotated[list[str], typer.Argument(metavar="MODEL", help="As on the leaderboard.")],
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Take a model out of all matchups. It stays on the leaderboards, marked as retired, and its votes still count.

    Example: `cubemark arena retire demo/crude`
    """
    _rule("model", models, barred=True, reason=reason, as_json=as_json)


def withdraw(
    sources: Annotated[list[str], typer.Argument(metavar="ARCHIVE", help="As it was given to `import --archive`.")],
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Take an imported archive's models off the arena and the leaderboards, with every vote on their builds.

    Nothing is deleted, and the withdrawal is recorded.

    Example: `cubemark arena withdraw old-site --reason "wrong grid"`
    """
    _rule("archive", sources, barred=True, reason=reason, as_json=as_json)


def restore(
    subjects: Annotated[list[str], typer.Argument(metavar="ID", help="From `cubemark arena voters`.")],
    address: Annotated[bool, typer.Option("--address", help="The ids are addresses, not voters.")] = False,
    model: Annotated[bool, typer.Option("--model", help="The ids are the names of retired models.")] = False,
    archive: Annotated[bool, typer.Option("--archive", help="The ids are the names of withdrawn archives.")] = False,
    reason: ReasonOption = "",
    as_json: JsonFlag = False,
) -> None:
    """Undo `exclude`, `retire` or `withdraw`.

    Example: `cubemark arena restore --model demo/crude`
    """
    flags: dict[RulingKind, bool] = {"address": address, "model": model, "archive": archive}
    kinds = [kind for kind, given in flags.items() if given]
    if len(kinds) > 1:
        raise BadInput(f"--{kinds[0]} and --{kinds[1]} cannot go together. Restore one kind at a time.")
    _rule(kinds[0] if kinds else "voter", subjects, barred=False, reason=reason, as_json=as_json)


def _rule(kind: RulingKind, subjects: Sequence[str], *, barred: bool, reason: str, as_json: bool) -> None:
    requests = [checked(RulingRequest, kind=kind, subject=each, barred=barred, reason=reason) for each in subjects]
    with Platform() as platform:
        rulings = arena.make_rulings(platform.runtime, requests)
    if as_json:
        print_json({"rulings": rulings})
        return
    for ruling in rulings:
        print(printable(f"The {kind} {ruling.subject} is {ruling.verdict}."))
