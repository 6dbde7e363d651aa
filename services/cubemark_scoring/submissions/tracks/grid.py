"""Grid answers, scored as a run scores them."""

from collections.abc import Sequence

from cubemark_runtime.runtime import Runtime
from cubemark_schema.grid.boards import GridReference
from cubemark_schema.samples import SampleFinished
from cubemark_schema.submissions import TaskResult
from cubemark_schema.suites import Task
from cubemark_scoring.store import Store
from cubemark_scoring.submissions.tracks.base import Answer, Scored, Sitting, Track
from cubemark_tracks.grid.results import failure_name, result_of
from cubemark_tracks.grid.summaries import POOLED_LENGTHS


def score(_sitting: Sitting, task: Task, answer: Answer | None) -> Scored:
    result, error = result_of(GridReference.model_validate(task.reference), answer.response if answer else None)
    if result.answer is not None:
        public = TaskResult(id=task.id, outcome="succeeded", score=result.score.em)
    elif result.score.answer_status in ("missing", "empty"):
        public = TaskResult(id=task.id, outcome="empty" if answer else "missing", score=0)
    else:
        public = TaskResult(id=task.id, outcome="invalid", failure=failure_name(result), detail=error, score=0)
    return Scored.model_construct(public=public, result=result.model_dump())


def counted(tasks: Sequence[Task]) -> Sequence[Task]:
    return [task for task in tasks if len(task.reference["events"]) in POOLED_LENGTHS] or tasks  # type: ignore[arg-type]


def publish(runtime: Runtime, _team: str, samples: Sequence[SampleFinished]) -> None:
    Store(runtime.database).enter(*samples)


TRACK = Track("spatial-worlds-scoring/1.0", score, publish, counted=counted)
