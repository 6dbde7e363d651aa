"""Having the scoring service judge a run's scenes. The judge reserves each of its calls in the run's own budget."""

import secrets
import time
from contextlib import suppress
from typing import Any

from cubemark_generation.runs.judge_quotes import quote, scene_id_of
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.plans import Plan, PlannedSample
from cubemark_models.errors import ModelUnusable
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.meters import Bill
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.base import content_hash
from cubemark_schema.errors import CubemarkError, Interrupted, Unavailable
from cubemark_schema.runs import JudgeSpending
from cubemark_schema.scene.runs import JudgeReport, JudgeRequest

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.02, 0.5


class SceneJudging:
    def __init__(self, runtime: Runtime, plan: Plan, scheduler: Scheduler) -> None:
        self.outage: str | None = None
        """Why a scene is unjudged through no fault of the judge's, so that the command is worth trying again."""
        self._name = quote(runtime).judge
        self._runtime = runtime
        self._scoring = runtime.client(ScoringClient)
        self._plan = plan
        self._scheduler = scheduler
        self._bill = Bill()
        self._unbilled: dict[str, JudgeReport] = {}
        """The requests whose charges are not on the bill yet, each with the last report that came."""
        self._failures: list[str | None] = []

    def catch_up(self) -> None:
        """Check the judge if there is anything to build, then judge the scenes that are already there."""
        if not self._name:
            return
        if self._plan.runs_to_probe:
            run_ids = [run.id for run in self._plan.runs if run.track.judged]
            # One probe serves all the runs, and the first pays for it.
            report = self._ask(run_ids[0], probe=content_hash([*sorted(run_ids)]))
            if report.outage:
                raise Unavailable(str(report.detail))
            if report.state == "failed":
                raise ModelUnusable(
                    f"The judge, {self._name}, does not work, so no agent was started. {report.detail} "
                    "With no judge set, the run goes ahead and can be judged later."
                )
        for sample in self._plan.distinct:
            if sample.finished and sample.run.track.judged:
                self.judge(sample)

    def judge(self, sample: PlannedSample) -> None:
        """With no judge set, scoring still works out the structural parts."""
        scene_id = scene_id_of(Ledger(self._runtime).result(sample.id))
        report = self._ask(sample.run.id, task=sample.task, scene_id=scene_id)
        if report.outage:
            self.outage = report.detail
        if report.state == "failed":
            self._failures.append(report.detail)
            self._scheduler.notice(f"{sample.run.label} on {sample.task.id} is not judged: {report.detail}")

    def close(self) -> JudgeSpending:
        """Stop the requests that were left waiting, and bill them. Their calls in flight count at their worst case."""
        for request_id, report in list(self._unbilled.items()):
            latest = report
            with suppress(CubemarkError):
                latest = self._scoring.stop_judging(request_id)
            self._add_to_bill(request_id, latest)
        return JudgeSpending(
            judge=self._name,
            calls=self._bill.calls,
            spent_usd=self._bill.spent_usd,
            unresolved=len(self._failures),
            detail=self._failures[-1] if self._failures else None,
        )

    def _ask(self, run_id: str, **subject: Any) -> JudgeReport:
        """Wait for the final report. Raises `Interrupted` if the run is stopping, or the budget is used up."""
        scheduler, budget = self._scheduler, self._scheduler.budget
        if scheduler.stopping.is_set():
            raise Interrupted
        request_id = run_id + secrets.token_hex(6)
        request = JudgeRequest(id=request_id, budget_id=budget.id, budget_usd=budget.limit_usd, **subject)
        try:
            report = self._follow(request)
        except Unavailable as error:
            return JudgeReport(state="failed", detail=str(error), outage=True)
        self._add_to_bill(request.id, report)
        if report.state == "over_budget":
            scheduler.stop("budget", str(report.detail))
        if report.state in ("over_budget", "stopped"):
            raise Interrupted
        return report

    def _follow(self, request: JudgeRequest) -> JudgeReport:
        self._unbilled[request.id] = JudgeReport(state="waiting")
        report, pause = self._scoring.start_judging(request), FIRST_PAUSE_SECONDS
        while report.state == "waiting":
            time.sleep(pause)
            pause = min(1.5 * pause, LONGEST_PAUSE_SECONDS)
            is_stopping = self._scheduler.stopping.is_set()
            report = (self._scoring.stop_judging if is_stopping else self._scoring.judging)(request.id)
            if request.id in self._unbilled:
                self._unbilled[request.id] = report
        return report

    def _add_to_bill(self, request_id: str, report: JudgeReport) -> None:
        if self._unbilled.pop(request_id, None):
            for charge in report.charges:
                self._bill.add_charge(charge)
                self._scheduler.bill.add_charge(charge)
