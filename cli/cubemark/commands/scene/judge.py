"""`cubemark scene judge`."""

from typing import Annotated

import typer

from cubemark.commands.options import BudgetOption, QuoteFlag, SuiteArgument
from cubemark.terminal import JsonFlag, note, print_json
from cubemark_scoring import local as scoring


def judge(
    suite: SuiteArgument,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this entrant's scenes.")] = None,
    budget: BudgetOption = None,
    dry_run: QuoteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Judge a suite's saved scenes, without their agents. Each judge gets a leaderboard of its own.

    The judge is set by CUBEMARK_JUDGE_MODEL, as provider/name. Scenes that it has scored cost nothing.

    Example: `cubemark scene judge scene-quick --budget 2`
    """
    from cubemark.display.runs import note_judging
    from cubemark.platform import Platform
    from cubemark_schema.base import checked
    from cubemark_schema.errors import CubemarkError
    from cubemark_schema.formats import span, usd
    from cubemark_schema.runs import RunOptions

    checked(RunOptions, budget_usd=budget)
    with Platform() as platform:
        platform.update_leaderboards()
        rejudging = scoring.Rejudging(platform.runtime, suite, model, budget)
        quote = rejudging.quote
        if dry_run and as_json:
            print_json(quote)
            return
        calls = span(quote.calls, quote.most_calls)
        note(f"Scenes for {quote.judge} to judge: {quote.scenes}, in {calls} calls, cost up to {usd(quote.most_usd)}.")
        if dry_run:
            return
        spending = rejudging.run(note)
    if as_json:
        print_json(spending)
    note_judging(spending, "repeat the command")
    if rejudging.failed:
        raise CubemarkError(spending.detail)
