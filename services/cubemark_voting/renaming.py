"""Giving an entrant another label in the arena. Votes refer to contenders by number, so none is touched."""

import time

from sqlalchemy import Connection, delete, insert, select, update
from sqlmodel import col

from cubemark_schema.errors import Conflict
from cubemark_tracks.sources import RUNS
from cubemark_voting.tables import ContenderRow, EntryRow, FitRow, RevisionRow, RulingRow


def rename_entrant(transaction: Connection, old: str, new: str) -> None:
    if transaction.scalar(select(col(EntryRow.model)).filter_by(model=new).limit(1)):
        raise Conflict(f"The arena already has an entrant named {new!r}. Choose another label.")
    entered = select(col(EntryRow.conditions_hash)).filter_by(model=old)
    changed = update(RevisionRow).where(col(RevisionRow.conditions_hash).in_(entered))
    if transaction.execute(changed.values(revision=col(RevisionRow.revision) + 1)).rowcount:
        # Stored snapshots have the old name in them, and can always be made again.
        transaction.execute(delete(FitRow))
    # Imported answers may have the same label, and they keep it.
    imported = select(EntryRow).where(col(EntryRow.contender_id) == ContenderRow.id, col(EntryRow.source) != RUNS)
    transaction.execute(update(ContenderRow).filter_by(model=old).where(~imported.exists()).values(model=new))
    transaction.execute(update(EntryRow).filter_by(model=old, source=RUNS).values(model=new))
    rulings = select(RulingRow).filter_by(kind="model", subject=old).order_by(col(RulingRow.id).desc())
    if (latest := transaction.execute(rulings).first()) and latest.barred:
        ruling = {"kind": "model", "reason": latest.reason, "operator": latest.operator, "made_at": time.time()}
        moved = [ruling | {"subject": old, "barred": False}, ruling | {"subject": new, "barred": True}]
        transaction.execute(insert(RulingRow), moved)
