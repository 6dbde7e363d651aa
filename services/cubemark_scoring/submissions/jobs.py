"""Scoring an accepted submission, and keeping the leaderboards in step with the operator's decisions."""

from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.submissions import PUBLICATION_CHANGED, SUBMISSION_ACCEPTED, Cover, Fault, SubmissionJob
from cubemark_scoring.submissions.files import SubmissionFiles
from cubemark_scoring.submissions.publishing import update_boards
from cubemark_scoring.submissions.quotas import judge_account
from cubemark_scoring.submissions.rules import ScoringContext
from cubemark_scoring.submissions.scoring import score_and_store
from cubemark_scoring.submissions.store import Submissions
from cubemark_scoring.submissions.task_cache import TaskCache, WrongFingerprint
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import validate
from cubemark_scoring.track_parts import submission_rules


def handlers(runtime: Runtime) -> dict[str, Handler]:
    task_cache = TaskCache(runtime)
    return {
        SUBMISSION_ACCEPTED: lambda payload: score(runtime, task_cache, SubmissionJob.model_validate(payload).id),
        PUBLICATION_CHANGED: lambda payload: update_boards(runtime, SubmissionJob.model_validate(payload).id),
    }


def score(runtime: Runtime, task_cache: TaskCache, submission_id: str) -> None:
    store = Submissions(runtime.database)
    if not store.advance(submission_id, status="scoring"):
        return
    row = store.row(submission_id)
    cover = Cover.model_validate(row.cover)
    try:
        suite, tasks = task_cache.load(cover.suite, cover.fingerprint)
    except WrongFingerprint as error:
        findings = {"problems": [Fault(message=str(error)).model_dump()], "problem_count": 1}
        store.advance(row.id, status="rejected", findings=findings)
        return
    account = judge_account(runtime.database, Keys(runtime.database).get(row.key_id))
    context = ScoringContext(runtime, suite, row.team, account)
    with SubmissionFiles(runtime.blobs, row.id).input(row.input_sha256) as file:
        checked = validate(Upload(file), cover, submission_rules(row.track), tasks)
        if checked.valid:
            store.advance(row.id, **score_and_store(context, row, tasks, Upload(file), checked.provenance))
        else:
            store.advance(row.id, status="rejected", findings=checked.model_dump(include={"problems", "problem_count"}))
