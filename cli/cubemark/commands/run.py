"""`cubemark run`."""

import math
import signal
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from cubemark.commands.options import BudgetOption, QuoteFlag
from cubemark.display.figures import span, usd
from cubemark.display.progress import Progress
from cubemark.display.runs import NO_JUDGE, estimate_table, note_judging, runs_table
from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs, raise_if_failed
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, printable
from cubemark_generation.runs.estimates import estimate
from cubemark_generation.runs.plans import Plan
from cubemark_generation.runs.runner import Runner
from cubemark_models.models_file import read_models_file
from cubemark_schema.base import checked
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, ReasoningEffort
from cubemark_schema.runs import DEFAULT_CONCURRENCY, Estimate, RunOptions, RunReport

UNATTENDED_GRACE_SECONDS = 3
"""How long calls in flight get after a signal, when nobody is there to press Ctrl-C again."""

app = command_app()


def _setting(text: str, metavar: str | None = None, *flags: str) -> Any:
    return typer.Option(*flags, help=text, metavar=metavar, rich_help_panel="Settings of each --model")


@app.command()
def run(
    suites: Annotated[
        list[str] | None, typer.Argument(metavar="SUITE...", help="A suite's name, or a suite file.")
    ] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="PROVIDER/NAME", help="May be given many times.")] = None,
    models_file: Annotated[Path | None, typer.Option(help="Models, each with its own settings.")] = None,
    all_entrants: Annotated[
        bool, typer.Option("--all-entrants", help="Every model that has run on the suite.")
    ] = False,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A grid set, such as Grid-Bench's, to run with its own prompts.")
    ] = None,
    limit: Annotated[int | None, typer.Option(help="Only the first N tasks, in a fixed, stratified order.")] = None,
    repeats: Annotated[int, typer.Option(help="Samples for each task.")] = 1,
    budget: BudgetOption = None,
    concurrency: Annotated[int, typer.Option(help="Calls in flight to each provider.")] = DEFAULT_CONCURRENCY,
    fresh: Annotated[bool, typer.Option("--fresh", help="Draw new samples instead of continuing.")] = False,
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
    options = checked(RunOptions, limit=limit, repeats=repeats, budget_usd=budget, concurrency=concurrency, fresh=fresh)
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
        plan = plan_runs(platform.runtime, suites or [], models, options, all_entrants=all_entrants, data=data)
        if dry_run:
            _print_estimate(estimate(platform.runtime, plan), as_json)
            return
        runner = Runner(platform.runtime, plan)
        _announce(runner.plan)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        progress = Progress(runner.plan)
        with progress.shown():
            report = carry_out(
                platform, runner, progress, math.inf if sys.stderr.isatty() else UNATTENDED_GRACE_SECONDS
            )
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
        if run.label != run.entrant.identity.label and not run.continues:
            note(f"It is listed as {run.label}: an entrant keeps its first label, and no two share one.")
    if not plan.pending:
        note(f"There is nothing left to {'build' if plan.judged else 'do'}. --fresh draws new samples.")


def _print_estimate(found: Estimate, as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    console().print(estimate_table(found))
    if (judging := found.judging) and judging.calls:
        calls = span(judging.calls, judging.most_calls)
        print(printable(f"\nThe judge, {judging.judge}: {calls} calls, cost up to {usd(judging.most_usd)}."))
    cost = span(usd(found.least_usd), usd(found.most_usd))
    print(f"\n{span(found.calls, found.most_calls)} calls, cost {cost}. Nothing was called.")
    if judging and not judging.judge:
        note(NO_JUDGE)
    if found.most_usd is None and found.least_usd is not None:
        note("Give the judge's price in CUBEMARK_JUDGE_SETTINGS.")
    elif found.most_usd is None:
        note("Give an unknown price with --price IN,OUT, in USD per million tokens.")
    elif found.most_usd:
        note("The upper end has every attempt used and every reply at its limit. --max-tokens and --budget lower it.")


def _print_report(report: RunReport, fresh: bool, as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        console().print(runs_table(report.runs))
    note(f"This command made {report.calls} {'call' if report.calls == 1 else 'calls'}, cost {usd(report.spent_usd)}.")
    repeat = "repeat the command without --fresh" if fresh else "repeat the command"
    if report.judging:
        note_judging(report.judging, repeat)
    if report.stop_reason == "budget":
        note(f"Stopped at the budget. {report.stop_detail}")
        note(f"To go on, {repeat}: --budget counts new spending only. A call is reserved at its longest reply.")
    elif report.stop_reason:
        note(f"Stopped early. Every reply so far is kept: {repeat} to go on.")
    elif failed := next((run for run in report.runs if run.failed), None):
        note(f"`cubemark runs show {failed.id}` says why samples failed.")
