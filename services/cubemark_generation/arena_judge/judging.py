"""Judging a suite's pairs, round by round, until its ranks are settled or the budget ends."""

import math
import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

from sqlalchemy import Connection

from cubemark_generation.arena_judge.asking import InBatch, NoVerdict, PairJudge
from cubemark_generation.arena_judge.replies import JudgeBatches
from cubemark_generation.tables import JudgeRequestRow
from cubemark_runtime.clients.voting import VotingClient
from cubemark_runtime.jobs.queue import HandBack
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.budgets import Budget
from cubemark_runtime.spending.meters import SpendingWatcher
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.arena.judging import (
    ArenaJudgeEstimate,
    ArenaJudgeReport,
    ArenaJudgeRequest,
    ArenaJudgeRequested,
    NewVerdict,
    PairsRequest,
    PairsToJudge,
    PairToJudge,
)
from cubemark_schema.base import JsonObject
from cubemark_schema.batches import BatchMissing
from cubemark_schema.errors import BadInput, CubemarkError, Interrupted, TooLarge
from cubemark_schema.totals import total_usd

MIN_ROUND = 4
MAX_BATCH_ROUND = 500
"""The most pairs in a round of batches, whose pictures are all held in memory."""
FAILURES_IN_A_ROW = 4
"""After this many pairs with no usable answer, the judge is taken to be unusable."""


class ArenaJudging:
    """Carries out one request. Creating it checks the suite and the judge, and calls no model."""

    def __init__(self, runtime: Runtime, request: ArenaJudgeRequest, request_id: str | None = None) -> None:
        self._runtime, self._request = runtime, request
        self._voting = runtime.client(VotingClient)
        self.pair_judge = PairJudge(runtime, request.judge)
        if request.batch:
            self.pair_judge.check_batchable()
        self._threads = max(request.concurrency, MIN_ROUND)
        self._in_batch: dict[tuple[int, int], dict[str, str | None]] = {}
        """Each waiting pair's `InBatch.questions`. A pair whose batch lines failed stays here, and is skipped."""
        self._unresolved: list[tuple[int, int]] = []
        self._decided: list[PairToJudge] = []
        self._failures_in_a_row = 0
        self._outlook = self._next_pairs(0)
        self.report = ArenaJudgeReport(
            id=request_id or secrets.token_hex(8), suite=request.suite, judge=self.pair_judge.judge
        )

    def estimate(self) -> ArenaJudgeEstimate:
        outlook, judge = self._outlook, self.pair_judge
        batch_usd = batch_most_usd = None
        with suppress(BadInput):
            judge.check_batchable()
            batch_usd = judge.usual_usd(2 * outlook.likely, batch=True)
            batch_most_usd = judge.most_usd(2 * outlook.remaining, outlook.kind, outlook.longest_prompt, batch=True)
        return ArenaJudgeEstimate(
            suite=self._request.suite,
            judge=judge.judge,
            judged_pairs=outlook.judged,
            calls=2 * outlook.likely,
            most_calls=2 * outlook.remaining,
            usd=judge.usual_usd(2 * outlook.likely),
            most_usd=judge.most_usd(2 * outlook.remaining, outlook.kind, outlook.longest_prompt),
            batch_usd=batch_usd,
            batch_most_usd=batch_most_usd,
        )

    def run(
        self,
        watcher: SpendingWatcher | None = None,
        on_round: Callable[[ArenaJudgeReport], None] = lambda _report: None,
        grace_seconds: float = math.inf,
    ) -> ArenaJudgeReport:
        request, before = self._request, self.report
        self.pair_judge.check_usable(request.budget_usd)
        scheduler = Scheduler(
            self._runtime, concurrency=request.concurrency, budget_usd=request.budget_usd, budget_id=before.id
        )

        def so_far() -> ArenaJudgeReport:
            figures = {
                "pairs": before.pairs + len(self._decided),
                "unresolved": len(self._unresolved),
                "calls": before.calls + scheduler.bill.calls,
                "spent_usd": total_usd([before.spent_usd, scheduler.bill.spent_usd]),
            }
            return before.model_copy(update=figures)

        def rounds() -> None:
            batches = self._batches(scheduler)
            batches.follow_earlier()
            self._play(scheduler, batches, [])
            while not scheduler.stopping.is_set() and (pairs := self._next_pairs(self._round_size()).pairs):
                self._play(scheduler, batches, pairs)
                on_round(so_far())

        with closing(self.pair_judge):
            scheduler.run(rounds, watcher, grace_seconds)
        if self._unresolved:
            lacking = f"{before.judge.name} gave no usable answer on {len(self._unresolved):,} of the pairs."
            scheduler.fall_short("model_unusable", f"{lacking} The same request asks about them again.")
        state = "stopped" if scheduler.stop_reason else "settled"
        ending = {"state": state, "stop_reason": scheduler.stop_reason, "stop_detail": scheduler.stop_detail}
        return so_far().model_copy(update=ending)

    def cancel_batches(self, watcher: SpendingWatcher | None = None) -> None:
        """Cancel the waiting batches at the provider. What they had finished is stored, for the next request."""
        scheduler = Scheduler(self._runtime, concurrency=1, budget_usd=None)
        with closing(self.pair_judge):
            scheduler.run(self._batches(scheduler).cancel, watcher)
        if scheduler.stop_reason == "interrupted":
            raise Interrupted
        if scheduler.stop_reason not in (None, "cancelled"):
            raise CubemarkError(scheduler.stop_detail)

    def _batches(self, scheduler: Scheduler) -> JudgeBatches:
        judge, request = self.pair_judge, self._request
        api = partial(judge.batch_api, scheduler.stopping)
        return JudgeBatches(self._runtime, scheduler, api, judge.judge, request.suite, sending=request.batch)

    def _round_size(self) -> int:
        """A batch can take a day, so it holds every pair that is likely to be needed. Direct calls adapt more often."""
        likely = self._next_pairs(0).likely if self._request.batch else 0
        return max(self._threads, min(likely, MAX_BATCH_ROUND))

    def _next_pairs(self, count: int) -> PairsToJudge:
        skip = [*self._unresolved, *self._in_batch]
        wanted = PairsRequest(suite=self._request.suite, judge=self.pair_judge.judge, count=count, skip=skip)
        return self._voting.pairs_to_judge(wanted)

    def _play(self, scheduler: Scheduler, batches: JudgeBatches, pairs: list[PairToJudge]) -> None:
        """Decide a round's pairs, and wait until no batch is left."""
        decide = partial(self._decide, scheduler, batches)
        scheduler.work_through(pairs, decide, self._threads)
        while batches.busy and not scheduler.stopping.is_set():
            try:
                again = batches.advance()
            except BatchMissing as error:
                raise BatchMissing(f"{error} For a judge's batch, repeat this command with --cancel.") from error
            answered = [pair for pair in pairs if again & set(self._in_batch.get((pair.left_id, pair.right_id), ()))]
            scheduler.work_through(answered, decide, self._threads)
            faults = [fault for questions in self._in_batch.values() for fault in questions.values() if fault]
            if len(faults) >= 2 * FAILURES_IN_A_ROW and not self._decided:
                # No pair of a whole batch could be decided, so asking again would only double the loss.
                self._stop_as_unusable(scheduler, faults[0])
        if scheduler.stop_reason == "cancelled":
            scheduler.gate.close()

    def _decide(self, scheduler: Scheduler, batches: JudgeBatches, place: int, pair: PairToJudge) -> None:
        judge, sides = self.pair_judge.judge, (pair.left, pair.right)
        self._in_batch.pop((pair.left_id, pair.right_id), None)
        try:
            found = self.pair_judge.compare(scheduler, place, self._outlook.kind, pair.prompt, sides, batches=batches)
        except InBatch as waiting:
            self._in_batch[pair.left_id, pair.right_id] = waiting.questions
            return
        except (NoVerdict, TooLarge) as fault:
            self._unresolved.append((pair.left_id, pair.right_id))
            self._failures_in_a_row += isinstance(fault, NoVerdict)
            scheduler.notice(f"A pair is left undecided: {str(fault).rstrip('.')}.")
            if self._failures_in_a_row >= FAILURES_IN_A_ROW:
                self._stop_as_unusable(scheduler, str(fault))
            return
        self._failures_in_a_row = 0
        ids = {"left_id": pair.left_id, "right_id": pair.right_id}
        self._voting.add_verdict(NewVerdict(**dict(found), judge_id=judge.id, **ids))
        self._decided.append(pair)

    def _stop_as_unusable(self, scheduler: Scheduler, fault: str) -> None:
        cure = "If it was cut off, raise --max-tokens. `cubemark doctor --judge NAME` tests a judge."
        scheduler.stop("model_unusable", f"{self.report.judge.name} keeps giving unusable answers ({fault}). {cure}")


def save_report(runtime: Runtime, transaction: Connection, report: ArenaJudgeReport) -> None:
    values = {"report": report.model_dump(mode="json")}
    row = runtime.database.insert(JudgeRequestRow).values(id=report.id, **values)
    transaction.execute(row.on_conflict_do_update(index_elements=["id"], set_=values))


def load_report(runtime: Runtime, request_id: str) -> ArenaJudgeReport | None:
    with runtime.database.read() as session:
        row = session.get(JudgeRequestRow, request_id)
        return ArenaJudgeReport.model_validate(row.report) if row else None


def carry_out(runtime: Runtime, payload: JsonObject) -> None:
    """Handle the job of an HTTP request. Its budget holds across deliveries, and no stored reply is bought again."""
    job = ArenaJudgeRequested.model_validate(payload)
    running = {"state": "running", "stop_reason": None, "stop_detail": None}
    earlier = load_report(runtime, job.id)
    assert earlier, "a request's report is stored in the same transaction as its job"

    def save(report: ArenaJudgeReport, **changes: object) -> None:
        with runtime.database.begin() as transaction:
            save_report(runtime, transaction, report.model_copy(update=changes))

    try:
        judging = ArenaJudging(runtime, job.request, job.id)
        judging.report = earlier.model_copy(update=running)
        report = judging.run(on_round=save)
    except CubemarkError as error:
        save(load_report(runtime, job.id) or earlier, state="stopped", stop_reason="error", stop_detail=str(error))
        raise
    if report.stop_reason == "interrupted":
        save(report, **running)
        raise HandBack
    if report.stop_reason == "error":
        save(report)
        raise CubemarkError(report.stop_detail)
    # A delivery that was killed could not report its last round, but the budget has been charged for it.
    charged_usd = round(Budget(runtime.database, job.id, None).open(), 10)
    save(report, spent_usd=None if report.spent_usd is None else max(report.spent_usd, charged_usd))
