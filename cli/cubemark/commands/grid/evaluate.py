"""`cubemark grid evaluate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import out_option
from cubemark.display.counting import with_progress
from cubemark.gc_tuning import gc_paused
from cubemark.outputs import check_writable, write_folder
from cubemark.terminal import JsonFlag, note, print_json, warn
from cubemark_generation import local as generation
from cubemark_scoring import local as scoring


class ViewChoice(StrEnum):
    main = "main"
    workload = "workload"
    all = "all"


@gc_paused()
def evaluate(
    data: Annotated[Path, typer.Option(help="A dataset's folder, or its benchmark.jsonl.")],
    predictions: Annotated[Path, typer.Option(help='JSONL, with {"public_id", "response"} on each line.')],
    out: Annotated[Path, out_option("The folder for the scores, the summary and the report.", "DIR")],
    view: Annotated[ViewChoice, typer.Option(help="Which rows to score.")] = ViewChoice.main,
    against: Annotated[Path | None, typer.Option(help="A second model's predictions, to compare with.")] = None,
    diagnose: Annotated[bool, typer.Option("--diagnose", help="Seek the cause of every wrong grid.")] = False,
    verify_references: Annotated[bool, typer.Option("--verify-references", help="Replay each history first.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Score a file of predictions, as Grid-Bench does, with intervals, diagnoses and a report.

    Writes `scores.jsonl`, `summary.json`, `diagnoses.jsonl` and `report.html`. A missing answer counts as wrong.
    Without `--diagnose`, skipped events are sought from the shortest history up, for a fraction of a second.

    Example: `cubemark grid evaluate --data my-set --predictions answers.jsonl --out results`
    """
    from cubemark.display.grid_evaluation import print_evaluation
    from cubemark.reports.grid import grid_report

    evaluation = scoring.evaluate_files(
        generation.read_dataset(data),
        data,
        predictions,
        view.value,
        against=against,
        verify=verify_references,
        diagnose_all=diagnose,
        counted=with_progress,
    )
    files = evaluation.files() | {"report.html": grid_report(evaluation)}
    for name in files:
        check_writable(out / name, data, predictions, against)
    write_folder(out, files)
    if as_json:
        print_json(evaluation.document)
    else:
        print_evaluation(evaluation)
    note(f"The report is {out / 'report.html'}")
    for warning in evaluation.warnings:
        warn(warning)
