"""Having the scoring service judge a command's scenes, within its budget."""

from cubemark_generation.runs.judge_quotes import quote, scene_id_of
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.plans import Plan, PlannedSample
from cubemark_models.errors import ModelUnusable
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.gate import Call
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.base import content_hash
from cubemark_schema.errors import Unavailable
from cubemark_schema.models import FailedTry
from cubemark_schema.runs import JudgeSpending
from cubemark_schema.scene.runs import JudgeReport, JudgeRequest
from cubemark_schema.totals import total_usd


class Judging:
    """Under a budget, scoring is allowed the worst case of one call at a time, which passes the gate like any other."""

    def __init__(self, runtime: Runtime, plan: Plan, scheduler: Scheduler) -> None:
        self.costs: list[float | None] = []
        self.outage: str | None = None
        """Why a scene is unjudged through no fault of the judge's, so that the command is worth trying again."""
        self._name = quote(runtime).judge
        self._runtime = runtime
        self._plan = plan
        self._scheduler = scheduler
        self._failures: list[str | None] = []

    def catch_up(self) -> None:
        """Check the judge if there is anything to build, then judge the scenes that are already there."""
        if not self._name:
            return
        if self._plan.runs_to_probe:
            occasion = content_hash([*sorted(run.id for run in self._plan.runs if run.track.judged)])
            report = self._settle(0, JudgeRequest(probe=occasion))
            if report.outage:
                raise Unavailable(str(report.detail))
            if report.state == "failed":
                raise ModelUnusable(
                    f"The judge, {self._name}, does not work, so no agent was started. {report.detail} "
                    "With no judge set, the run goes ahead and can be judged later."
                )
        for sample in self._plan.distinct:
            if sample.finished and sample.run.track.judged:
                self.judge(0, sample)

    def judge(self, place: int, sample: PlannedSample) -> None:
        """With no judge set, scoring still works out the structural parts."""
        scene_id = scene_id_of(Ledger(self._runtime).result(sample.id))
        report = self._settle(place, JudgeRequest(task=sample.task, scene_id=scene_id))
        if report.outage:
            self.outage = report.detail
        if report.state == "failed":
            self._failures.append(report.detail)
            self._scheduler.notice(f"{sample.run.label} on {sample.task.id} is not judged: {report.detail}")

    def spending(self) -> JudgeSpending:
        return JudgeSpending(
            judge=self._name,
            calls=len(self.costs),
            spent_usd=total_usd(self.costs),
            unresolved=len(self._failures),
            detail=self._failures[-1] if self._failures else None,
        )

    def _settle(self, place: int, request: JudgeRequest) -> JudgeReport:
        allowance_usd = 0.0
        while (report := self._ask(Call(place, "judge", allowance_usd, "judge"), request)).state == "needs_allowance":
            allowance_usd = max(allowance_usd, report.needed_usd)
        return report

    def _ask(self, call: Call, request: JudgeRequest) -> JudgeReport:
        if self._plan.options.budget_usd is not None:
            request = request.model_copy(update={"allowance_usd": call.worst_usd})
        with self._scheduler.metered(call) as meter:
            meter.reserve()
            try:
                report = self._runtime.client(ScoringClient).judge_scene(request)
            except Unavailable as error:
                meter.failed(FailedTry(detail=str(error), billed=bool(call.worst_usd)))
                return JudgeReport(state="failed", detail=str(error), outage=True)
            meter.passed_on(report.costs, report.charged_usd)
        self.costs += report.costs
        return report
