"""Scoring every task of a valid upload."""

from collections.abc import Mapping
from importlib.metadata import version

from cubemark_runtime.jobs.queue import HandBack
from cubemark_schema.submissions import Cover, Receipt, SentProvenance, TaskResult
from cubemark_schema.suites import Task
from cubemark_scoring.submissions.files import ScoredTasks, SubmissionFiles
from cubemark_scoring.submissions.receipts import tasks_hash, totals_of
from cubemark_scoring.submissions.rules import ScoredTask, ScoringContext, SentAnswer, SubmissionRules
from cubemark_scoring.submissions.tables import SubmissionRow
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import AnswerReader
from cubemark_scoring.track_parts import submission_rules


def score_and_store(
    context: ScoringContext, row: SubmissionRow, tasks: Mapping[str, Task], upload: Upload, provenance: SentProvenance
) -> dict[str, object]:
    """Score a submission, and store its results and its receipt. Returns the changes to make to its row."""
    cover, rules = Cover.model_validate(row.cover), submission_rules(row.track)
    scored = score_tasks(context, rules, tasks, upload, reported=provenance == "reported")
    results = [each.public for each in scored]
    receipt = Receipt(
        **row.model_dump(include={"team", "suite", "track", "input_sha256", "input_bytes"}),
        submission=row.id,
        model=cover.model,
        fingerprint=cover.fingerprint,
        provenance=provenance,
        scorer=rules.scorer,
        cubemark_version=version("cubemark"),
        judge=context.judge,
        totals=totals_of(results, len(tasks), cover.score, cover.cost_usd),
        tasks=results,
        tasks_sha256=tasks_hash(results),
    )
    files = SubmissionFiles(context.runtime.blobs, row.id)
    files.put(ScoredTasks.model_construct(scored=scored))
    files.put(receipt)
    findings = {"totals": receipt.totals.model_dump(), "warnings": context.warnings}
    return {"status": "scored", "provenance": provenance, "findings": findings}


def score_tasks(
    context: ScoringContext, rules: SubmissionRules, tasks: Mapping[str, Task], upload: Upload, *, reported: bool
) -> list[ScoredTask]:
    """Score the tasks in the suite's order, with missing answers as failures. A reported total alone gives no tasks."""
    counted = {task.id for task in rules.counted(list(tasks.values()))}

    def score(task: Task, answer: SentAnswer | None) -> ScoredTask:
        if context.runtime.stopping.is_set():
            raise HandBack
        scored = _as_reported(task, answer) if reported else rules.score(context, task, answer)
        cost_usd = float(answer.cost_usd) if answer and answer.cost_usd is not None else None
        public = scored.public.model_copy(update={"counted": task.id in counted, "cost_usd": cost_usd})
        return scored.model_copy(update={"task_hash": task.hash, "public": public})

    answered = {answer.id: score(tasks[answer.id], answer) for _, answer in AnswerReader(rules, tasks).answers(upload)}
    return [answered.get(task.id) or score(task, None) for task in tasks.values()] if answered else []


def _as_reported(task: Task, answer: SentAnswer | None) -> ScoredTask:
    if answer is None:
        return ScoredTask(public=TaskResult(id=task.id, outcome="missing", score=0))
    return ScoredTask(public=TaskResult(id=task.id, outcome="succeeded", score=answer.score))
