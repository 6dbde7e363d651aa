"""Judging a suite's saved scenes with this process's judge, and with no agent."""

import secrets
from collections.abc import Callable

from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.meters import Bill
from cubemark_schema.errors import BadInput
from cubemark_schema.runs import JudgeSpending
from cubemark_schema.scene.runs import JudgeRequest, SceneResult, unpriced_judge
from cubemark_schema.tracks import SCENE
from cubemark_scoring.boards import Boards
from cubemark_scoring.tracks.scene.boards import scene_task
from cubemark_scoring.tracks.scene.judging.requests import JudgeRequests
from cubemark_scoring.tracks.scene.scores import SceneScores

FAILURES_IN_AN_OUTAGE = 3
"""Judging stops after this many failures in a row. One scene that the judge fails on must not block the rest."""


class Rejudging:
    """Creating it checks the judge's settings and estimates the cost as `quote`. Only `run` calls the judge."""

    def __init__(self, runtime: Runtime, suite: str, model: str | None, budget_usd: float | None) -> None:
        boards = Boards(runtime)
        found = boards.suite(suite, SCENE)
        tasks = self._tasks = boards.tasks(found)
        scenes = dict.fromkeys(
            (each.task_hash, SceneResult.model_validate(each.result).scene_id)
            for each in boards.results_of_model(found, model)
            if each.result
        )
        self._scenes = [(scene_task(tasks[task_hash]), scene_id) for task_hash, scene_id in scenes]
        self._scores = SceneScores(runtime)
        self._requests = JudgeRequests(runtime, self._scores)
        self._budget_usd = budget_usd
        self.failed = False
        self.quote = self._scores.quote(self._scenes)
        if not self.quote.judge:
            raise BadInput("No judge is set. Set CUBEMARK_JUDGE_MODEL to a vision model's provider/name.")
        if budget_usd is not None and self.quote.most_usd is None:
            raise unpriced_judge(self.quote.judge)

    def run(self, notice: Callable[[str], None]) -> JudgeSpending:
        bill, budget_id, detail, in_a_row = Bill(), secrets.token_hex(8), None, 0
        for task, scene_id in self._scenes:
            request = JudgeRequest(
                id=secrets.token_hex(12),
                task=self._tasks[task.hash].task,
                scene_id=scene_id,
                budget_id=budget_id,
                budget_usd=self._budget_usd,
            )
            report = self._requests.carry_out(request)
            for charge in report.charges:
                bill.add_charge(charge)
            if report.state == "stopped":
                raise KeyboardInterrupt
            detail = report.detail or detail
            if report.state == "over_budget":
                notice(f"Stopped at the budget. {detail}")
                break
            if report.state == "failed":
                self.failed, in_a_row = True, in_a_row + 1
                notice(f"A scene of {task.id} is not judged: {detail}")
                if in_a_row == FAILURES_IN_AN_OUTAGE:
                    break
            elif report.charges:
                in_a_row = 0
                notice(f"Judged a scene of {task.id}.")
        return JudgeSpending(
            judge=self.quote.judge,
            calls=bill.calls,
            spent_usd=bill.spent_usd,
            unresolved=self._scores.quote(self._scenes).scenes,
            detail=detail,
        )
