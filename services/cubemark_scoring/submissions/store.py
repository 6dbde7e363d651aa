"""Reading submissions, and moving them from one state to the next."""

import re
from collections.abc import Sequence

from sqlalchemy import ColumnElement, func, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from cubemark_runtime.storage.database import Database
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import NotFound
from cubemark_schema.keys import Key
from cubemark_schema.submissions import SUBMISSION_ID_PATTERN, Submission
from cubemark_scoring.submissions.tables import SubmissionRow

_UNSCORED: JsonObject = {"totals": None, "problems": [], "problem_count": 0, "warnings": []}


def is_insider(key: Key | None, team: str) -> bool:
    return key is not None and (key.scope == "admin" or key.name == team)


def find_row(session: Session, submission_id: str) -> SubmissionRow:
    row = session.get(SubmissionRow, submission_id) if re.fullmatch(SUBMISSION_ID_PATTERN, submission_id) else None
    if row is None:
        raise no_such_submission()
    return row


def no_such_submission() -> NotFound:
    """The same for one that is private to another team, so that its existence is private too."""
    return NotFound("There is no such submission, or it is private to its team. Check the id, and the key.")


class Submissions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def row(self, submission_id: str) -> SubmissionRow:
        with self._database.read() as session:
            return find_row(session, submission_id)

    def seen_by(self, key: Key | None, submission_id: str) -> Submission:
        row = self.row(submission_id)
        if row.publication != "published" and not is_insider(key, row.team):
            raise no_such_submission()
        return self.find(key, col(SubmissionRow.id) == row.id)[0]

    def find(
        self, key: Key | None, *filters: ColumnElement[bool], offset: int = 0, limit: int | None = None
    ) -> list[Submission]:
        """Newest first. The filters must leave out what the key may not see."""
        other = aliased(SubmissionRow)
        count = select(func.count()).where(other.team == SubmissionRow.team, other.suite == SubmissionRow.suite)
        query = select(SubmissionRow, count.correlate(SubmissionRow).scalar_subquery()).where(*filters)
        page = query.order_by(col(SubmissionRow.created_at).desc(), SubmissionRow.id).offset(offset).limit(limit)
        with self._database.read() as session:
            return [_describe(row, count, is_insider(key, row.team)) for row, count in session.exec(page)]

    def standing(self, suite: str, conditions_hash: str, labels: Sequence[str] = ()) -> list[Submission]:
        """Each entrant's latest published submission for a suite, best first.

        Suites share tasks, so for `labels` that are on its board, one for another suite stands in.
        """
        published = self.find(
            None,
            col(SubmissionRow.publication) == "published",
            col(SubmissionRow.conditions_hash) == conditions_hash,
            (col(SubmissionRow.suite) == suite)
            | (col(SubmissionRow.label).in_(labels) & (col(SubmissionRow.provenance) == "rescored")),
        )
        published.sort(key=lambda each: (each.suite == suite, each.published_at))
        latest = {(each.label, each.is_on_trust): each for each in published}
        return sorted(latest.values(), key=lambda each: (each.is_on_trust, -(each.score or 0), each.label))

    def advance(self, submission_id: str, **values: object) -> bool:
        """False if its scoring has already ended."""
        unfinished = col(SubmissionRow.status).in_(("accepted", "scoring"))
        change = update(SubmissionRow).where(col(SubmissionRow.id) == submission_id, unfinished).values(**values)
        with self._database.begin(alone=False) as transaction:
            return transaction.execute(change).rowcount > 0


def _describe(row: SubmissionRow, team_submissions: int, insider: bool) -> Submission:
    totals = row.findings.get("totals")
    return Submission.model_validate(
        row.model_dump(include=set(Submission.model_fields))
        | _UNSCORED
        | row.findings
        | ({} if insider else {"review_note": None, "warnings": []})
        | {
            "model": row.cover["model"],
            "fingerprint": row.cover["fingerprint"],
            "score": totals["score"] if isinstance(totals, dict) else None,
            "team_submissions": team_submissions,
            "page": f"/submissions/{row.id}",
        }
    )
