"""Scoring every task of a valid upload."""

from collections.abc import Mapping
from importlib.metadata import version

from cubemark_runtime.jobs.queue import HandBack
from cubemark_schema.submissions import Cover, Receipt, SentProvenance, TaskResult
from cubemark_schema.suites import Task
from cubemark_scoring.submissions.files import Files, Results
from cubemark_scoring.submissions.receipts import tasks_hash, totals_of
from cubemark_scoring.submissions.rules import MarkedTask, Marking, SentAnswer, SubmissionRules
from cubemark_scoring.submissions.tables import SubmissionRow
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import Reading
from cubemark_scoring.track_parts import submission_rules


def mark_and_keep(
    marking: Marking, row: SubmissionRow, tasks: Mapping[str, Task], upload: Upload, provenance: SentProvenance
) -> dict[str, object]:
    """Score a submission, and store its results and its receipt. Returns the changes to make to its row."""
    cover, rules = Cover.model_validate(row.cover), submission_rules(row.track)
    marked = mark(marking, rules, tasks, upload, reported=provenance == "reported")
    results = [each.public for each in marked]
    receipt = Receipt(
        **row.model_dump(include={"team", "suite", "track", "input_sha256", "input_bytes"}),
        submission=row.id,
        model=cover.model,
        fingerprint=cover.fingerprint,
        provenance=provenance,
        scorer=rules.scorer,
        cubemark_version=version("cubemark"),
        judge=marking.judge,
        totals=totals_of(results, len(tasks), cover.score, cover.cost_usd),
        tasks=results,
        tasks_sha256=tasks_hash(results),
    )
    files = Files(marking.runtime.blobs, row.id)
    files.put(Results.model_construct(scored=marked))
    files.put(receipt)
    findings = {"totals": receipt.totals.model_dump(), "warnings": marking.warnings}
    return {"status": "scored", "provenance": provenance, "findings": findings}


def mark(
    marking: Marking, track: SubmissionRules, tasks: Mapping[str, Task], upload: Upload, *, reported: bool
) -> list[MarkedTask]:
    """In the suite's order, with the missing tasks as failures. Empty if there is only a reported total."""
    counted = {task.id for task in track.counted(list(tasks.values()))}

    def score(task: Task, answer: SentAnswer | None) -> MarkedTask:
        if marking.runtime.stopping.is_set():
            raise HandBack
        scored = _as_reported(task, answer) if reported else track.score(marking, task, answer)
        placed = {"counted": task.id in counted} | (
            {"cost_usd": float(answer.cost_usd)} if answer and answer.cost_usd is not None else {}
        )
        return scored.model_copy(update={"task_hash": task.hash, "public": scored.public.model_copy(update=placed)})

    answered = {answer.id: score(tasks[answer.id], answer) for _, answer in Reading(track, tasks).answers(upload)}
    return [answered.get(task.id) or score(task, None) for task in tasks.values()] if answered else []


def _as_reported(task: Task, answer: SentAnswer | None) -> MarkedTask:
    if answer is None:
        return MarkedTask(public=TaskResult(id=task.id, outcome="missing", score=0))
    return MarkedTask(public=TaskResult(id=task.id, outcome="succeeded", score=answer.score))
