"""`cubemark arena judge`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import BudgetOption, QuoteFlag, SuiteArgument
from cubemark.terminal import JsonFlag, note, print_json, printable
from cubemark_generation import local as generation
from cubemark_schema.arena.judging import ArenaJudgeEstimate, ArenaJudgeReport, ArenaJudgeRequest
from cubemark_schema.base import checked
from cubemark_schema.errors import BadInput, CubemarkError
from cubemark_schema.formats import counted, usd
from cubemark_schema.models import ModelSpec, ReasoningEffort
from cubemark_schema.runs import DEFAULT_CONCURRENCY


def judge(
    suite: SuiteArgument,
    model: Annotated[
        str | None, typer.Option("--judge", metavar="PROVIDER/NAME", help="A vision model, mock/first or mock/larger.")
    ] = None,
    models_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file that has the judge, with its address, price or settings."),
    ] = None,
    reasoning_effort: Annotated[ReasoningEffort | None, typer.Option(help="It makes another judge.")] = None,
    max_tokens: Annotated[int | None, typer.Option(help="The longest reply. It makes another judge.")] = None,
    budget: BudgetOption = None,
    concurrency: Annotated[int, typer.Option(help="The most calls in flight.")] = DEFAULT_CONCURRENCY,
    batch: Annotated[
        bool, typer.Option("--batch", help="Send the pairs in batches: half the price, within a day each.")
    ] = False,
    cancel: Annotated[
        bool, typer.Option("--cancel", help="Only cancel the waiting batches, and keep what they finished.")
    ] = False,
    dry_run: QuoteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Have a vision model compare a suite's builds or scenes, pair by pair, until the ranks are settled.

    Each judge has a leaderboard of its own, apart from people's votes. The same command goes on where it stopped, and
    after a new model has run it pays only for that model's pairs.

    Example: `cubemark arena judge demo --judge mock/larger`
    """
    from cubemark import comparing
    from cubemark.clean_stop import stop_cleanly
    from cubemark.display.progress import Notices
    from cubemark.display.tables import print_leaderboard
    from cubemark.platform import Platform

    settings = {"reasoning_effort": reasoning_effort, "max_tokens": max_tokens}
    given = {name: value for name, value in settings.items() if value is not None}
    spec = checked(ModelSpec, **dict(choose_judge(model, models_file)) | given)
    request = checked(
        ArenaJudgeRequest, suite=suite, judge=spec, budget_usd=budget, concurrency=concurrency, batch=batch
    )
    with Platform() as platform:
        platform.update_leaderboards()
        judging = generation.ArenaJudging(platform.runtime, request)
        if cancel and not dry_run:
            judging.cancel_batches(Notices())
            note(f"{judging.report.judge.name} has no batch waiting on {suite}.")
            if as_json:
                print_json(judging.report.model_copy(update={"state": "stopped", "stop_reason": "cancelled"}))
            return
        estimate = judging.estimate()
        quote = "\n".join(_quote(estimate, batch=batch, both_prices=dry_run))
        if dry_run and not as_json:
            print(printable(quote))
            return
        if not dry_run or not estimate.calls:
            note(quote)
        if dry_run:
            print_json(estimate)
            return
        report = judging.run(Notices(), _note_progress, stop_cleanly(platform.runtime))
        if as_json:
            print_json(report)
        elif report.stop_reason in (None, "budget"):
            print_leaderboard(comparing.leaderboard(platform, suite, report.judge.id, rated=True))
    note(f"This command made {counted(report.calls, 'call')}, cost {usd(report.spent_usd)}.")
    if report.stop_reason == "interrupted":
        raise KeyboardInterrupt
    if report.stop_reason not in (None, "budget"):
        raise CubemarkError(report.stop_detail)
    if report.stop_reason:
        note(f"Stopped at the budget, before the ranks were settled. {report.stop_detail}")
    note(f"`cubemark leaderboard {suite} --rated --judge {shlex.quote(report.judge.name)}` shows the board.")


def _quote(estimate: ArenaJudgeEstimate, *, batch: bool, both_prices: bool) -> Iterator[str]:
    if not estimate.calls:
        yield _why_no_calls(estimate)
        return
    direct, batched = (estimate.usd, estimate.most_usd), (estimate.batch_usd, estimate.batch_most_usd)
    (likely, most), other = (batched, direct) if batch else (direct, batched)
    yield (
        f"{estimate.judge.name} has judged {counted(estimate.judged_pairs, 'pair')}. "
        f"Settling the ranks should take about {counted(estimate.calls, 'call')}, at a cost of {usd(likely)}. "
        f"Judging every remaining pair would take {counted(estimate.most_calls, 'call')}, and up to {usd(most)}."
    )
    if both_prices and estimate.batch_usd:
        yield f"{'Without' if batch else 'With'} --batch: about {usd(other[0])}, and up to {usd(other[1])}."
    if batch:
        yield "The first batch holds most of those calls. A few smaller ones may follow, where ranks are in doubt."


def _why_no_calls(estimate: ArenaJudgeEstimate) -> str:
    if estimate.judged_pairs or estimate.most_calls:
        return (
            f"{estimate.judge.name} has judged {counted(estimate.judged_pairs, 'pair')}, and no other pair is needed "
            "to settle the ranks. There will be more to judge once another model or task has run."
        )
    return (
        f"{estimate.suite} has no pairs to judge. A pair needs two models that are not retired, each with a build or "
        f"scene for the same task. Add some with `cubemark run {estimate.suite} --model A --model B`."
    )


def _note_progress(report: ArenaJudgeReport) -> None:
    note(f"{counted(report.pairs, 'pair')} judged in {counted(report.calls, 'call')}, cost {usd(report.spent_usd)}.")


def choose_judge(name: str | None, models_file: Path | None) -> ModelSpec:
    """With a models file, the judge is its only model, or the one that has this name or label."""
    from cubemark_models.models_file import read_models_file

    if not models_file:
        if not name:
            raise BadInput("Name the judge with --judge PROVIDER/NAME. mock/larger needs no key.")
        return checked(ModelSpec, model=name)
    listed = [each if isinstance(each, ModelSpec) else ModelSpec(model=each) for each in read_models_file(models_file)]
    found = [each for each in listed if name is None or name in (each.model, each.label)]
    if len(found) != 1:
        raise BadInput(f"{models_file} has {len(found)} models that could be the judge. Name one with --judge.")
    return found[0]
