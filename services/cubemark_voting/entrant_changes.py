"""Giving an entrant another label in the arena, and taking its samples out. No vote is touched."""

import time
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select, update
from sqlmodel import col

from cubemark_schema.errors import Conflict
from cubemark_schema.run_bundles import FROM_BUNDLE
from cubemark_tracks.sources import RUNS
from cubemark_voting.tables import ContenderRow, EntryRow, FitRow, JudgeRow, RevisionRow, RulingRow


def rename_entrant(transaction: Connection, old: str, new: str) -> None:
    if transaction.scalar(select(col(EntryRow.model)).filter_by(model=new).limit(1)):
        raise Conflict(f"The arena already has an entrant named {new!r}. Choose another label.")
    entered = select(col(EntryRow.conditions_hash)).filter_by(model=old)
    changed = update(RevisionRow).where(col(RevisionRow.conditions_hash).in_(entered))
    if transaction.execute(changed.values(revision=col(RevisionRow.revision) + 1)).rowcount:
        # Stored snapshots have the old name in them, and can always be made again.
        transaction.execute(delete(FitRow))
    for judge in transaction.execute(select(JudgeRow).where(col(JudgeRow.conditions_hash).in_(entered))).all():
        first_labels = dict(judge.first_labels)
        if old in first_labels or not judge.id.startswith(FROM_BUNDLE):
            first_labels[new] = first_labels.pop(old, old)
            key = {"conditions_hash": judge.conditions_hash, "id": judge.id, "suite": judge.suite}
            transaction.execute(update(JudgeRow).filter_by(**key).values(first_labels=first_labels))
    # Imported answers may have the same label, and they keep it.
    imported = select(EntryRow).where(col(EntryRow.contender_id) == ContenderRow.id, col(EntryRow.source) != RUNS)
    transaction.execute(update(ContenderRow).filter_by(model=old).where(~imported.exists()).values(model=new))
    transaction.execute(update(EntryRow).filter_by(model=old, source=RUNS).values(model=new))
    rulings = select(RulingRow).filter_by(kind="model", subject=old).order_by(col(RulingRow.id).desc())
    if (latest := transaction.execute(rulings).first()) and latest.barred:
        ruling = {"kind": "model", "reason": latest.reason, "operator": latest.operator, "made_at": time.time()}
        moved = [ruling | {"subject": old, "barred": False}, ruling | {"subject": new, "barred": True}]
        transaction.execute(insert(RulingRow), moved)


def remove_samples(transaction: Connection, conditions_hash: str, label: str, sample_ids: Collection[str]) -> None:
    entries = delete(EntryRow).filter_by(conditions_hash=conditions_hash, model=label)
    if transaction.execute(entries.where(col(EntryRow.sample_id).in_(sample_ids))).rowcount:
        revised = update(RevisionRow).filter_by(conditions_hash=conditions_hash)
        transaction.execute(revised.values(revision=col(RevisionRow.revision) + 1))
        # A large board would be served from its stored snapshot, which still has the entrant.
        transaction.execute(delete(FitRow))
