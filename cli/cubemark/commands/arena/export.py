"""`cubemark arena export`."""

import sys

from cubemark.commands.arena.state import SuiteArgument, current_statistics
from cubemark.commands.options import OutOption
from cubemark.outputs import check_in_folder
from cubemark.platform import Platform
from cubemark.terminal import note
from cubemark_voting.exports import rated_votes
from cubemark_voting.rating.export import export_votes


def export(
    suite: SuiteArgument,
    out: OutOption = None,
) -> None:
    """Write the votes behind a leaderboard, anonymised. `cubemark rate` gives the board's ratings from them.

    Example: `cubemark arena export demo -o votes.csv`
    """
    check_in_folder(out)
    with Platform() as platform:
        votes = rated_votes(platform.runtime, current_statistics(platform, suite))
    pieces = (piece.encode() for piece in export_votes(votes))
    if out is None:
        sys.stdout.buffer.writelines(pieces)
        return
    with out.open("wb") as file:
        file.writelines(pieces)
    note(f"Wrote {len(votes):,} votes to {out}.")
