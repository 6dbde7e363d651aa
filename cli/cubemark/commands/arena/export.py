"""`cubemark arena export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.arena.state import SuiteArgument, current_statistics
from cubemark.platform import Platform
from cubemark.terminal import note
from cubemark_schema.errors import BadInput
from cubemark_voting.exports import rated_votes
from cubemark_voting.rating.export import export_votes


def export(
    suite: SuiteArgument,
    out: Annotated[Path | None, typer.Option("--out", "-o", dir_okay=False, help="A .csv file; else stdout.")] = None,
) -> None:
    """Write the votes behind a leaderboard, anonymised. `cubemark rate` gives the board's ratings from them.

    Example: `cubemark arena export demo -o votes.csv`
    """
    if out and not out.parent.is_dir():
        raise BadInput(f"Cannot write {out}: there is no folder {out.parent}. Create it first.")
    with Platform() as platform:
        votes = rated_votes(platform.runtime, current_statistics(platform, suite))
    pieces = (piece.encode() for piece in export_votes(votes))
    if out is None:
        sys.stdout.buffer.writelines(pieces)
        return
    with out.open("wb") as file:
        file.writelines(pieces)
    note(f"Wrote {len(votes):,} votes to {out}.")
