"""Runs, samples and estimates as tables for the terminal."""

from collections.abc import Sequence

from rich.table import Table

from cubemark.terminal import printable, table
from cubemark_schema.runs import Estimate, Run, Sample, Spending

_SPENDING = (">Calls", ">Tokens in", ">Tokens out", ">Cost")


def usd(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def runs_table(runs: Sequence[Run]) -> Table:
    listing = table("Run", "Suite", "Model", "State", ">Succeeded", ">Failed", ">Pending", ">Cost")
    listing.columns[0].no_wrap = True
    for run in runs:
        model = printable(run.model) + (" (demo)" if run.provenance == "demo" else "")
        counts = map(str, (run.succeeded, run.failed, run.pending))
        listing.add_row(run.id, run.suite, model, run.state, *counts, usd(run.cost_usd))
    return listing


def samples_table(samples: Sequence[Sample]) -> Table:
    listing = table("Task", ">Repeat", "Outcome", *_SPENDING, ">Time")
    for sample in samples:
        outcome = f"invalid: {sample.failure}" if sample.outcome == "invalid" else sample.outcome or "pending"
        cells = printable(sample.task_id), str(sample.repeat + 1), outcome
        listing.add_row(*cells, *_spending_cells(sample), duration(sample.seconds))
    return listing


def estimate_table(estimate: Estimate) -> Table:
    listing = table("Suite", "Model", ">Samples", ">Finished", ">Calls", ">Cost")
    for run in estimate.runs:
        cells = run.suite, printable(run.model), str(run.samples), str(run.finished)
        listing.add_row(*cells, span(run.calls, run.most_calls), span(usd(run.least_usd), usd(run.most_usd)))
    return listing


def span(least: object, most: object) -> str:
    return str(least) if least == most else f"{least} to {most}"


def _spending_cells(spending: Spending) -> list[str]:
    usage = spending.usage
    tokens = [f"{usage.input:,}", f"{usage.output:,}"] if usage else ["unknown"] * 2
    return [str(spending.calls), *tokens, usd(spending.cost_usd)]
