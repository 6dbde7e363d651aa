"""`cubemark scene aggregate`."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from cubemark.commands.options import OutOption
from cubemark.outputs import check_writable, write
from cubemark.terminal import JsonFlag, console, json_text, printable, table, warn
from cubemark_schema.formats import BLANK, decimal
from cubemark_schema.text.csv_text import write_csv
from cubemark_scoring import local as scoring


class OutputFormat(StrEnum):
    json = "json"
    csv = "csv"
    table = "table"


def aggregate(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Files (.json, .jsonl, .csv) or folders.")],
    t2s_cases: Annotated[Path | None, typer.Option(metavar="FILE", help="The ids of the cases that count.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model of results that name none.")] = None,
    missing_as_zero: Annotated[bool, typer.Option(help="Count a case with no result as 0, not as unresolved.")] = True,
    output_format: Annotated[OutputFormat, typer.Option("--format", help="How to write it.")] = OutputFormat.json,
    output: OutOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Average case scores by model, with 95% intervals, ranks, sub-scores and the cost frontier.

    It reads score records, and rows of `model`, `setting`, `case_id`, `score` and perhaps `status` and `cost_usd`.

    Example: `cubemark scene aggregate scores --t2s-cases cases.txt --format csv -o board.csv`
    """
    from cubemark_tracks.scene.aggregation import mismatches, standings

    check_writable(output, t2s_cases, *paths)
    cases = scoring.read_case_list(t2s_cases) if t2s_cases else None
    results = scoring.results_of(scoring.read_items(paths, warn), model, warn)
    warnings = mismatches(results)
    rows = [
        scoring.row_of(standing, warnings) for standing in standings(results, cases, missing_as_zero=missing_as_zero)
    ]
    for warning in warnings:
        warn(warning)
    text = {OutputFormat.json: json_text, OutputFormat.csv: _csv, OutputFormat.table: _table}[output_format](rows)
    if output:
        write(output, text)
    if as_json or not output:
        sys.stdout.buffer.write((json_text(rows) if as_json else text).encode())


def _csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    flat = [{key: ";".join(value) if isinstance(value, list) else value for key, value in row.items()} for row in rows]
    write_csv(text, list(rows[0]), flat)
    return printable(text.getvalue())


def _table(rows: list[dict[str, Any]]) -> str:
    board = table(
        ">Rank", "Model", ">Score", "95% interval", ">Detailed", ">Overview", ">Physics", ">USD/case", "Judge"
    )
    for row in sorted(rows, key=lambda row: row["t2s_rank"] or len(rows) + 1):
        interval = BLANK if row["t2s_lower"] is None else f"{row['t2s_lower']:.3f} to {row['t2s_upper']:.3f}"
        board.add_row(
            str(row["t2s_rank"] or BLANK),
            printable(row["model"]),
            decimal(row["t2s_score"]),
            f"{len(row['unresolved_cases'])} unresolved" if row["unresolved_cases"] else interval,
            *(decimal(row[f"t2s_{part}"]) for part in ("detailed", "overview", "physics")),
            ("★ " if row["on_cost_frontier"] else "") + decimal(row["cost_per_case_usd"]),
            printable("; ".join(row["judges"])) or BLANK,
        )
    if any(row["on_cost_frontier"] for row in rows):
        board.caption = "★ on the cost frontier"
    screen = console()
    with screen.capture() as captured:
        screen.print(board)
    return captured.get()
