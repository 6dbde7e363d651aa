"""Giving an entrant another label on the scored boards, and taking its samples off them."""

import time
from collections.abc import Collection

from sqlalchemy import Connection, delete, select, update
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


def remove_samples(transaction: Connection, conditions_hash: str, label: str, sample_ids: Collection[str]) -> None:
    entrant = {"conditions_hash": conditions_hash, "model": label}
    transaction.execute(delete(ResultRow).filter_by(**entrant).where(col(ResultRow.sample_id).in_(sample_ids)))
    transaction.execute(update(EntrantRow).filter_by(**entrant).values(revision=col(EntrantRow.revision) + 1))
