"""What an agent's tools told it, found by replaying its stored replies and steps. No model or tool is run."""

from collections.abc import Callable, Sequence

from sqlmodel import select

from cubemark_generation.runs.conversations import StoredConversation
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.rescoring import out_of_replies, replayed_verdict
from cubemark_generation.tables import RunRow, RunSampleRow, SampleRow, TaskRow
from cubemark_generation.tracks.base import SampleVerdict
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import NotFound
from cubemark_schema.models import ToolOutput
from cubemark_schema.runs import ToolResult
from cubemark_schema.suites import Task
from cubemark_schema.tracks import track_named


def tool_results(runtime: Runtime, sample_id: str) -> list[ToolResult]:
    """Return a sample's tool results in order. A track that has no tools has none."""
    query = select(RunRow, TaskRow, RunSampleRow.task_id).select_from(SampleRow).join(TaskRow).join(RunSampleRow)
    with runtime.database.read() as session:
        found = session.exec(query.join(RunRow).where(SampleRow.id == sample_id)).first()
    if found is None:
        raise NotFound(f"There is no sample {sample_id[:40]!r}. A run's details list its samples.")
    run, task, task_id = found
    if not track_named(run.track).uses_tools:
        return []
    reader = _ReadOnlyConversation(runtime, sample_id)
    replayed_verdict(runtime, run.track, run.conditions, Task(id=task_id, **task.model_dump()), reader)
    return reader.results


class _ReadOnlyConversation(StoredConversation):
    """A conversation that changes nothing, and ends where the stored replies or steps do."""

    def __init__(self, runtime: Runtime, sample_id: str) -> None:
        super().__init__(Ledger(runtime), runtime.blobs, sample_id, out_of_replies)
        self.results: list[ToolResult] = []

    def told(self, outputs: Sequence[ToolOutput]) -> None:
        self.results += [ToolResult(attempt=len(self.replies), **dict(output)) for output in outputs]

    def reject(self, verdict: SampleVerdict, error: str) -> None:
        pass

    def remember(self, work: Callable[[], bytes]) -> bytes:
        return super().remember(out_of_replies)
