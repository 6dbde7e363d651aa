"""Runs, samples and estimates as tables, and what became of judging."""

from collections.abc import Sequence

from rich.table import Table

from cubemark.terminal import note, printable, table
from cubemark_schema.formats import BLANK, counted, duration, span, usd
from cubemark_schema.runs import Estimate, JudgeSpending, Run, RunReport, Sample, Spending
from cubemark_schema.scene.runs import JudgeBill
from cubemark_schema.tracks import track_named

NO_JUDGE = (
    "No judge is set, so scenes are ranked by layout. To have them judged too, set CUBEMARK_JUDGE_MODEL to a vision "
    "model's provider/name, and run `cubemark scene judge SUITE`."
)
_SPENDING = (">Calls", ">Tokens in", ">Tokens out", ">Cost")


def runs_table(runs: Sequence[Run]) -> Table:
    listing = table("Run", "Suite", "Model", "State", ">Score", ">Answered", ">Failed", ">Pending", ">Cost")
    listing.columns[0].no_wrap = True
    for run in runs:
        model = printable(run.model) + (" (demo)" if run.provenance == "demo" else "")
        counts = map(str, (run.succeeded, run.failed, run.pending))
        listing.add_row(run.id, run.suite, model, state_of(run), score_text(run, run.score), *counts, cost_of(run))
    return listing


def samples_table(run: Run, samples: Sequence[Sample]) -> Table:
    scored = bool(run.score_name)
    listing = table("Task", ">Repeat", "Outcome", *[f">{run.score_name}"] * scored, *_SPENDING, ">Time")
    for sample in samples:
        outcomes = {None: "pending", "succeeded": "answered", "invalid": f"invalid: {sample.failure}"}
        cells = [printable(sample.task_id), str(sample.repeat + 1), outcomes.get(sample.outcome, sample.outcome)]
        cells += [score_text(run, sample.score)] * scored
        listing.add_row(*cells, *_spending_cells(sample), duration(sample.seconds))
    return listing


def estimate_table(estimate: Estimate) -> Table:
    listing = table("Suite", "Model", ">Samples", ">Finished", ">Calls", ">Cost", ">Likely")
    for run in estimate.runs:
        cells = run.suite, printable(run.model), str(run.samples), str(run.finished)
        costs = span(usd(run.least_usd), usd(run.most_usd)), usd(run.likely_usd)
        listing.add_row(*cells, span(run.calls, run.most_calls), *costs)
    return listing


def score_text(run: Run, score: float | None) -> str:
    column = track_named(run.track).score
    return column.format(score) if column and score is not None else BLANK


def state_of(run: Run) -> str:
    if run.waiting:
        return f"{run.waiting:,} waiting in {'a batch' if len(run.batch_ids) < 2 else 'batches'}"
    return "queued" if run.queued else "cancelled" if run.stop_reason == "cancelled" else run.state


def cost_of(spending: Spending | JudgeBill) -> str:
    return f"{'up to ' if spending.possibly_billed_usd and spending.cost_usd else ''}{usd(spending.cost_usd)}"


def note_spending(report: RunReport) -> None:
    at_most = f", counted as {usd(report.charged_usd)}" if report.spent_usd is None and report.charged_usd else ""
    note(f"This command made {counted(report.calls, 'call')}, cost {usd(report.spent_usd)}{at_most}.")
    if report.lost_calls:
        note(f"It also sent {counted(report.lost_calls, 'request')} that left no reply, and may have been billed.")
    if report.possibly_billed_usd:
        note(f"Those count at their worst case, so {usd(report.possibly_billed_usd)} of the cost is possibly billed.")


def note_judging(judging: JudgeSpending, cure: str) -> None:
    if not judging.judge:
        note(NO_JUDGE)
        return
    note(f"The judge, {judging.judge}, took {counted(judging.calls, 'call')}, cost {usd(judging.spent_usd)}.")
    if judging.unresolved:
        note(f"Scenes left unjudged: {judging.unresolved}. They have no score yet; {cure} to try them again.")


def _spending_cells(spending: Spending) -> list[str]:
    usage = spending.usage
    tokens = [f"{usage.input:,}", f"{usage.output:,}"] if usage else ["unknown"] * 2
    return [str(spending.calls), *tokens, cost_of(spending)]
