"""A submission becomes public in two steps: its team asks, and an operator approves. An operator can withdraw it."""

import time
from datetime import UTC, datetime

from sqlmodel import Session, func, select

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import Conflict, Forbidden
from cubemark_schema.keys import Key
from cubemark_schema.samples import SampleFinished
from cubemark_schema.submissions import (
    PUBLICATION_CHANGED,
    SAMPLES_SUBMITTED,
    Receipt,
    Review,
    Submission,
    SubmissionJob,
    SubmittedSamples,
)
from cubemark_schema.tracks import track_named
from cubemark_scoring.store import ResultStore
from cubemark_scoring.submissions.files import ScoredTasks, SubmissionFiles
from cubemark_scoring.submissions.names import refuse_official
from cubemark_scoring.submissions.store import find_row, published_rows
from cubemark_scoring.submissions.tables import DecisionRow, SubmissionRow
from cubemark_scoring.track_parts import submission_rules

_CHANGES = {
    "approve": ("published", ("in_review", "withdrawn")),
    "decline": ("declined", ("in_review",)),
    "withdraw": ("withdrawn", ("published",)),
}
"""For each decision, the state that it leads to, and the states in which it can be made."""
_CURES = {
    "approve": "It can be approved only while its team is asking, or after it was withdrawn.",
    "decline": "It can be declined only while its team is asking. Withdraw one that is published.",
    "withdraw": "Only one that is published can be withdrawn.",
}


def ask_to_publish(runtime: Runtime, key: Key, submission: Submission) -> None:
    """Asking again changes nothing, so it never undoes an operator's decision."""
    if key.name != submission.team:
        raise Forbidden("Only the team that sent a submission can publish it. Use one of its keys.")
    if submission.status != "scored":
        raise Conflict(f"This submission is {submission.status}. Only one that is scored can be published.")
    if submission.publication != "private":
        return
    _check_still_publishable(runtime, submission)
    with runtime.database.write() as session:
        row = find_row(session, submission.id)
        if row.publication == "private":
            row.publication = "in_review"


def decide(runtime: Runtime, submission: Submission, review: Review, operator: str) -> None:
    """Deciding the same again changes nothing."""
    wanted, allowed = _CHANGES[review.decision]
    if wanted == "published" and submission.publication != "published":
        _check_still_publishable(runtime, submission)
    with runtime.database.write() as session:
        row = find_row(session, submission.id)
        if row.publication == wanted:
            return
        if row.publication not in allowed:
            state = row.publication.replace("_", " ")
            raise Conflict(f"This submission is {state}. {_CURES[review.decision]}")
        record_decision(runtime, session, row, review, operator)


def record_decision(runtime: Runtime, session: Session, row: SubmissionRow, review: Review, operator: str) -> None:
    """Change a submission's state, keep a record of that, and have the leaderboards follow."""
    now = time.time()
    row.publication, row.review_note = _CHANGES[review.decision][0], review.note
    row.published_at = now if row.publication == "published" else None
    session.add(DecisionRow(submission_id=row.id, **review.model_dump(), operator=operator, made_at=now))
    if row.publication != "declined":
        runtime.queue.enqueue(session.connection(), PUBLICATION_CHANGED, SubmissionJob(id=row.id))


def update_boards(runtime: Runtime, submission_id: str) -> None:
    """Replace an entrant's results on a suite with those of its newest published submission, or remove them.

    The result depends only on the present decisions, so this may run twice, late or out of order.
    """
    with runtime.database.read() as session:
        changed = find_row(session, submission_id)
        newest = _newest_published(session, changed)
    if changed.is_on_trust:
        return
    samples = samples_of(runtime, newest) if newest else []
    if newest:
        submission_rules(newest.track).publish(runtime, newest.team, samples)
    track = track_named(changed.track)
    with runtime.database.write() as session:
        present = _newest_published(session, changed)
        if (present and present.id) != (newest and newest.id):
            # A later decision has queued a job of its own.
            return
        submitted = SubmittedSamples(
            conditions_hash=changed.conditions_hash,
            model=changed.label,
            suite=changed.suite,
            revision=session.scalar(select(func.max(DecisionRow.id))) or 0,
            samples=samples,
        )
        if track.score:
            ResultStore(runtime.database).replace(session.connection(), submitted)
        if track.rated:
            runtime.queue.enqueue(session.connection(), SAMPLES_SUBMITTED, submitted)


def samples_of(runtime: Runtime, row: SubmissionRow) -> list[SampleFinished]:
    """A scored submission's tasks as samples, in its suite's order."""
    files = SubmissionFiles(runtime.blobs, row.id)
    totals, scored = files.get(Receipt).totals, files.get(ScoredTasks).scored
    return [
        SampleFinished(
            sample_id=f"{row.id}.{place}",
            track=row.track,
            conditions_hash=row.conditions_hash,
            task_hash=each.task_hash,
            model=row.label,
            provenance="rescored",
            repeat=0,
            outcome="empty" if each.public.outcome == "missing" else each.public.outcome,
            failure="missing" if each.public.outcome == "missing" else each.public.failure,
            attempts=1,
            result=each.result,
            # A leaderboard shows the mean cost, and knows none while any task's is unknown.
            cost_usd=None if totals.cost_usd is None else totals.cost_usd / len(scored),
            finished_at=datetime.fromtimestamp(row.created_at, UTC),
        )
        for place, each in enumerate(scored)
    ]


def _newest_published(session: Session, changed: SubmissionRow) -> SubmissionRow | None:
    return next((row for row in reversed(published_rows(session, [changed.label])) if row.place == changed.place), None)


def _check_still_publishable(runtime: Runtime, submission: Submission) -> None:
    generation = runtime.client(GenerationClient)
    if generation.describe(submission.suite).fingerprint != submission.fingerprint:
        raise Conflict(f"{submission.suite} has changed since this was scored. Submit again, for its present tasks.")
    refuse_official(submission.model, generation.official_names())
