"""`cubemark scene judge`"""

from typing import Annotated

import typer

from cubemark.terminal import JsonFlag, note, print_json


def judge(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="A name from `cubemark suites`.")],
    model: Annotated[str | None, typer.Option(metavar="LABEL", help="Only this entrant's scenes.")] = None,
    budget: Annotated[float | None, typer.Option(metavar="USD", help="The most that this command may spend.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the calls and their cost; call nothing.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Judge a suite's saved scenes, without their agents. Each judge gets a leaderboard of its own.

    The judge is set by CUBEMARK_JUDGE_MODEL and CUBEMARK_JUDGE_BASE_URL. Scenes that it has scored cost nothing.

    Example: `cubemark scene judge scene-quick --budget 2`
    """
    from cubemark.display.runs import span, usd
    from cubemark.display.scene_board import note_judging
    from cubemark.platform import LEADERBOARD_SERVICES, Platform
    from cubemark_schema.base import checked
    from cubemark_schema.errors import CubemarkError
    from cubemark_schema.runs import RunOptions
    from cubemark_scoring.scene.rejudging import Rejudging

    checked(RunOptions, budget_usd=budget)
    with Platform() as platform:
        platform.worker(*LEADERBOARD_SERVICES).drain()
        rejudging = Rejudging(platform.runtime, suite, model, budget)
        quote = rejudging.quote
        if dry_run and as_json:
            print_json(quote.model_dump(mode="json"))
            return
        calls = span(quote.calls, quote.most_calls)
        note(f"Scenes for {quote.judge} to judge: {quote.scenes}, in {calls} calls, cost up to {usd(quote.most_usd)}.")
        if dry_run:
            return
        spending = rejudging.run(note)
    if as_json:
        print_json(spending.model_dump(mode="json"))
    note_judging(spending, "repeat the command")
    if rejudging.failed:
        raise CubemarkError(spending.detail)
