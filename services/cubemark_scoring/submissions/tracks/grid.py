"""Grid answers, scored as a run scores them."""

from collections.abc import Sequence

from cubemark_runtime.runtime import Runtime
from cubemark_schema.grid.boards import GridResult
from cubemark_schema.samples import SampleFinished
from cubemark_schema.submissions import TaskResult
from cubemark_schema.suites import Task
from cubemark_scoring.store import Store
from cubemark_scoring.submissions.tracks.base import Answer, Scored, Sitting, Track
from cubemark_tracks.grid.summaries import POOLED_LENGTHS
from cubemark_tracks.grid.track import check


def score(_sitting: Sitting, task: Task, answer: Answer | None) -> Scored:
    checked = check(task, answer.response if answer else None)
    result = checked.result
    assert isinstance(result, GridResult)
    if result.answer is not None:
        public = TaskResult(id=task.id, outcome="succeeded", score=result.score.em)
    elif result.score.answer_status in ("missing", "empty"):
        public = TaskResult(id=task.id, outcome="empty" if answer else "missing", score=0)
    else:
        public = TaskResult(id=task.id, outcome="invalid", failure=checked.failure, detail=checked.reason, score=0)
    return Scored.model_construct(public=public, result=result.model_dump())


def counted(tasks: Sequence[Task]) -> Sequence[Task]:
    return [task for task in tasks if len(task.reference["events"]) in POOLED_LENGTHS] or tasks  # type: ignore[arg-type]


def publish(runtime: Runtime, _team: str, samples: Sequence[SampleFinished]) -> None:
    Store(runtime.database).enter(*samples)


TRACK = Track("spatial-worlds-scoring/1.0", score, publish, counted=counted)
