"""A grid task, as scoring keeps it."""

from dataclasses import dataclass

from cubemark_schema.grid.boards import GridReference
from cubemark_schema.grid.scores import AnswerScore, GridScore
from cubemark_schema.suites import Task


@dataclass(frozen=True, eq=False)
class GridTask:
    id: str
    reference: GridReference

    @classmethod
    def read(cls, task: Task) -> "GridTask":
        return cls(task.id, GridReference.model_validate(task.reference))

    @property
    def history_length(self) -> int:
        return len(self.reference.events)

    def place(self, score: AnswerScore) -> GridScore:
        """A score, with this task's place in the design."""
        return GridScore(
            **vars(score),
            public_id=self.id,
            public_trajectory_id=self.reference.trajectory,
            family=self.reference.family,
            dimension=len(self.reference.shape),
            history_length=self.history_length,
            workload=self.reference.workload,
            missing=score.answer_status == "missing",
        )
