"""Carrying out the runs that one command or request asked for, under one budget."""

import math
import time
from collections import Counter, OrderedDict, defaultdict
from contextlib import closing, suppress
from functools import partial

from sqlalchemy import Connection

from cubemark_generation.runs.conversations import StoredConversation, explanation
from cubemark_generation.runs.entrant_clients import EntrantClients
from cubemark_generation.runs.first_samples import FirstSamples
from cubemark_generation.runs.judging import SceneJudging
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.plans import Plan, PlannedRun, PlannedSample, enrol
from cubemark_generation.runs.probes import Prober
from cubemark_generation.runs.reports import Reports
from cubemark_generation.runs.run_states import CANCELLED, RunStates
from cubemark_generation.tracks import generation_part
from cubemark_generation.tracks.base import SampleVerdict
from cubemark_models.errors import ModelUnusable, ProviderDown
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.batch_sender import BatchSender
from cubemark_runtime.spending.batch_store import BatchLine
from cubemark_runtime.spending.gate import OverBudget
from cubemark_runtime.spending.meters import SpendingWatcher
from cubemark_runtime.spending.scheduler import Claim, Scheduler
from cubemark_schema.errors import CubemarkError, Interrupted, Unavailable
from cubemark_schema.models import Prompt, Reply
from cubemark_schema.runs import RunReport
from cubemark_schema.samples import OVERFLOW

SPARE_THREADS = 32
"""This many samples may be in the sandbox, or waiting for it, while the providers are kept busy."""


class Watcher(SpendingWatcher):
    """Is told of the runs' progress, from any thread. This base class ignores it."""

    def finished(self, sample: PlannedSample, verdict: SampleVerdict | None) -> None:
        """`verdict` is None if another process did the work."""


class _InBatch(Exception):
    """A sample's next reply will come from a batch. The sample is then worked on again, from its first reply."""


class Runner:
    """Checks that every model can be called, then stores the plan. `run` does the work.

    Unless it is `judged`, it leaves its scenes unjudged even if a judge is set.
    """

    def __init__(self, runtime: Runtime, plan: Plan, budget_id: str | None = None, *, judged: bool = True) -> None:
        needed = {sample.run.entrant.id: sample.run.entrant for sample in plan.pending}
        self._clients = EntrantClients(needed.values(), runtime.environ)
        self.plan = enrol(runtime, plan)
        options = plan.options
        self._runtime = runtime
        self._scheduler = Scheduler(
            runtime, concurrency=options.concurrency, budget_usd=options.budget_usd, budget_id=budget_id
        )
        self._ledger = Ledger(runtime)
        self._states = RunStates(runtime.database, [run.id for run in plan.runs], plan.asked_at)
        self._states.active_until(time.time() + LEASE_SECONDS)
        self._first = FirstSamples(self.plan)
        endpoints = {entrant.identity.endpoint for entrant in needed.values()}
        # Agents get no spare threads: the fewer cases are open at once, the fewer a stop leaves half built.
        self._threads = options.concurrency * len(endpoints) + (0 if plan.uses_tools else SPARE_THREADS)
        self._judging = SceneJudging(runtime, self.plan, self._scheduler) if judged and plan.judged else None
        self._watcher = Watcher()
        self._outages: Counter[str] = Counter()
        self._turned_away: list[tuple[PlannedSample, StoredConversation, SampleVerdict]] = []
        self._samples = {sample.id: sample for sample in self.plan.pending}
        self._not_started = OrderedDict.fromkeys(self._samples)
        batch_api = partial(self._clients.batch_api, scheduler=self._scheduler)
        self._batches = BatchSender(
            runtime, self._scheduler, batch_api, self._is_wanted_in_batch, self._keep_from_batch
        )
        self._runs_of: dict[str, set[str]] = defaultdict(set)
        for sample in plan.samples:
            self._runs_of[sample.id].add(sample.run.id)

    def run(self, watcher: Watcher | None = None, grace_seconds: float = math.inf) -> RunReport:
        """Work until all is done, or something stops it. `grace_seconds` is as for `Scheduler.run`."""
        self._watcher = watcher or self._watcher
        scheduler, bill = self._scheduler, self._scheduler.bill
        scheduler.run(self._work_through_all, self._watcher, grace_seconds, self._renew)
        judging = self._judging.close() if self._judging else None
        # If the database is out of use, the holds lapse by themselves.
        with suppress(Unavailable):
            self._ledger.hold_until(0)
            self._states.release(scheduler.stop_reason, scheduler.stop_detail)
        return RunReport(
            runs=Reports(self._runtime.database, operator=True, scoring=self._runtime.client(ScoringClient)).of_plan(
                self.plan
            ),
            calls=bill.calls,
            spent_usd=bill.spent_usd,
            lost_calls=bill.lost_calls,
            possibly_billed_usd=round(bill.possibly_billed_usd, 10),
            charged_usd=round(bill.charged_usd, 10),
            unsaved_replies=bill.unsaved_replies,
            stop_reason=scheduler.stop_reason,
            stop_detail=scheduler.stop_detail,
            judging=judging,
        )

    def _work_through_all(self) -> None:
        with closing(self._clients):
            # Before an agent spends: check the judge, judge what earlier commands built, and probe the models.
            if self._judging:
                self._judging.catch_up()
            prober = Prober(self._runtime.database, self._clients, self._scheduler)
            for run in self.plan.runs_to_probe:
                prober.probe(run)
            for run in self.plan.runs_with_pictures:
                prober.require_vision(run)
            self._scheduler.work_through(self._first.in_order(), self._work, self._threads, self._claim)
            try:
                while self._batches.busy and not self._scheduler.stopping.is_set():
                    samples = [self._samples[sample_id] for sample_id in self._batches.advance()]
                    self._scheduler.work_through(samples, self._work, self._threads, self._claim)
            except (CubemarkError, Interrupted, OverBudget) as error:
                self._scheduler.stop_for(error)
        self._settle_turned_away()
        if self._judging and self._judging.outage:
            self._scheduler.stop("error", self._judging.outage)

    def _renew(self) -> None:
        self._ledger.hold_until(time.time() + LEASE_SECONDS)
        self._states.active_until(time.time() + LEASE_SECONDS)
        if self._states.all_cancelled:
            self._scheduler.stop("cancelled", CANCELLED)

    def _claim(self, sample: PlannedSample) -> Claim:
        self._not_started.pop(sample.id, None)
        if self._is_cancelled(sample):
            return "done"
        following = (each for each in self._not_started if not self._is_cancelled(self._samples[each]))
        if (state := self._ledger.claim(sample.id, following)) == "done":
            self._watcher.finished(sample, None)
        return state

    def _work(self, place: int, sample: PlannedSample) -> None:
        suite = sample.run.suite
        buy = partial(self._buy, place, sample)
        conversation = StoredConversation(self._ledger, self._runtime.blobs, sample.id, buy)
        if not conversation.is_new:
            # Replaying may take long, and may end with no call at all.
            self._scheduler.gate.step_out(place)
        try:
            verdict = generation_part(suite.track).solve(self._runtime, suite.conditions, sample.task, conversation)
        except _InBatch:
            self._ledger.let_go(sample.id)
            return
        except ProviderDown as error:
            # One task that a provider chokes on must not block the rest for ever. Two in a row are an outage.
            self._outages[sample.run.entrant.id] += 1
            if self._outages[sample.run.entrant.id] > 1:
                raise
            self._scheduler.fall_short("provider_down", str(error))
            self._ledger.let_go(sample.id)
            return
        for reply in conversation.replies:
            self._note_reply(sample.run, reply)
        if self._first.is_working(sample.run):
            self._finish(sample, conversation, verdict)
            return
        if verdict.outcome == OVERFLOW:
            self._finish(sample, conversation, verdict)
        else:
            self._turned_away.append((sample, conversation, verdict))
            self._ledger.let_go(sample.id)
        self._first.ended(sample, conversation.replies[-1])

    def _finish(self, sample: PlannedSample, conversation: StoredConversation, verdict: SampleVerdict) -> None:
        is_new = conversation.finish(sample.run.suite.track, verdict)
        self._watcher.finished(sample, verdict if is_new else None)
        if verdict.outcome != "succeeded" and (words := explanation(conversation.replies[-1])):
            self._scheduler.notice(f"{sample.run.label} on {sample.task.id}: {words}")
        if is_new and self._judging and sample.run.track.judged and verdict.outcome != OVERFLOW:
            self._judging.judge(sample)

    def _settle_turned_away(self) -> None:
        """A sample that was turned away before its run had any reply is scored only if the set-up proved sound."""
        for sample, conversation, verdict in self._turned_away:
            if self._first.is_broken(sample.run):
                self._ledger.forget(sample.id)
            elif self._first.is_working(sample.run) or not self._scheduler.stop_reason:
                with suppress(Interrupted):
                    self._finish(sample, conversation, verdict)

    def _buy(self, place: int, sample: PlannedSample, prompt: Prompt, number: int) -> Reply:
        run, scheduler = sample.run, self._scheduler
        with self._runtime.database.connect() as connection:
            # Before the gate, since collecting a batch takes no turn and no new money.
            if self._batches.follow(connection, sample.id):
                raise _InBatch
        if self.plan.options.batch and not run.entrant.mock_name:
            self._batches.add(
                run.entrant.call(place, sample.id, prompt, batch=True), number, prompt, run.entrant.id, run.id
            )
            raise _InBatch
        call = run.entrant.call(place, sample.id, prompt)
        with scheduler.metered(call, partial(self._check_wanted, sample, number)) as meter:
            try:
                reply = self._clients.answer(sample, prompt, scheduler, meter)
            except ModelUnusable as error:
                # Before leaving the gate, or the next in line would slip through.
                scheduler.stop_for(error)
                raise
            keep = partial(self._ledger.keep, sample.id, number, scheduler.budget.id, prompt, reply)
            kept = meter.answered(reply.cost_usd, keep)
        self._outages[run.entrant.id] = 0
        self._note_reply(run, reply)
        return kept

    def _note_reply(self, run: PlannedRun, reply: Reply) -> None:
        self._first.saw(run, reply)
        for warning in self._states.add_warnings(run.id, reply.warnings):
            self._scheduler.notice(f"warning: {run.label}: {warning}")

    def _is_wanted_in_batch(self, transaction: Connection, line: BatchLine) -> bool:
        self._states.look_for_cancellations(transaction)
        cancelled = self._is_cancelled(self._samples[line.subject])
        return not cancelled and self._ledger.is_free_for(transaction, line.subject, line.number)

    def _keep_from_batch(self, transaction: Connection, line: BatchLine, reply: Reply, charged_usd: float) -> None:
        budget_id = self._scheduler.budget.id
        self._ledger.keep(line.subject, line.number, budget_id, line.prompt, reply, transaction, charged_usd)
        if sample := self._samples.get(line.subject):
            self._first.saw(sample.run, reply)

    def _check_wanted(self, sample: PlannedSample, number: int, transaction: Connection) -> None:
        """Raise if the sample was cancelled or taken over while it waited, or while this process was suspended."""
        self._states.look_for_cancellations(transaction)
        if self._is_cancelled(sample):
            raise Interrupted
        self._ledger.check_held(transaction, sample.id, number)

    def _is_cancelled(self, sample: PlannedSample) -> bool:
        if cancelled := self._runs_of[sample.id] <= self._states.cancelled:
            self._scheduler.fall_short("cancelled", CANCELLED)
        return cancelled
