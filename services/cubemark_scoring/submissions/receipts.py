"""A submission's totals from its tasks' results, and what each reader may see of its receipt."""

import math
from collections.abc import Sequence
from statistics import fmean

from cubemark_schema.base import content_hash
from cubemark_schema.submissions import Receipt, TaskResult, Totals


def totals_of(tasks: Sequence[TaskResult], task_count: int, score: float | None, cost_usd: float | None) -> Totals:
    """`score` is a total that was reported in place of any tasks. `cost_usd` stands in for the tasks' own costs."""
    succeeded = sum(task.outcome == "succeeded" for task in tasks)
    scores = [task.score for task in tasks if task.counted and task.score is not None]
    costs = [task.cost_usd for task in tasks if task.outcome != "missing"]
    if cost_usd is None and costs and None not in costs:
        cost_usd = math.fsum(filter(None, costs))
    return Totals(
        score=(fmean(scores) if scores else None) if tasks else score,
        task_count=len(tasks) or task_count,
        succeeded=succeeded if tasks else None,
        failed=len(tasks) - succeeded if tasks else None,
        missing=sum(task.outcome == "missing" for task in tasks) if tasks else None,
        partial=any(task.partial for task in tasks),
        reported_parts=sorted({part for task in tasks for part in task.reported_parts}),
        cost_usd=cost_usd,
    )


def tasks_hash(tasks: Sequence[TaskResult]) -> str:
    return content_hash([task.model_dump(mode="json", exclude={"detail"}, exclude_defaults=True) for task in tasks])


def without_tasks(receipt: Receipt) -> Receipt:
    """Remove the tasks' results, and also their hash, since guesses could be tried against it."""
    return receipt.model_copy(update={"tasks": None, "tasks_sha256": None})


def in_public(receipt: Receipt, *, blind: bool) -> Receipt:
    """`blind` leaves out the ids of builds and scenes, which would tell a voter who made each."""
    hidden = {"detail": None} | ({"build_id": None, "scene_id": None} if blind else {})
    tasks = [task.model_copy(update=hidden) for task in receipt.tasks or ()]
    return receipt.model_copy(update={"tasks": tasks, "tasks_sha256": tasks_hash(tasks)})
