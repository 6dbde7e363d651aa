"""Scoring every task of a valid upload."""

from collections.abc import Mapping

from cubemark_runtime.jobs.queue import HandBack
from cubemark_schema.submissions import TaskResult
from cubemark_schema.suites import Task
from cubemark_scoring.submissions.rules import MarkedTask, Marking, SentAnswer, SubmissionRules
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import Reading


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
