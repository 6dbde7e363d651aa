"""A comparison of two models as a table and sentences."""

from collections.abc import Sequence

from cubemark_schema import formats
from cubemark_schema.comparisons import Comparison, Measure, SuiteComparison, Verdict
from cubemark_schema.tables import Cell, Column, Row, Table

_FORMATS: dict[str, formats.Format] = {
    "share": formats.fine_percent,
    "score": formats.decimal,
    "rating": formats.rating,
}


def verdict_text(verdict: Verdict, a: str = "A", b: str = "B") -> str:
    return {"a_better": f"{a} is better", "b_better": f"{b} is better"}.get(verdict, "cannot tell")


def interval_text(measure: Measure) -> str:
    if measure.lower is None:
        return formats.BLANK
    return " to ".join(formats.signed(_FORMATS[measure.unit], end) for end in (measure.lower, measure.upper))


def comparison_summary(suite: SuiteComparison) -> str:
    judged = f" Judged by {suite.judge}." if suite.judge else ""
    return (
        f"They share {suite.shared_tasks:,} of its {suite.task_count:,} tasks. "
        f"A is {suite.provenance_a}, and B is {suite.provenance_b}.{judged}"
    )


def comparison_table(suite: SuiteComparison) -> Table:
    """The measures have different units, so each cell is formatted here and not by its column."""
    figures = {"tasks": "Tasks", "a": "A", "b": "B", "difference": "A - B", "interval": "95% interval"}
    columns = [Column("name", "Measure"), *(Column(key, label, "{}".format) for key, label in figures.items())]
    rows, notes = [], []
    for each in suite.measures:
        show = _FORMATS[each.unit]
        rows.append(
            Row.of(
                name=each.name,
                tasks=formats.number(each.tasks),
                a=show(each.a),
                b=show(each.b),
                difference=formats.signed(show, each.difference),
                interval=interval_text(each),
                verdict=verdict_text(each.verdict),
            )
        )
        if each.reason:
            notes.append(f"On {each.name}: {each.reason}.")
            if each.more_tasks:
                notes[-1] += f" If this lead is real, about {each.more_tasks:,} more tasks would settle it."
    return Table(suite.suite, [*columns, Column("verdict", "Verdict")], rows, notes + suite.notes)


def comparisons_table(comparisons: Sequence[Comparison]) -> Table:
    """Compare several pairs of models on one suite. Each pair's row shows the measure that decides its verdict."""
    tables = [(each, comparison_table(each.suites[0])) for each in comparisons if each.suites[0].measures]
    rows = [Row({"model": Cell(each.a), "other": Cell(each.b), **table.rows[0].cells}) for each, table in tables]
    columns = [Column("model", "Model A"), Column("other", "Model B"), *(tables[0][1].columns if tables else ())]
    return Table("Paired comparisons", columns, rows)
