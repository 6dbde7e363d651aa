"""The rules that a track supplies for checking, scoring and publishing submissions."""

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
    """The score that the team reports, if it sent a score in place of a response."""
    cost_usd: float | None

    @property
    def kind(self) -> str:
        return "bundle" if self.bundle else "response" if self.score is None else "score"


@dataclass
class ScoringContext:
    """What a track needs to score one submission, and where it notes the judge and any warnings."""

    runtime: Runtime
    suite: Suite
    team: str
    account: JudgeAccount | None
    """The budget that pays for the judge. If it is None, no judge is asked."""
    judge: str | None = None
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


class ScoredTask(Shape):
    task_hash: str = ""
    """A track leaves this empty. `score_tasks` fills it in, along with `public.counted` and `public.cost_usd`."""
    public: TaskResult
    result: JsonObject | None = None
    """The result for the track's leaderboard, as in `SampleFinished`."""


@dataclass(frozen=True)
class SubmissionRules:
    scorer: str
    """The name that receipts give these rules. Any change that could move a score needs a new name."""
    score: Callable[[ScoringContext, Task, SentAnswer | None], ScoredTask]
    """Scores a task's answer, which is None if it is missing. A bad answer gives a failed task, never an error."""
    publish: Callable[[Runtime, str, Sequence[SampleFinished]], None] = lambda _runtime, _team, _samples: None
    """Makes the builds or scenes of a team's samples public. It may be called twice."""
    check: Callable[[Task, SentAnswer], None] = lambda _task, _answer: None
    """Raises `BadInput` for a fault of the sender's, which rejects the submission."""
    counted: Callable[[Sequence[Task]], Sequence[Task]] = lambda tasks: tasks
    """Selects the tasks that make up the total."""
    highest_score: float = 1
    takes_objects: bool = False
    """Whether a response may be a JSON object as well as text."""
    task_of_bundle: Callable[[PackedBundle], str] | None = None


def by_scoring_rule(rule: ScoringRule) -> SubmissionRules:
    """Answers are scored exactly as a run scores replies."""

    def score(_context: ScoringContext, task: Task, answer: SentAnswer | None) -> ScoredTask:
        checked = rule.check(task, answer.response if answer else None, False)
        result = checked.result.model_dump(mode="json")
        if checked.failure is None:
            public = TaskResult(id=task.id, outcome="succeeded", score=rule.figures(result)["score"])
        elif answer is None or not answer.response.strip():
            public = TaskResult(id=task.id, outcome="empty" if answer else "missing", score=0)
        else:
            public = TaskResult(id=task.id, outcome="invalid", failure=checked.failure, detail=checked.reason, score=0)
        return ScoredTask.model_construct(public=public, result=result)

    def counted(tasks: Sequence[Task]) -> Sequence[Task]:
        return [task for task in tasks if rule.place(task).counted] or tasks

    return SubmissionRules(rule.name, score, counted=counted)
