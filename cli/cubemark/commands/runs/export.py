"""`cubemark runs export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cubemark import exporting
from cubemark.bundles.writing import write_bundle
from cubemark.commands.options import JudgeOption, out_option
from cubemark.outputs import check_in_folder, text_output
from cubemark.platform import Platform
from cubemark.terminal import note, warn
from cubemark_generation import local as generation
from cubemark_schema.errors import BadInput

SuiteOption = Annotated[str | None, typer.Option(help="Only this suite's.")]
ModelOption = Annotated[str | None, typer.Option(help="Only this model's, by its label.")]


def export(
    run_ids: Annotated[list[str] | None, typer.Argument(metavar="RUN", help="Every run, if none.")] = None,
    suite: SuiteOption = None,
    model: ModelOption = None,
    out: Annotated[Path | None, out_option("A .jsonl or .csv file, or a .zip bundle.", show_default="stdout")] = None,
    kind: Annotated[Literal["jsonl", "csv"] | None, typer.Option("--format", help="Else by --out.")] = None,
    replies: Annotated[bool, typer.Option("--replies", help="Add prompts and raw replies, to JSONL.")] = False,
    judge: JudgeOption = None,
    private: Annotated[
        bool, typer.Option("--include-private", help="Put private suites in a bundle, with their tasks and answers.")
    ] = False,
) -> None:
    """Write a row for each sample, with its score, measures, facets, tokens and cost, and what is needed to cite it.

    Imported answers and approved submissions are included. A .zip is a bundle to share, with suites, replies, builds,
    scenes and verdicts, from which `cubemark runs import` recomputes every score.

    Example: `cubemark runs export --suite grid-quick -o results.csv`
    """
    check_in_folder(out)
    chosen = kind or (out.suffix.lower().lstrip(".") if out else "jsonl")
    if chosen != "zip" and chosen not in generation.WRITERS:
        raise BadInput("Name the file .jsonl, .csv or .zip, or give --format.")
    if replies and chosen == "csv":
        raise BadInput("Replies do not fit in CSV. Export JSONL, or leave out --replies.")
    with Platform() as platform:
        platform.update_leaderboards()
        selection = exporting.select(platform.runtime, run_ids or [], suite, model)
        if out and chosen == "zip":
            for left_out in write_bundle(platform.runtime, selection, out, private=private, judge=judge):
                warn(left_out)
            note(f"Wrote {out}. In another home, `cubemark runs import` loads it and checks its numbers.")
            return
        with text_output(out) as file:
            generation.WRITERS[chosen](
                file, exporting.scored_results(platform.runtime, selection, judge=judge, replies=replies)
            )
    if out:
        note(f"Wrote {out}.")
