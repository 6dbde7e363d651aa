"""Giving an entrant another label on the scored boards."""

import time

from sqlalchemy import Connection, select, update
from sqlmodel import col

from cubemark_schema.errors import Conflict
from cubemark_scoring.tables import EntrantRow, ResultRow


def rename_entrant(transaction: Connection, old: str, new: str) -> None:
    if transaction.scalar(select(col(EntrantRow.model)).filter_by(model=new).limit(1)):
        raise Conflict(f"A leaderboard already has an entrant named {new!r}. Choose another label.")
    transaction.execute(update(ResultRow).filter_by(model=old).values(model=new))
    # A running server keeps figures by label and revision, and another entrant may have had this label before.
    transaction.execute(update(EntrantRow).filter_by(model=old).values(model=new, revision=time.time_ns() // 1000))
