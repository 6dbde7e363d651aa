"""Reading submissions, and moving them from one state to the next."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial

from sqlalchemy import ColumnElement, func, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import Select

from cubemark_runtime.storage.database import Database
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import NotFound
from cubemark_schema.keys import Key
from cubemark_schema.submissions import LOCAL_TEAM, SUBMISSION_ID_PATTERN, ReviewRecord, Submission
from cubemark_scoring.submissions.tables import DecisionRow, SubmissionRow

_UNSCORED: JsonObject = {"totals": None, "problems": [], "problem_count": 0, "warnings": []}


def is_insider(key: Key | None, team: str) -> bool:
    """Whether the key is the team's own or the operator's."""
    return key is not None and (key.scope == "admin" or key.name == team)


def find_row(session: Session, submission_id: str) -> SubmissionRow:
    row = session.get(SubmissionRow, submission_id) if re.fullmatch(SUBMISSION_ID_PATTERN, submission_id) else None
    if row is None:
        raise no_such_submission()
    return row


def published_rows(session: Session, labels: Collection[str]) -> list[SubmissionRow]:
    """The published submissions of these entrants, in the order in which they were sent."""
    query = select(SubmissionRow).where(col(SubmissionRow.label).in_(labels), SubmissionRow.publication == "published")
    return list(session.exec(query.order_by(col(SubmissionRow.created_at), SubmissionRow.id)))


def no_such_submission() -> NotFound:
    """Another team's private submission gets the same error, so that nobody learns that it exists."""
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

    def get(self, submission_id: str) -> Submission:
        """Return a submission with everything that the operator may see of it."""
        return self._find(lambda _: True, col(SubmissionRow.id) == self.row(submission_id).id)[0]

    def published(self, suite: str | None = None, label: str | None = None) -> list[Submission]:
        """The published submissions that no newer one has replaced, newest first."""
        wanted = {"publication": "published", "suite": suite, "label": label}
        filters = [getattr(SubmissionRow, name) == value for name, value in wanted.items() if value]
        return [each for each in self.find(None, *filters) if not each.replaced_by]

    def find(
        self, key: Key | None, *filters: ColumnElement[bool], offset: int = 0, limit: int | None = None
    ) -> list[Submission]:
        """List submissions, newest first. The filters must leave out those that the key may not see."""
        return self._find(partial(is_insider, key), *filters, offset=offset, limit=limit)

    def _find(
        self,
        sees_all_of: Callable[[str], bool],
        *filters: ColumnElement[bool],
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Submission]:
        with self._database.read() as session:
            if not (rows := session.exec(_newest_first().where(*filters).offset(offset).limit(limit)).all()):
                return []
            published = published_rows(session, {row.label for row, _ in rows})
            decisions = _decisions(session, [row.id for row, _ in rows if sees_all_of(row.team)])
            return [
                _describe(
                    row,
                    sees_all_of(row.team),
                    team_submissions=count,
                    decisions=decisions[row.id],
                    **_replacements(row, published),
                )
                for row, count in rows
            ]

    def standing(self, suite: str, conditions_hash: str, sources: Mapping[str, str] | None = None) -> list[Submission]:
        """Each entrant's newest published submission for a suite, best first.

        `sources` gives, by label, the suite whose submission fills that entrant's row on this suite's leaderboard.
        """
        sources = sources or {}
        published = self.find(
            None,
            col(SubmissionRow.publication) == "published",
            col(SubmissionRow.conditions_hash) == conditions_hash,
            col(SubmissionRow.suite).in_({suite, *sources.values()}),
        )
        standing = [
            each
            for each in published
            if not each.replaced_by and each.suite == (suite if each.is_on_trust else sources.get(each.label, suite))
        ]
        # A rescored local import has a row on the leaderboard, and no team to list beside it.
        standing = [each for each in standing if each.team != LOCAL_TEAM or each.is_on_trust]
        return sorted(standing, key=lambda each: (each.is_on_trust, -(each.score or 0), each.label))

    def advance(self, submission_id: str, **values: object) -> bool:
        """Update a submission whose scoring has not ended. Returns False, and changes nothing, if it has."""
        unfinished = col(SubmissionRow.status).in_(("accepted", "scoring"))
        change = update(SubmissionRow).where(col(SubmissionRow.id) == submission_id, unfinished).values(**values)
        with self._database.begin(alone=False) as transaction:
            return transaction.execute(change).rowcount > 0


@cache
def _newest_first() -> "Select[SubmissionRow, int]":
    """Each submission, with how many its team has sent for its suite. Building this takes longer than running it."""
    other = aliased(SubmissionRow)
    count = select(func.count()).where(other.team == SubmissionRow.team, other.suite == SubmissionRow.suite)
    query = select(SubmissionRow, count.correlate(SubmissionRow).scalar_subquery())
    return query.order_by(col(SubmissionRow.created_at).desc(), SubmissionRow.id)


def _decisions(session: Session, submission_ids: Collection[str]) -> Mapping[str, list[ReviewRecord]]:
    found = defaultdict(list)
    query = select(DecisionRow).where(col(DecisionRow.submission_id).in_(submission_ids))
    for row in session.exec(query.order_by(col(DecisionRow.id))):
        found[row.submission_id].append(ReviewRecord.model_validate(row, from_attributes=True))
    return found


def _replacements(row: SubmissionRow, published: list[SubmissionRow]) -> dict[str, str | None]:
    """Find the published submissions that this one replaces, and that replace it."""
    rivals = [each for each in published if each.place == row.place and each.id != row.id and row.status == "scored"]
    newer = [each.id for each in rivals if (each.created_at, each.id) > (row.created_at, row.id)]
    older = [each.id for each in rivals if each.id not in newer]
    return {"replaces": older[-1] if older else None, "replaced_by": newer[-1] if newer else None}


def _describe(row: SubmissionRow, insider: bool, **more: object) -> Submission:
    totals = row.findings.get("totals")
    return Submission.model_validate(
        row.model_dump(include=set(Submission.model_fields))
        | _UNSCORED
        | row.findings
        | more
        | ({} if insider else {"review_note": None, "warnings": []})
        | {
            "model": row.cover["model"],
            "fingerprint": row.cover["fingerprint"],
            "score": totals["score"] if isinstance(totals, dict) else None,
            "page": f"/submissions/{row.id}",
        }
    )
