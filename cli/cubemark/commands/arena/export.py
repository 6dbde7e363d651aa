"""`cubemark arena export`."""

import sys

from cubemark.commands.options import OutOption, SuiteArgument
from cubemark.outputs import check_in_folder
from cubemark.platform import Platform
from cubemark.terminal import note
from cubemark_runtime.storage.drafts import whole_file
from cubemark_voting import local as arena


def export(
    suite: SuiteArgument,
    out: OutOption = None,
) -> None:
    """Write the votes behind a leaderboard, anonymised. `cubemark rate` gives the board's ratings from them.

    Example: `cubemark arena export demo -o votes.csv`
    """
    check_in_folder(out)
    with Platform() as platform:
        platform.worker("voting").drain()
        count, text = arena.export(platform.runtime, suite)
    pieces = (piece.encode() for piece in text)
    if out is None:
        sys.stdout.buffer.writelines(pieces)
        return
    with whole_file(out) as draft, draft.open("wb") as file:
        file.writelines(pieces)
    note(f"Wrote {count:,} votes to {out}.")
