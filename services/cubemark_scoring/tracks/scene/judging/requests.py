"""Requests to the scene judge: each has a row, through which its caller follows it, stops it and reads its bill.

A service on its own queues a request, because judging can outlast any HTTP call. In a process that holds every service,
a thread carries it out, so that a run from the command is judged with the command's keys.
"""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from itertools import count

import structlog
from sqlalchemy import Connection, select, update
from sqlmodel import col

from cubemark_models.client import CostMeter
from cubemark_runtime.jobs.queue import LEASE_SECONDS, HandBack, Handler
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.budgets import lost_charges, unanswered
from cubemark_runtime.spending.gate import Call
from cubemark_runtime.spending.scheduler import Claim, Scheduler
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput, CubemarkError, Interrupted, NotFound
from cubemark_schema.models import Charge, Reply
from cubemark_schema.scene.runs import SCENE_JUDGE_REQUESTED, JudgeBill, JudgeReport, JudgeRequest
from cubemark_schema.totals import total_usd
from cubemark_scoring.tables import SceneJudgingRow
from cubemark_scoring.tracks.scene.judging.judge import Judge, JudgeFailed
from cubemark_scoring.tracks.scene.judging.settings import JudgeSettings, judge_settings
from cubemark_scoring.tracks.scene.scores import SceneScores, SceneTask

log = structlog.get_logger()

_ID_DIGITS = 24
_GIVEN_UP = "The judge's work was given up. The scoring service's log says why, or `cubemark jobs list` does."


def handlers(runtime: Runtime) -> dict[str, Handler]:
    requests = JudgeRequests(runtime, SceneScores(runtime))

    def handle(payload: JsonObject) -> None:
        # The report has the error, and another delivery would only repeat it.
        with suppress(BadInput):
            report = requests.carry_out(JudgeRequest.model_validate(payload))
            if report.state == "stopped" and runtime.stopping.is_set():
                raise HandBack

    return {SCENE_JUDGE_REQUESTED: handle}


class JudgeRequests:
    def __init__(self, runtime: Runtime, scores: SceneScores) -> None:
        self._runtime, self._database, self._scores = runtime, runtime.database, scores
        self._in_threads: set[str] = set()

    def start(self, request: JudgeRequest) -> JudgeReport:
        """Start a request, and return at once. If there is nothing to ask the judge, the report is final."""
        settings = judge_settings(self._runtime.environ)
        if report := self._report_without_calls(request, settings):
            return report
        with self._database.begin() as transaction:
            is_new = self._add(transaction, request)
            if is_new and self._runtime.service:
                self._runtime.queue.enqueue(transaction, SCENE_JUDGE_REQUESTED, request)
        if is_new and not self._runtime.service:
            self._in_threads.add(request.id)
            threading.Thread(target=copy_context().run, args=[self._in_thread, request], daemon=True).start()
        return JudgeReport(state="waiting")

    def report(self, request_id: str) -> JudgeReport:
        report, is_held = self._read(request_id)
        if report.state != "waiting" or is_held or self._is_queued(request_id):
            return report
        # It may have ended since it was read.
        report, _ = self._read(request_id)
        given_up = {"state": "failed", "outage": True, "detail": _GIVEN_UP}
        return report.model_copy(update=given_up) if report.state == "waiting" else report

    def stop(self, request_id: str) -> JudgeReport:
        with self._database.begin() as transaction:
            _update(transaction, request_id, stopped=True)
        return self.report(request_id)

    def bill_of_run(self, run_id: str) -> JudgeBill:
        """Add up the requests whose ids start with the run's. Calls that are still in flight are left out."""
        of_run = col(SceneJudgingRow.id).between(run_id.ljust(_ID_DIGITS, "0"), run_id.ljust(_ID_DIGITS, "f"))
        with self._database.connect() as connection:
            answered = connection.scalars(select(col(SceneJudgingRow.charges)).where(of_run)).all()
            failed = unanswered(connection, select(col(SceneJudgingRow.id)).where(of_run))
        charges = [Charge.model_validate(each, extra="ignore") for own in answered for each in own.values()]
        lost = [each for own in failed.values() for each in own if each.billed]
        return JudgeBill(
            calls=len(charges),
            cost_usd=total_usd([*(each.cost_usd for each in charges), *(each.cost_usd for each in lost)]),
            lost_calls=len(lost),
            possibly_billed_usd=total_usd(each.possibly_billed_usd for each in lost),
        )

    def carry_out(self, request: JudgeRequest) -> JudgeReport:
        """Do the work in this process. Doing it again, as after a crash, buys only the answers that are missing."""
        try:
            settings = judge_settings(self._runtime.environ)
            final = self._report_without_calls(request, settings)
        except BadInput as error:
            self._end(request.id, JudgeReport(state="failed", detail=str(error), outage=True))
            raise
        if final:
            self._end(request.id, final)
            return final.model_copy(update={"charges": self._charges(request.id)})
        assert settings
        with self._database.begin() as transaction:
            self._add(transaction, request)
        attempt = _JudgingAttempt(self._runtime, self._scores, settings, request)
        report = attempt.run()
        # Another process takes up a request that was stopped only because this process is ending.
        is_handed_back = report.state == "stopped" and self._runtime.stopping.is_set()
        self._end(request.id, None if is_handed_back else report, was_held=attempt.is_holding)
        if attempt.bad_input:
            raise attempt.bad_input
        return report.model_copy(update={"charges": self._charges(request.id)})

    def _report_without_calls(self, request: JudgeRequest, settings: JudgeSettings | None) -> JudgeReport | None:
        """The report of a request that needs no call. The score that geometry gives is worked out either way."""
        judge = Judge(settings, self._runtime.blobs) if settings else None
        if request.task and request.scene_id:
            task = SceneTask.read(request.task)
            self._scores.structural(task, request.scene_id)
            if judge and not self._scores.awaits_judge(task, request.scene_id, judge.id):
                return JudgeReport(state="judged", judge=judge.name)
        return None if judge else JudgeReport(state="no_judge")

    def _in_thread(self, request: JudgeRequest) -> None:
        try:
            with suppress(BadInput):
                self.carry_out(request)
        except Exception as error:
            log.error("judging failed", reason=str(error), exc_info=not isinstance(error, CubemarkError))
        finally:
            self._in_threads.discard(request.id)

    def _is_queued(self, request_id: str) -> bool:
        if not self._runtime.service:
            return request_id in self._in_threads
        return any(job["id"] == request_id for job in self._runtime.queue.payloads(SCENE_JUDGE_REQUESTED))

    def _add(self, transaction: Connection, request: JudgeRequest) -> bool:
        row = {"id": request.id, "subject": _subject(request), "held_until": 0, "stopped": False, "charges": {}}
        new = self._database.insert(SceneJudgingRow).values(row)
        return transaction.scalar(new.on_conflict_do_nothing().returning(col(SceneJudgingRow.id))) is not None

    def _end(self, request_id: str, report: JudgeReport | None, *, was_held: bool = False) -> None:
        """Store a request's final report, unless it has one, and release this process's hold on it."""
        with self._database.begin() as transaction:
            if was_held:
                _update(transaction, request_id, held_until=0)
            if report and not transaction.scalar(select(col(SceneJudgingRow.report)).filter_by(id=request_id)):
                _update(transaction, request_id, report=report.model_dump(mode="json"))

    def _charges(self, request_id: str) -> list[Charge]:
        with suppress(NotFound):
            return self._read(request_id)[0].charges
        return []

    def _read(self, request_id: str) -> tuple[JudgeReport, bool]:
        """Return a request's report, and whether a process is working on it."""
        with self._database.read() as session:
            if not (row := session.get(SceneJudgingRow, request_id)):
                raise NotFound(f"There is no request {request_id[:40]!r} to the judge.")
            charges = [*row.charges.values(), *lost_charges(session.connection(), request_id)]
            is_held = row.held_until > time.time()
            report = row.report or {"state": "stopped" if row.stopped and not is_held else "waiting"}
        return JudgeReport.model_validate({**report, "charges": charges}), is_held


class _JudgingAttempt:
    """One process's work on a request. It is the judge's `Payer`."""

    def __init__(self, runtime: Runtime, scores: SceneScores, settings: JudgeSettings, request: JudgeRequest) -> None:
        self.bad_input: BadInput | None = None
        self.is_holding = False
        self._database, self._scores, self._request = runtime.database, scores, request
        self._scheduler = Scheduler(
            runtime, concurrency=settings.concurrency, budget_usd=request.budget_usd, budget_id=request.budget_id
        )
        self._judge = Judge(settings, runtime.blobs, self)
        self._places = count(1)
        self._report: JudgeReport | None = None

    @property
    def stopping(self) -> threading.Event:
        return self._scheduler.stopping

    def run(self) -> JudgeReport:
        scheduler, name = self._scheduler, self._judge.name
        scheduler.run(partial(scheduler.work_through, [self._request], self._work, 1, self._claim), renew=self._renew)
        if self._report and (self._report.state == "judged" or scheduler.stop_reason is None):
            return self._report
        if scheduler.stop_reason == "error":
            return JudgeReport(state="failed", judge=name, detail=scheduler.stop_detail, outage=True)
        if scheduler.stop_reason == "budget":
            return JudgeReport(state="over_budget", judge=name, detail=scheduler.stop_detail)
        return JudgeReport(state="stopped", judge=name)

    def buy(self, worst_usd: float | None, ask: Callable[[CostMeter], Reply], save: Callable[[Reply], None]) -> None:
        request, key = self._request, secrets.token_hex(8)
        worst_usd = request.unpriced_call_usd if worst_usd is None else worst_usd

        def note(cost_usd: float | None, transaction: Connection, charged_usd: float) -> None:
            charges = transaction.scalar(select(col(SceneJudgingRow.charges)).filter_by(id=request.id)) or {}
            charge = Charge(answered=True, cost_usd=cost_usd, charged_usd=charged_usd)
            _update(transaction, request.id, charges=charges | {key: charge.model_dump()})

        with self._scheduler.metered(Call(next(self._places), "judge", worst_usd, request.id), self._check) as meter:
            reply = ask(meter)
            meter.answered(reply.cost_usd, partial(note, reply.cost_usd), partial(save, reply))

    def _claim(self, request: JudgeRequest) -> Claim:
        """Entrants that built the very same scene wait for one judgement, as does a request that was sent again."""
        held = select(col(SceneJudgingRow.id)).where(col(SceneJudgingRow.held_until) > time.time())
        with self._database.begin() as transaction:
            if not self._is_wanted(transaction):
                return "done"
            if transaction.scalar(held.filter_by(subject=_subject(request)).limit(1)):
                return "held"
            _update(transaction, request.id, held_until=time.time() + LEASE_SECONDS)
        self.is_holding = True
        return "claimed"

    def _work(self, place: int, request: JudgeRequest) -> None:
        self._scheduler.gate.step_out(place)
        try:
            if request.task and request.scene_id:
                self._scores.score_with(self._judge, SceneTask.read(request.task), request.scene_id)
            else:
                self._judge.probe(_subject(request))
            self._report = JudgeReport(state="judged", judge=self._judge.name)
        except JudgeFailed as error:
            self._report = JudgeReport(state="failed", judge=self._judge.name, detail=str(error))
        except BadInput as error:
            self.bad_input = error
            raise

    def _renew(self) -> None:
        with self._database.begin() as transaction:
            if self.is_holding:
                _update(transaction, self._request.id, held_until=time.time() + LEASE_SECONDS)
            if not self._is_wanted(transaction):
                self._scheduler.gate.close()

    def _check(self, transaction: Connection) -> None:
        if not self._is_wanted(transaction):
            raise Interrupted

    def _is_wanted(self, transaction: Connection) -> bool:
        state = select(col(SceneJudgingRow.stopped), col(SceneJudgingRow.report)).filter_by(id=self._request.id)
        return not any(transaction.execute(state).one())


def _subject(request: JudgeRequest) -> str:
    return request.scene_id or request.probe or ""


def _update(transaction: Connection, request_id: str, **values: object) -> None:
    transaction.execute(update(SceneJudgingRow).filter_by(id=request_id).values(**values))
