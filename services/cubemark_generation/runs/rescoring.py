"""Executing and scoring a run's saved replies again, with no model call."""

from collections.abc import Iterator
from typing import NoReturn

from sqlmodel import col, select

from cubemark_generation.runs.conversations import StoredConversation
from cubemark_generation.runs.first_samples import turned_away
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.run_states import find_run
from cubemark_generation.tables import RunSampleRow, SampleRow, TaskRow
from cubemark_generation.tracks import generation_part
from cubemark_generation.tracks.base import SampleVerdict
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import Conflict
from cubemark_schema.suites import Task


class OutOfReplies(Exception):
    """Raised in place of buying a reply, while saved replies are replayed."""


def out_of_replies(*_: object) -> NoReturn:
    raise OutOfReplies


def rescore(runtime: Runtime, run_id: str) -> Iterator[bool]:
    """Yields, for each finished sample, whether its verdict changed.

    A sample whose saved replies no longer pass has failed, even if it had attempts to spare.
    """
    for sample, conversation, verdict, track in _replay(runtime, run_id, finished=True):
        # If an agent's steps now turn out differently, its replies run out, and it keeps its stored verdict.
        if not (verdict := verdict or conversation.standing):
            yield False
            continue
        conversation.finish(track, verdict)
        result = verdict.result.model_dump(mode="json") if verdict.result else None
        yield (verdict.outcome, verdict.failure, result) != (sample.outcome, sample.failure, sample.result)


def finish_answered(runtime: Runtime, run_id: str) -> None:
    """Finish each pending sample that has all the replies that it needs, and at least one of the model's own."""
    for _, conversation, verdict, track in _replay(runtime, run_id, finished=False):
        if verdict and not all(map(turned_away, conversation.replies)):
            conversation.finish(track, verdict)


def replayed_verdict(
    runtime: Runtime, track: str, conditions: JsonObject, task: Task, conversation: StoredConversation
) -> SampleVerdict | None:
    """None if the conversation ran out of replies."""
    try:
        return generation_part(track).solve(runtime, conditions, task, conversation)
    except OutOfReplies:
        return None


def _replay(
    runtime: Runtime, run_id: str, *, finished: bool
) -> Iterator[tuple[SampleRow, StoredConversation, SampleVerdict | None, str]]:
    """Each sample with its conversation, its verdict unless its replies ran out, and its track."""
    with runtime.database.read() as session:
        run = find_run(session, run_id)
        if run.withdrawn_at:
            raise Conflict(f"Run {run.id} was withdrawn, so it is not scored. `cubemark runs` lists those that stand.")
        samples = session.exec(
            select(SampleRow, TaskRow, RunSampleRow.task_id)
            .join(TaskRow)
            .join(RunSampleRow)
            .where(RunSampleRow.run_id == run.id, col(SampleRow.outcome).is_not(None) == finished)
        ).all()
    ledger = Ledger(runtime)
    for sample, task, task_id in samples:
        conversation = StoredConversation(ledger, runtime.blobs, sample.id, out_of_replies, redo=finished)
        verdict = replayed_verdict(
            runtime, run.track, run.conditions, Task(id=task_id, **task.model_dump()), conversation
        )
        yield sample, conversation, verdict, run.track
