"""`cubemark doctor`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from cubemark.checkup import check_up
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, printable, table
from cubemark_models.diagnosis import CheckResult
from cubemark_models.models_file import read_models_file
from cubemark_schema.errors import CubemarkError
from cubemark_schema.models import ModelSpec

app = command_app()

_STYLES = {"ok": "green", "unset": "dim", "warning": "yellow", "failed": "bold red"}


@app.command()
def doctor(
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="PROVIDER/NAME", help="A model that must be usable. May be repeated."),
    ] = None,
    models_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Models that must be usable, with their settings.")
    ] = None,
    call: Annotated[
        bool, typer.Option("--call", help="Try each model and the judge with a few tiny calls, priced first.")
    ] = False,
    judge: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER/NAME", help="Test a judge for the arena on known pairs, for a few cents."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the sandbox, storage, the viewer, providers' keys and the judge, and say how to fix each.

    It calls no model without --call or --judge, and prints no secret. It exits 1 if a check failed; a key that is not
    set is no failure, unless a --model needs it.

    With --call, it reports what works for each model: its key, wire, streaming, usage, settings, tools, pictures and
    price, and the context of a local server.

    Example: `cubemark doctor --model openai/gpt-5 --call`
    """
    from_file = read_models_file(models_file) if models_file else []
    findings = list(check_up([*(models or ()), *from_file], call=call, announce=note))
    if judge:
        findings += _try_judge(judge, from_file)
    failed = [name for name, finding in findings if finding.status == "failed"]
    if as_json:
        print_json({"ok": not failed, "checks": [{"name": name, **finding._asdict()} for name, finding in findings]})
    else:
        listing = table("Check", "Status", "Finding")
        for name, (status, detail, fix) in findings:
            told = printable(f"{detail}\n{fix}" if fix else detail)
            listing.add_row(printable(name), Text(status, _STYLES[status]), told)
        console().print(listing)
    if failed:
        raise CubemarkError(f"These checks failed: {', '.join(failed)}.")


def _try_judge(name: str, listed: Sequence[ModelSpec | str]) -> list[tuple[str, CheckResult]]:
    """If the models file has the judge, its settings are used."""
    from cubemark.platform import Platform
    from cubemark_generation import local as generation
    from cubemark_schema.formats import usd

    spec = next((each for each in listed if isinstance(each, ModelSpec) and name in (each.model, each.label)), name)
    with Platform() as platform:
        judge, calls = generation.PairJudge(platform.runtime, spec), generation.KNOWN_PAIR_CALLS
        note(f"Testing {judge.judge.name} takes {calls} calls, cost about {usd(judge.usual_usd(calls))}.")
        trials, spent_usd = generation.try_judge(platform.runtime, judge)
    note(f"It got {sum(trial.passed for trial in trials)} of {len(trials)} pairs right, cost {usd(spent_usd)}.")
    return [
        (
            f"judge: {trial.pair.name}",
            CheckResult(
                "ok" if trial.passed else "failed", trial.detail, "" if trial.passed else "Choose another judge."
            ),
        )
        for trial in trials
    ]
