"""What a track gives so that its results can be sent in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.samples import SampleFinished
from cubemark_schema.submissions import TaskResult
from cubemark_schema.suites import Suite, Task
from cubemark_scoring.submissions.quotas import JudgeAccount
from cubemark_scoring.submissions.uploads import PackedBundle
from cubemark_tracks.scoring_rule import ScoringRule


@dataclass(frozen=True)
class SentAnswer:
    id: str
    response: str
    bundle: PackedBundle | None
    score: float | None
    """Set if it is only a reported score."""
    cost_usd: float | None

    @property
    def kind(self) -> str:
        return "bundle" if self.bundle else "response" if self.score is None else "score"


@dataclass
class Marking:
    """The scoring of one submission."""

    runtime: Runtime
    suite: Suite
    team: str
    account: JudgeAccount | None
    """With none, no judge is asked."""
    judge: str | None = None
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


class MarkedTask(Shape):
    task_hash: str = ""
    """Filled in for the track, like `counted` and `cost_usd`."""
    public: TaskResult
    result: JsonObject | None = None
    """For the track's leaderboard, as in `SampleFinished`."""


@dataclass(frozen=True)
class SubmissionRules:
    scorer: str
    """Any change that could move a score needs a new name."""
    score: Callable[[Marking, Task, SentAnswer | None], MarkedTask]
    """None is a missing answer. A bad answer is a failed task, never an error."""
    publish: Callable[[Runtime, str, Sequence[SampleFinished]], None] = lambda _runtime, _team, _samples: None
    """Make the builds or scenes of a team's samples public. It may be called twice."""
    check: Callable[[Task, SentAnswer], None] = lambda _task, _answer: None
    """Raises `BadInput` for a fault of the sender's, which rejects the submission."""
    counted: Callable[[Sequence[Task]], Sequence[Task]] = lambda tasks: tasks
    """The tasks that make up the total."""
    highest_score: float = 1
    takes_objects: bool = False
    """A response may be a JSON object as well as text."""
    task_of_bundle: Callable[[PackedBundle], str] | None = None


def by_scoring_rule(rule: ScoringRule) -> SubmissionRules:
    """Answers are scored exactly as a run scores replies."""

    def score(_marking: Marking, task: Task, answer: SentAnswer | None) -> MarkedTask:
        checked = rule.check(task, answer.response if answer else None, False)
        result = checked.result.model_dump(mode="json")
        if checked.failure is None:
            public = TaskResult(id=task.id, outcome="succeeded", score=rule.figures(result)["score"])
        elif answer is None or not answer.response.strip():
            public = TaskResult(id=task.id, outcome="empty" if answer else "missing", score=0)
        else:
            public = TaskResult(id=task.id, outcome="invalid", failure=checked.failure, detail=checked.reason, score=0)
        return MarkedTask.model_construct(public=public, result=result)

    def counted(tasks: Sequence[Task]) -> Sequence[Task]:
        return [task for task in tasks if rule.place(task).counted] or tasks

    return SubmissionRules(rule.name, score, counted=counted)
