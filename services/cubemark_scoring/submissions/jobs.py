"""Scoring an accepted submission, and putting an approved one on its leaderboard."""

from datetime import UTC, datetime
from importlib.metadata import version

from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.jobs.queue import Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.samples import SampleFinished
from cubemark_schema.submissions import SUBMISSION_ACCEPTED, SUBMISSION_APPROVED, Cover, Fault, Receipt, SubmissionJob
from cubemark_schema.tracks import track_named
from cubemark_scoring.store import Store
from cubemark_scoring.submissions.files import Files, Results
from cubemark_scoring.submissions.marking import mark
from cubemark_scoring.submissions.quotas import JudgeAccount
from cubemark_scoring.submissions.receipts import tasks_hash, totals_of
from cubemark_scoring.submissions.rules import Marking
from cubemark_scoring.submissions.store import Submissions
from cubemark_scoring.submissions.suites import Suites, WrongFingerprint
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import validate
from cubemark_scoring.tracks import submission_rules


def handlers(runtime: Runtime) -> dict[str, Handler]:
    suites = Suites(runtime)
    return {
        SUBMISSION_ACCEPTED: lambda payload: score(runtime, suites, SubmissionJob.model_validate(payload).id),
        SUBMISSION_APPROVED: lambda payload: publish(runtime, SubmissionJob.model_validate(payload).id),
    }


def score(runtime: Runtime, suites: Suites, submission_id: str) -> None:
    store, files = Submissions(runtime.database), Files(runtime.blobs, submission_id)
    if not store.advance(submission_id, status="scoring"):
        return
    row = store.row(submission_id)
    cover, track = Cover.model_validate(row.cover), submission_rules(row.track)
    try:
        suite, tasks = suites.load(cover.suite, cover.fingerprint)
    except WrongFingerprint as error:
        findings = {"problems": [Fault(message=str(error)).model_dump()], "problem_count": 1}
        store.advance(row.id, status="rejected", findings=findings)
        return
    marking = Marking(runtime, suite, row.team, JudgeAccount(runtime.database, Keys(runtime.database).get(row.key_id)))
    with files.input(row.input_sha256) as file:
        checked = validate(Upload(file), cover, track, tasks)
        if not checked.valid:
            store.advance(row.id, status="rejected", findings=checked.model_dump(include={"problems", "problem_count"}))
            return
        scored = mark(marking, track, tasks, Upload(file), reported=checked.provenance == "reported")
    results = [each.public for each in scored]
    receipt = Receipt(
        **row.model_dump(include={"team", "suite", "track", "input_sha256", "input_bytes"}),
        submission=row.id,
        model=cover.model,
        fingerprint=cover.fingerprint,
        provenance=checked.provenance,
        scorer=track.scorer,
        cubemark_version=version("cubemark"),
        judge=marking.judge,
        totals=totals_of(results, len(tasks), cover.score, cover.cost_usd),
        tasks=results,
        tasks_sha256=tasks_hash(results),
    )
    files.put(Results.model_construct(scored=scored))
    files.put(receipt)
    findings = {"totals": receipt.totals.model_dump(), "warnings": marking.warnings}
    store.advance(row.id, status="scored", provenance=receipt.provenance, findings=findings)


def publish(runtime: Runtime, submission_id: str) -> None:
    """What is only reported is listed beside a leaderboard, and has no samples to enter."""
    row, files = Submissions(runtime.database).row(submission_id), Files(runtime.blobs, submission_id)
    totals = files.get(Receipt).totals
    if row.provenance == "reported" or totals.reported_parts or row.published_at is None:
        return
    scored = files.get(Results).scored
    # A leaderboard shows the mean cost, and knows none while any task's is unknown.
    cost_usd = None if totals.cost_usd is None else totals.cost_usd / len(scored)
    samples = [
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
            cost_usd=cost_usd,
            finished_at=datetime.fromtimestamp(row.published_at, UTC),
        )
        for place, each in enumerate(scored)
    ]
    submission_rules(row.track).publish(runtime, row.team, samples)
    track = track_named(row.track)
    if track.score:
        Store(runtime.database).enter(*samples)
    if track.rated:
        with runtime.database.begin() as transaction:
            for sample in samples:
                runtime.queue.enqueue(transaction, track.sample_jobs["voting"], sample)
