"""Giving an entrant another label on the scored boards."""

import time

from sqlalchemy import Connection, select, update
from sqlmodel import col

from cubemark_schema.errors import Conflict
from cubemark_scoring.tables import EntrantRow, ResultRow
from cubemark_tracks.sources import RUNS


def rename_entrant(transaction: Connection, old: str, new: str) -> None:
    if transaction.scalar(select(col(EntrantRow.model)).filter_by(model=new).limit(1)):
        raise Conflict(f"A leaderboard already has an entrant named {new!r}. Choose another label.")
    # Imported answers may have the same label, and they keep it.
    of_runs = select(col(ResultRow.provenance)).filter_by(model=old, source=RUNS).distinct()
    entrants = update(EntrantRow).filter_by(model=old).where(col(EntrantRow.provenance).in_(of_runs))
    # A running server keeps figures by label and revision, and another entrant may have had this label before.
    transaction.execute(entrants.values(model=new, revision=time.time_ns() // 1000))
    transaction.execute(update(ResultRow).filter_by(model=old, source=RUNS).values(model=new))
