"""Executing and scoring a run's saved replies again, with no model call."""

from collections.abc import Iterator
from typing import NoReturn

from sqlmodel import col, select

from cubemark_generation.runs.conversations import StoredConversation
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.run_states import find_run
from cubemark_generation.tables import RunSampleRow, SampleRow, TaskRow
from cubemark_generation.tracks import generation_part
from cubemark_runtime.runtime import Runtime
from cubemark_schema.models import Prompt
from cubemark_schema.suites import Task


class _OutOfReplies(Exception):
    pass


def rescore(runtime: Runtime, run_id: str) -> Iterator[bool]:
    """Yields, for each finished sample, whether its verdict changed.

    A sample whose saved replies no longer pass has failed, even if it had attempts to spare.
    """
    with runtime.database.read() as session:
        run = find_run(session, run_id)
        samples = session.exec(
            select(SampleRow, TaskRow, RunSampleRow.task_id)
            .join(TaskRow)
            .join(RunSampleRow)
            .where(RunSampleRow.run_id == run.id, col(SampleRow.outcome).is_not(None))
        ).all()
    ledger = Ledger(runtime)
    for sample, task, task_id in samples:
        conversation = StoredConversation(ledger, runtime.blobs, sample.id, _never_buy, redo=True)
        try:
            verdict = generation_part(run.track).solve(
                runtime, run.conditions, Task(id=task_id, **task.model_dump()), conversation
            )
        except _OutOfReplies:
            if not conversation.standing:
                # An agent whose steps now turn out otherwise has no verdict but the one that it has.
                yield False
                continue
            verdict = conversation.standing
        conversation.finish(run.track, verdict)
        result = verdict.result.model_dump(mode="json") if verdict.result else None
        yield (verdict.outcome, verdict.failure, result) != (sample.outcome, sample.failure, sample.result)


def _never_buy(_prompt: Prompt, _number: int) -> NoReturn:
    raise _OutOfReplies
