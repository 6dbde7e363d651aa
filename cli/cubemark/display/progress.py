"""Showing runs as they go: a live display on a terminal, plain lines elsewhere."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from cubemark.terminal import console, note, printable
from cubemark_generation.local import Plan, PlannedSample, SampleVerdict, Watcher
from cubemark_schema.formats import duration, usd
from cubemark_schema.totals import total_usd


class Notices(Watcher):
    """For work that has nothing to count."""

    def notice(self, message: str) -> None:
        note(message)


class Progress(Watcher):
    def __init__(self, plan: Plan) -> None:
        self._console = console(stderr=True)
        self._total = len(plan.pending)
        self._budget_usd = plan.options.budget_usd
        self._done = 0
        self._failed = 0
        self._spent_usd: float | None = 0
        self._started = time.monotonic()
        self._counting = threading.Lock()

    @contextmanager
    def shown(self) -> Iterator[None]:
        if not self._console.is_terminal:
            yield
            return
        with Live(console=self._console, get_renderable=self._display, transient=True, redirect_stdout=False):
            yield

    def spent(self, cost_usd: float | None) -> None:
        with self._counting:
            self._spent_usd = total_usd([self._spent_usd, cost_usd])

    def finished(self, sample: PlannedSample, verdict: SampleVerdict | None) -> None:
        failed = verdict is not None and verdict.outcome != "succeeded"
        ending = (
            "done by another process"
            if verdict is None
            else (verdict.failure or verdict.outcome)
            if failed
            else "answered"
        )
        line = f"{sample.run.label} on {sample.run.suite.name}, {sample.task.id}: {'failed, ' * failed}{ending}"
        with self._counting:
            self._done += 1
            self._failed += failed
            if not self._console.is_terminal:
                self.notice(f"{line} ({self._status()})")
            elif failed:
                self.notice(line)

    def notice(self, message: str) -> None:
        if self._console.is_terminal:
            self._console.print(printable(message), soft_wrap=True)
        else:
            note(message)

    def _display(self) -> Table:
        row = Table.grid(padding=(0, 2))
        row.add_row(ProgressBar(total=self._total, completed=self._done, width=20), self._status())
        return row

    def _status(self) -> str:
        spent = "cost unknown" if self._spent_usd is None else f"{usd(self._spent_usd)} spent"
        if self._budget_usd is not None:
            spent += f" of {usd(self._budget_usd)}"
        parts = [f"{self._done}/{self._total} done", f"{self._failed} failed", spent]
        if 0 < self._done < self._total:
            each = (time.monotonic() - self._started) / self._done
            parts.append(f"about {duration(each * (self._total - self._done))} left")
        return ", ".join(parts)
