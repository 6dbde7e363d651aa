"""A submission becomes public in two steps: its team asks, and an operator approves."""

import time

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import Conflict, Forbidden
from cubemark_schema.keys import Key
from cubemark_schema.submissions import SUBMISSION_APPROVED, Review, Submission, SubmissionJob
from cubemark_scoring.submissions.names import refuse_official
from cubemark_scoring.submissions.store import find_row


def ask_to_publish(runtime: Runtime, key: Key, submission: Submission) -> None:
    """Asking again changes nothing, so it never undoes an operator's decision."""
    if key.name != submission.team:
        raise Forbidden("Only the team that sent a submission can publish it. Use one of its keys.")
    if submission.status != "scored":
        raise Conflict(f"This submission is {submission.status}. Only one that is scored can be published.")
    if submission.publication != "private":
        return
    _check_current(runtime, submission)
    with runtime.database.write() as session:
        row = find_row(session, submission.id)
        if row.publication == "private":
            row.publication = "in_review"


def decide(runtime: Runtime, submission: Submission, review: Review) -> None:
    """Deciding the same again changes nothing."""
    wanted = "published" if review.decision == "approve" else "declined"
    if wanted == "published":
        _check_current(runtime, submission)
    with runtime.database.write() as session:
        row = find_row(session, submission.id)
        if row.publication == wanted:
            return
        if row.publication != "in_review":
            raise Conflict(f"This submission is {row.publication}. It can be reviewed only while its team is asking.")
        row.publication, row.review_note = wanted, review.note
        if wanted == "published":
            row.published_at = time.time()
            runtime.queue.enqueue(session.connection(), SUBMISSION_APPROVED, SubmissionJob(id=row.id))


def _check_current(runtime: Runtime, submission: Submission) -> None:
    if submission.publication == "published":
        return
    generation = runtime.client(GenerationClient)
    if generation.describe(submission.suite).fingerprint != submission.fingerprint:
        raise Conflict(f"{submission.suite} has changed since this was scored. Submit again, for its present tasks.")
    refuse_official(submission.model, generation.official_names())
