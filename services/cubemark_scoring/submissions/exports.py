"""A submission's answers in the shape of a run's results, so that one export holds both."""

from collections.abc import Collection, Iterator

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Prompt, Reply
from cubemark_schema.runs import Attempt, Result
from cubemark_schema.submissions import Receipt, Submission, TaskResult
from cubemark_schema.suites import Task
from cubemark_scoring.submissions.files import ScoredTasks, SubmissionFiles
from cubemark_scoring.submissions.publishing import samples_of
from cubemark_scoring.submissions.store import Submissions
from cubemark_scoring.submissions.tables import SubmissionRow
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import AnswerReader
from cubemark_scoring.track_parts import submission_rules


def submitted_results(
    runtime: Runtime, submission: Submission, *, replies: bool = False
) -> Iterator[tuple[Result, Task | None]]:
    """Yield each result with its task. Tokens and time are unknown.

    The task is None if the result is taken on trust, or if the task has left the suite. Such a result has only the
    score that the receipt gives it.
    """
    if submission.status != "scored":
        raise BadInput(f"{submission.id} is {submission.status}, so it has no results to export.")
    row, files = Submissions(runtime.database).row(submission.id), SubmissionFiles(runtime.blobs, submission.id)
    receipt, scored = files.get(Receipt), files.get(ScoredTasks).scored
    present = {task.hash: task for task in runtime.client(GenerationClient).suite(row.suite).tasks}
    tasks = {each.public.id: present[each.task_hash] for each in scored if each.task_hash in present}
    texts = _responses(files, row, {each.public.id for each in scored}) if replies else {}
    has_own_costs = row.cover["cost_usd"] is None
    for sample, each in zip(samples_of(runtime, row), scored, strict=True):
        task, text = tasks.get(each.public.id), texts.get(each.public.id)
        attempts = [_attempt(submission, each.public, task, text)] if text is not None else []
        result = Result(
            **sample.model_dump(include={"model", "repeat", "outcome", "failure", "result"}),
            **receipt.model_dump(include={"suite", "fingerprint"}),
            id=sample.sample_id,
            run_id=row.id,
            task_id=each.public.id,
            provenance="reported" if submission.is_on_trust else "rescored",
            settings={},
            version=receipt.cubemark_version,
            calls=0,
            usage=None,
            seconds=0,
            cost_usd=each.public.cost_usd if has_own_costs else sample.cost_usd,
            attempts=attempts if replies else None,
            score=each.public.score,
        )
        yield result, None if submission.is_on_trust else task


def _responses(files: SubmissionFiles, row: SubmissionRow, task_ids: Collection[str]) -> dict[str, str]:
    with files.input(row.input_sha256) as file:
        answers = AnswerReader(submission_rules(row.track), task_ids).answers(Upload(file))
        return {answer.id: answer.response for _, answer in answers if answer.kind == "response"}


def _attempt(submission: Submission, result: TaskResult, task: Task | None, text: str) -> Attempt:
    return Attempt(
        number=1,
        prompt=Prompt(user=task.prompt if task else ""),
        reply=Reply(text=text, ending="complete", usage=None, cost_usd=result.cost_usd, seconds=0, sent={}),
        answered_at=submission.created_at,
        failure=result.failure,
        error=result.detail,
    )
