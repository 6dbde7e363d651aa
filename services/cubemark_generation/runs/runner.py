"""A batch: the work that one command or request asked for, under one budget."""

import math
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from contextvars import copy_context
from functools import partial

import structlog

from cubemark_generation.runs.callers import Callers
from cubemark_generation.runs.conversations import StoredConversation
from cubemark_generation.runs.gate import Call, Gate, GateClosed, OverBudget
from cubemark_generation.runs.judging import Judging
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.plans import Plan, PlannedSample, enrol
from cubemark_generation.runs.probes import Probing
from cubemark_generation.runs.reports import Reports
from cubemark_generation.tracks import generation_part
from cubemark_generation.tracks.base import Verdict
from cubemark_models.errors import ModelUnusable, ProviderDown
from cubemark_runtime.jobs.heartbeat import heartbeat
from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import CubemarkError, Interrupted
from cubemark_schema.models import Prompt, Reply
from cubemark_schema.runs import RunReport, StopReason
from cubemark_schema.totals import total_usd

log = structlog.get_logger()

HELD_POLL_SECONDS = 0.5
SPARE_THREADS = 32
"""Samples that may be in the sandbox, or waiting for it, while the providers are kept busy."""

_TELL_FIRST: tuple[StopReason, ...] = ("interrupted", "model_unusable", "error", "provider_down", "budget")


class Watcher:
    """Told of a batch's progress, from any thread. This one ignores it."""

    def spent(self, cost_usd: float | None) -> None:
        """On one call. None if its cost is unknown."""

    def finished(self, sample: PlannedSample, verdict: Verdict | None) -> None:
        """`verdict` is None if another process did the work."""

    def notice(self, message: str) -> None: ...


class Runner:
    """Checks that every model can be called, then stores the plan. `run` does the work.

    Unless it is `judged`, it leaves its scenes unjudged even if a judge is set.
    """

    def __init__(self, runtime: Runtime, plan: Plan, batch_id: str | None = None, *, judged: bool = True) -> None:
        needed = {sample.run.entrant.id: sample.run.entrant for sample in plan.pending}
        self._callers = Callers(needed.values(), runtime.environ)
        self.plan = enrol(runtime, plan)
        self.id = batch_id or secrets.token_hex(8)
        self._runtime = runtime
        self._ledger = Ledger(runtime, holder=secrets.token_hex(8))
        self._gate = Gate(plan.options.concurrency, plan.options.budget_usd, self._ledger.charged_usd(self.id))
        endpoints = {entrant.identity.endpoint for entrant in needed.values()}
        # Agents get no spare threads: the fewer cases are open at once, the fewer a stop leaves half built.
        spare = 0 if plan.uses_tools else SPARE_THREADS
        self._threads = threading.Semaphore(plan.options.concurrency * len(endpoints) + spare)
        self._judging = Judging(runtime, self.plan, self._gate, self.id) if judged and plan.judged else None
        self._watcher = Watcher()
        self._costs: list[float | None] = []
        self._outages: Counter[str] = Counter()
        self._stops: dict[StopReason, str] = {}

    def run(self, watcher: Watcher | None = None, grace_seconds: float = math.inf) -> RunReport:
        """Work until all is done, or something stops it.

        After Ctrl-C, calls in flight get `grace_seconds` to finish, or until a second Ctrl-C.
        """
        self._watcher = watcher or self._watcher
        run_ids = [run.id for run in self.plan.runs]
        done = threading.Event()
        with heartbeat(partial(self._ledger.renew, run_ids), LEASE_SECONDS):
            try:
                _start("dispatch", self._dispatch, done)
                while not done.wait(0.05):
                    if self._runtime.stopping.is_set():
                        self._stop("interrupted", "Its worker was stopped. Another will go on with it.")
            except KeyboardInterrupt:
                self._stop("interrupted", "Interrupted.")
                self._watcher.notice("Stopping. Calls in flight are paid for, so they may finish; Ctrl-C drops them.")
                with suppress(KeyboardInterrupt):
                    _wait(done, grace_seconds)
        reason, detail = next(((r, self._stops[r]) for r in _TELL_FIRST if r in self._stops), (None, None))
        self._ledger.release(run_ids, reason, detail)
        costs = self._costs + (self._judging.costs if self._judging else [])
        return RunReport(
            runs=Reports(self._runtime.database, operator=True).of_plan(self.plan),
            calls=len(costs),
            spent_usd=total_usd(costs),
            stop_reason=reason,
            stop_detail=detail,
            judging=self._judging.spending() if self._judging else None,
        )

    def _dispatch(self, done: threading.Event) -> None:
        threads: list[threading.Thread] = []
        try:
            with closing(self._callers):
                try:
                    self._start_all(threads)
                except Exception as error:
                    self._stop_for(error)
                # Even after an error, since their calls in flight are paid for.
                for thread in threads:
                    thread.join()
            if self._judging and self._judging.outage:
                self._stop("error", self._judging.outage)
        finally:
            done.set()

    def _start_all(self, threads: list[threading.Thread]) -> None:
        self._prepare()
        waiting = self._start_free(list(enumerate(self.plan.pending)), threads)
        if waiting:
            self._watcher.notice(f"Waiting for {len(waiting)} samples that another process has claimed.")
        while waiting and not self._gate.closed.wait(HELD_POLL_SECONDS):
            waiting = self._start_free(waiting, threads)

    def _prepare(self) -> None:
        """Before an agent spends: check the judge, judge what earlier commands built, and probe the models."""
        if self._judging:
            self._judging.catch_up(self._watcher.notice, self._watcher.spent)
        probing = Probing(self._runtime.database, self._callers, self._gate, self.id, self._spent)
        for run in self.plan.runs_to_probe:
            probing.probe(run, self._watcher.notice)

    def _spent(self, cost_usd: float | None) -> None:
        self._costs.append(cost_usd)
        self._watcher.spent(cost_usd)

    def _start_free(
        self, samples: list[tuple[int, PlannedSample]], threads: list[threading.Thread]
    ) -> list[tuple[int, PlannedSample]]:
        """Start each sample in its turn, and return those that another process holds."""
        held = []
        for place, sample in samples:
            self._threads.acquire()
            self._gate.line_up(place)
            state = "stopping" if self._gate.closed.is_set() else self._ledger.claim(sample.id)
            if state == "claimed":
                threads[:] = filter(threading.Thread.is_alive, threads)
                threads.append(_start("sample", self._work, place, sample))
                continue
            self._give_way(place)
            if state == "stopping":
                return []
            if state == "held":
                held.append((place, sample))
            else:
                self._watcher.finished(sample, None)
        return held

    def _work(self, place: int, sample: PlannedSample) -> None:
        suite = sample.run.suite
        try:
            buy = partial(self._buy, place, sample)
            conversation = StoredConversation(self._ledger, self._runtime.blobs, sample.id, buy)
            if not conversation.is_new:
                # Replaying may take long, and may end with no call at all.
                self._gate.step_out(place)
            verdict = generation_part(suite.track).solve(self._runtime, suite.conditions, sample.task, conversation)
            conversation.finish(suite.track, verdict)
            self._watcher.finished(sample, verdict)
            if self._judging and sample.run.track.judged:
                self._judging.judge(place, sample)
        except ProviderDown as error:
            # One task that a provider chokes on must not block the rest for ever. Two in a row are an outage.
            self._stops["provider_down"] = str(error)
            self._outages[sample.run.entrant.id] += 1
            if self._outages[sample.run.entrant.id] > 1:
                self._gate.close()
        except Exception as error:
            self._stop_for(error)
        finally:
            self._give_way(place)

    def _buy(self, place: int, sample: PlannedSample, prompt: Prompt) -> tuple[int, Reply]:
        entrant = sample.run.entrant
        call = Call(place, entrant.identity.endpoint, entrant.pricing.worst_case(prompt) if entrant.pricing else 0)
        charged_usd = 0.0
        self._gate.enter(call)
        try:
            reply = self._callers.ask(sample, prompt, partial(self._waiting, sample), self._gate.closed)
            charged_usd = call.worst_usd if reply.cost_usd is None else reply.cost_usd
            number = self._ledger.keep(sample.id, self.id, prompt, reply, charged_usd)
        except ModelUnusable as error:
            # Before leaving the gate, or the next in line would slip through.
            self._stop_for(error)
            raise
        finally:
            self._gate.leave(call, charged_usd)
        self._outages[entrant.id] = 0
        self._spent(reply.cost_usd)
        return number, reply

    def _waiting(self, sample: PlannedSample, seconds: float, reason: str) -> None:
        self._watcher.notice(f"{sample.run.label}: {reason}; trying {sample.task.id} again in {seconds:.0f} s.")

    def _give_way(self, place: int) -> None:
        self._gate.step_out(place)
        self._threads.release()

    def _stop_for(self, error: Exception) -> None:
        match error:
            case GateClosed() | Interrupted():
                pass
            case OverBudget(needed_usd=needed, left_usd=left):
                self._stop("budget", f"The next call could cost ${needed:.4f}, and ${left:.4f} of the budget is left.")
            case ModelUnusable():
                self._stop("model_unusable", str(error))
            case ProviderDown():
                self._stop("provider_down", str(error))
            case CubemarkError() | OSError():
                self._stop("error", str(error))
            case _:
                log.error("a sample could not be worked on", exc_info=error)
                self._stop("error", f"Unexpected {type(error).__name__}. The log has the details.")

    def _stop(self, reason: StopReason, detail: str) -> None:
        self._stops.setdefault(reason, detail)
        self._gate.close()


def _start(name: str, work: Callable[..., None], *arguments: object) -> threading.Thread:
    """In a copy of this thread's context, so that the request id goes with the work."""
    thread = threading.Thread(target=copy_context().run, args=[work, *arguments], name=name, daemon=True)
    thread.start()
    return thread


def _wait(event: threading.Event, seconds: float) -> None:
    """In short steps: Ctrl-C may be delivered to another thread, and then it does not end a wait in this one."""
    deadline = time.monotonic() + seconds
    while not event.wait(0.05) and time.monotonic() < deadline:
        pass
