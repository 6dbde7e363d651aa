"""`cubemark scene calibrate`."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from cubemark.terminal import JsonFlag, console, print_json, printable, table, warn
from cubemark_schema.errors import BadInput
from cubemark_schema.formats import decimal
from cubemark_scoring import local as scoring

FEW_SCENES = 10


def calibrate(
    records: Annotated[list[Path], typer.Argument(metavar="RECORDS", help="One judge's score records, or folders.")],
    against: Annotated[
        list[Path],
        typer.Option("--against", "--ratings", metavar="PATH", help="A second judge's records, or your own ratings."),
    ],
    scale: Annotated[tuple[float, float], typer.Option(metavar="LOW HIGH", help="The ends of your scale.")] = (0, 1),
    as_json: JsonFlag = False,
) -> None:
    """Measure how well a judge agrees with a second judge, or with your own ratings.

    For a second judge, score the same bundles again with `--judge-model` into another folder. Your ratings are a table
    with `case_id`, `model` and any of `score`, `detailed`, `overview` and the four overview dimensions, or with
    `requirement` (its node id) and `verdict` (match or mismatch).

    Example: `cubemark scene calibrate scores --against my-ratings.csv --scale 1 5`
    """

    if not -math.inf < scale[0] < scale[1] < math.inf:
        raise BadInput("--scale takes the lowest rating and then the highest, such as --scale 1 5.")
    ours = scoring.opinions_of(scoring.read_items(records, warn))
    result = scoring.calibrate(ours, scoring.opinions_of(scoring.read_items(against, warn), scale))
    if result["scenes"] < FEW_SCENES:
        warn(f"With fewer than {FEW_SCENES} scenes in common, these figures are rough.")
    if as_json:
        print_json(result)
    else:
        _print(result)


def _print(result: dict[str, Any]) -> None:
    screen = console()
    sides = " against ".join("; ".join(result[side]) for side in ("judges", "against"))
    screen.print(printable(f"{sides}. Scenes: {result['scenes']} paired, {result['unpaired_scenes']} unpaired.\n"))
    if result["ratings"]:
        rows = table("Measure", ">Scenes", ">Bias", ">Mean gap", ">Lower", ">Upper", ">Pearson", ">Spearman")
        for measure, found in result["ratings"].items():
            keys = ("bias", "mean_absolute_difference", "lower", "upper", "pearson", "spearman")
            rows.add_row(measure, str(found["count"]), *(decimal(found[key]) for key in keys))
        screen.print(rows)
    if found := result["verdicts"]:
        screen.print(f"Of {found['count']} verdicts, {found['agreement']:.0%} agree (kappa {decimal(found['kappa'])}).")
    for gap in result["widest_gaps"]:
        scene = printable(" on ".join(filter(None, (gap["model"], gap["case_id"]))))
        screen.print(f"Wide gap: {scene}, {gap['measure']}, {gap['judge']:.2f} against {gap['against']:.2f}")
