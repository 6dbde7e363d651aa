"""A grid evaluation in the terminal."""

from cubemark.reports.grid import CAUSES, labelled_rows
from cubemark.reports.rendering import points, points_span, share_span
from cubemark.terminal import console, printable, table
from cubemark_schema.formats import fine_percent
from cubemark_schema.grid.scores import GridComparison
from cubemark_scoring.local import Evaluation


def print_evaluation(evaluation: Evaluation) -> None:
    out, overall = console(), evaluation.summary.overall
    rows = table("T", ">Solved", ">Exact", ">95% interval", ">Forgiving", ">Valid", ">Cells", ">Copying")
    for label, figures in labelled_rows(evaluation.summary):
        rows.add_row(
            label,
            f"{figures.n_exact}/{figures.n_instances}",
            fine_percent(figures.em),
            share_span(figures),
            fine_percent(figures.forgiving_em),
            fine_percent(figures.valid_state_rate),
            fine_percent(figures.cell_accuracy_valid_only),
            fine_percent(figures.copy_cell_accuracy_valid_only),
            style="bold" if figures is evaluation.summary.pooled else None,
        )
    out.print(rows)
    out.print(
        "\nExact is the official score. Forgiving overlooks slips of formatting.\n"
        "Cells is the share right in valid answers; Copying is the initial world's."
    )
    out.print(
        f"\nView {evaluation.view}: {overall.n_valid:,} valid, {overall.n_invalid:,} invalid, "
        f"{overall.n_empty:,} empty, {overall.n_missing:,} missing. "
        f"Answers outside the view, ignored: {evaluation.n_ignored_outside_view:,}."
    )
    if causes := evaluation.causes:
        out.print(f"\nWrong grids: {causes.total():,}")
        for cause, meaning in CAUSES.items():
            if causes[cause]:
                out.print(f"{causes[cause]:>7,}  {meaning}")
    if evaluation.comparison:
        out.print(printable(f"\nA is {evaluation.predictions}; B is {evaluation.against}."))
        _print_against(evaluation.comparison)


def _print_against(comparison: GridComparison) -> None:
    rows = table("T", ">A", ">B", ">A − B, points", ">95% interval", ">Only A", ">Only B")
    for label, pair in labelled_rows(comparison):
        shown = fine_percent(pair.em), fine_percent(pair.other_em), points(pair.difference), points_span(pair)
        rows.add_row(label, *shown, str(pair.n_only_first), str(pair.n_only_second))
    console().print(rows)
