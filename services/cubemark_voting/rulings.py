"""The operator's decisions on voters, addresses, models and archives. They have their own log, so no vote is edited."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sqlmodel import Session, col, select

from cubemark_runtime.storage.database import Database
from cubemark_schema.arena.archives import source_of
from cubemark_schema.arena.rulings import Ruling, RulingRequest
from cubemark_schema.errors import BadInput, NotFound
from cubemark_voting.tables import EntryRow, RulingRow

_ID = re.compile(r"[0-9a-f]{15}")


class Exclusions(NamedTuple):
    voters: list[int]
    addresses: list[int]
    models: frozenset[str]
    """The retired models."""
    archives: frozenset[str]
    """The sources of the withdrawn archives."""


class Rulings:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._clock = clock

    def make(self, requests: Iterable[RulingRequest], operator: str) -> list[Ruling]:
        """Make all the rulings or none. If an equal ruling is already in force, it is returned instead."""
        rulings = []
        with self._database.write() as session:
            for request in requests:
                subject = _check_subject(session, request)
                history = select(RulingRow).filter_by(kind=request.kind, subject=subject)
                row = session.exec(history.order_by(col(RulingRow.id).desc())).first()
                if row is None and not request.barred:
                    raise NotFound(
                        f"The {request.kind} {subject} was never barred. `cubemark arena voters` lists them."
                    )
                if row is None or row.barred != request.barred:
                    row = RulingRow(**request.model_dump(), operator=operator, made_at=self._clock())
                    row.subject = subject
                    session.add(row)
                rulings.append(Ruling.model_validate(row, from_attributes=True))
        return rulings

    def in_force(self, count: int | None = None) -> list[Ruling]:
        """The rulings that bar something, newest first. With `count`, only the first so many rulings are read."""
        with self._database.read() as session:
            rows = session.exec(select(RulingRow).order_by(col(RulingRow.id)).limit(count)).all()
        latest = {(row.kind, row.subject): row for row in rows}
        barring = [row for row in reversed(rows) if row.barred and latest[row.kind, row.subject] is row]
        return [Ruling.model_validate(row, from_attributes=True) for row in barring]

    def exclusions(self, count: int | None = None) -> Exclusions:
        """The subjects of `in_force`, by kind."""
        subjects = defaultdict(list)
        for ruling in self.in_force(count):
            subjects[ruling.kind].append(ruling.subject)
        return Exclusions(
            voters=[int(voter, 16) for voter in subjects["voter"]],
            addresses=[int(hashed, 16) for hashed in subjects["address"]],
            models=frozenset(subjects["model"]),
            archives=frozenset(subjects["archive"]),
        )


def _check_subject(session: Session, request: RulingRequest) -> str:
    subject = request.subject.strip()
    if request.kind == "archive":
        labels = session.exec(select(EntryRow.model).filter_by(provenance="reported").distinct())
        sources = sorted({source for label in labels if (source := source_of(label, "reported"))})
        if subject.lower() not in sources:
            known = f"The sources are: {', '.join(sources)}." if sources else "None has been imported."
            raise NotFound(f"No archive was imported with the source {subject[:80]!r}. {known}")
        return subject.lower()
    if request.kind == "model":
        if session.exec(select(EntryRow.model).filter_by(model=subject)).first() is None:
            raise NotFound(f"The arena has no model named {subject[:80]!r}. `cubemark leaderboard SUITE` lists them.")
        return subject
    if not _ID.fullmatch(subject.lower()):
        raise BadInput(f"That is no {request.kind}'s id. Copy its 15 characters from `cubemark arena voters`.")
    return subject.lower()
