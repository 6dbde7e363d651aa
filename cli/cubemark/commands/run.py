"""`cubemark run`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from cubemark.clean_stop import stop_cleanly
from cubemark.commands.options import BudgetOption, QuoteFlag
from cubemark.display.progress import Progress
from cubemark.display.runs import NO_JUDGE, estimate_table, note_judging, note_spending, runs_table
from cubemark.gc_tuning import gc_paused
from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs, raise_if_failed
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, printable
from cubemark_generation.local import Plan, Runner, estimate
from cubemark_models.models_file import read_models_file
from cubemark_schema.base import checked
from cubemark_schema.errors import BadInput
from cubemark_schema.formats import counted, span, usd
from cubemark_schema.models import ModelSpec, ReasoningEffort
from cubemark_schema.runs import DEFAULT_CONCURRENCY, CostRange, Estimate, RunOptions, RunReport
from cubemark_schema.samples import OVERFLOW

app = command_app()


def _setting(text: str, metavar: str | None = None, *flags: str) -> Any:
    return typer.Option(*flags, help=text, metavar=metavar, rich_help_panel="Settings of each --model")


@app.command()
def run(
    suites: Annotated[
        list[str] | None, typer.Argument(metavar="SUITE", help="A suite's name, or a suite file.")
    ] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="PROVIDER/NAME", help="May be repeated.")] = None,
    models_file: Annotated[Path | None, typer.Option(help="Models, each with its own settings.")] = None,
    all_entrants: Annotated[
        bool, typer.Option("--all-entrants", help="Every model that has run on the suite.")
    ] = False,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A grid set, such as Grid-Bench's, to run with its own prompts.")
    ] = None,
    limit: Annotated[int | None, typer.Option(help="Only the first N tasks, in a fixed, stratified order.")] = None,
    task: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this task. May be repeated.")] = None,
    repeats: Annotated[int, typer.Option(help="Samples for each task.")] = 1,
    budget: BudgetOption = None,
    concurrency: Annotated[int, typer.Option(help="Calls in flight to each provider.")] = DEFAULT_CONCURRENCY,
    fresh: Annotated[bool, typer.Option("--fresh", help="Draw new samples instead of continuing.")] = False,
    batch: Annotated[
        bool, typer.Option("--batch", help="Use the provider's batches: half the price, within a day.")
    ] = False,
    dry_run: QuoteFlag = False,
    reasoning_effort: Annotated[ReasoningEffort | None, _setting("How hard it thinks.")] = None,
    temperature: Annotated[float | None, _setting("From 0 to 2.")] = None,
    max_tokens: Annotated[int | None, _setting("The longest reply, reasoning included.")] = None,
    price: Annotated[str | None, _setting("USD per million tokens.", "IN,OUT[,CACHED]")] = None,
    revision: Annotated[str | None, _setting("Tells apart weights that are served under one name.")] = None,
    no_vision: Annotated[bool, _setting("As an agent, it takes no screenshots.", None, "--no-vision")] = False,
    no_tools: Annotated[bool, _setting("As an agent, it works through fenced code.", None, "--no-tools")] = False,
    label: Annotated[str | None, _setting("Its name on leaderboards.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Evaluate models on suites. Repeating a command continues its runs, and buys no reply twice.

    Example: `cubemark run voxel-256 --model openai/gpt-5 --limit 6 --budget 5`

    Example: `cubemark run grid-quick --data held-out --model mock/copy`
    """
    options = checked(
        RunOptions,
        limit=limit,
        tasks=task or [],
        repeats=repeats,
        budget_usd=budget,
        concurrency=concurrency,
        fresh=fresh,
        batch=batch,
    )
    models = _with_settings(
        model or [],
        reasoning_effort=reasoning_effort,
        temperature=temperature,
        max_tokens=max_tokens,
        price=None if price is None else _split_price(price),
        revision=revision,
        vision=False if no_vision else None,
        tool_calling=False if no_tools else None,
        label=label,
    )
    models += read_models_file(models_file) if models_file else []
    with Platform() as platform:
        with gc_paused():
            plan = plan_runs(platform.runtime, suites or [], models, options, all_entrants=all_entrants, data=data)
        if dry_run:
            _print_estimate(estimate(platform.runtime, plan), batch, as_json)
            return
        runner = Runner(platform.runtime, plan)
        _announce(runner.plan)
        grace_seconds = stop_cleanly(platform.runtime)
        progress = Progress(runner.plan)
        with progress.shown():
            report = carry_out(platform, runner, progress, grace_seconds)
    _print_report(report, fresh, as_json)
    raise_if_failed(report)


def _with_settings(names: list[str], **settings: object) -> list[ModelSpec]:
    given = {name: value for name, value in settings.items() if value is not None}
    if given and not names:
        first = next(iter(given))
        flag = {"vision": "no-vision", "tool_calling": "no-tools"}.get(first, first.replace("_", "-"))
        raise BadInput(f"--{flag} applies to --model alone. In a models file, give it in each entry.")
    if "label" in given and len(names) > 1:
        raise BadInput("--label names one model. Use a models file to name several.")
    return [checked(ModelSpec, model=name, **given) for name in names]


def _split_price(text: str) -> dict[str, str]:
    parts = ["0", "0"] if text == "0" else [part.strip(" $") for part in text.split(",")]
    if len(parts) not in (2, 3):
        raise BadInput("--price takes USD per million input and output tokens, such as 1.25,10, or 0 for a free model.")
    return dict(zip(("input", "output", "cached"), parts, strict=False))


def _announce(plan: Plan) -> None:
    for found in plan.suites:
        if found.suite.description:
            note(f"{found.suite.name}{' (private)' * found.suite.private}: {found.suite.description}")
    asked = Counter(sample.run.id for sample in plan.samples)
    finished = Counter(sample.run.id for sample in plan.samples if sample.finished)
    for run in plan.runs:
        verb = "Continuing" if run.continues else "Starting"
        note(
            f"{verb} run {run.id}, {run.label} on {run.suite.name}: {finished[run.id]} of {asked[run.id]} samples done."
        )
        if run.continues and plan.options.fresh:
            note(f"That fresh run had stopped early. To start over, first use `cubemark runs cancel {run.id}`.")
        if run.label != run.entrant.identity.label and not run.continues:
            note(f"It is listed as {run.label}: an entrant keeps its first label, and no two share one.")
    if overflowed := sum(sample.outcome == OVERFLOW for sample in plan.distinct):
        note(f"Asking again for {counted(overflowed, 'sample')} that did not fit the context window.")
    if not plan.pending:
        note(f"There is nothing left to {'build' if plan.judged else 'do'}. --fresh draws new samples.")


def _print_estimate(found: Estimate, batch: bool, as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    console().print(estimate_table(found))
    if (judging := found.judging) and judging.calls:
        calls = span(judging.calls, judging.most_calls)
        print(printable(f"\nThe judge, {judging.judge}: {calls} calls, cost up to {usd(judging.most_usd)}."))
    cost = span(usd(found.least_usd), usd(found.most_usd))
    print(f"\n{span(found.calls, found.most_calls)} calls, cost {cost}. Nothing was called.")
    if found.likely_usd and found.most_usd != found.least_usd:
        print(f"Likely about {usd(found.likely_usd)}{', without the judge' if judging and judging.calls else ''}.")
    if other := found.direct if batch else found.batch:
        _print_other_price(other, found, "Without --batch" if batch else "With --batch")
    for run in found.runs:
        if run.likely_from:
            note(f"The likely cost of {run.model} on {run.suite} comes from {run.likely_from}.")
    if any(run.most_usd and run.likely_usd is None for run in found.runs):
        note("A likely cost needs earlier samples on the suite. Run a few first, as with --limit 5.")
    if judging and not judging.judge:
        note(NO_JUDGE)
    if found.most_usd is None and found.least_usd is not None:
        note("Give the judge's price in CUBEMARK_JUDGE_SETTINGS.")
    elif found.most_usd is None:
        note("Give an unknown price with --price IN,OUT, in USD per million tokens.")
    elif found.most_usd:
        note("The upper end has every attempt used and every reply at its limit. --max-tokens and --budget lower it.")


def _print_other_price(other: CostRange, asked: Estimate, how: str) -> None:
    if other.most_usd != asked.most_usd:
        likely = f", likely about {usd(other.likely_usd)}" if other.likely_usd else ""
        print(f"{how}: {span(usd(other.least_usd), usd(other.most_usd))}{likely}.")


def _print_report(report: RunReport, fresh: bool, as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        console().print(runs_table(report.runs))
    note_spending(report)
    repeat = "repeat the command without --fresh" if fresh and not report.stop_reason else "repeat the command"
    if report.judging:
        note_judging(report.judging, repeat)
    if report.unsaved_replies:
        note(f"Stopped early. {counted(report.unsaved_replies, 'paid call')} could not be stored.")
    elif report.stop_reason == "budget":
        note(f"Stopped at the budget. {report.stop_detail}")
        note("To go on, repeat the command: --budget counts new spending only.")
    elif report.stop_reason:
        note("Stopped early. Every reply that arrived is kept: repeat the command to go on.")
    elif failed := next((run for run in report.runs if run.failed), None):
        note(f"`cubemark runs show {failed.id}` says why samples failed.")
    if waiting := sum(run.waiting for run in report.runs):
        note(f"{counted(waiting, 'request')} will go on at the provider, unless you use `cubemark runs cancel`.")
    if overflowed := sum(run.outcomes.get(OVERFLOW, 0) for run in report.runs):
        note(
            f"{counted(overflowed, 'sample')} did not fit the context window, and will not be scored. Once the "
            f"server has a larger one, {repeat}: finished samples are not bought again."
        )
