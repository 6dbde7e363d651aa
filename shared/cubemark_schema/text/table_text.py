"""A table as Markdown, LaTeX or CSV. Whatever a model is called, its name stays text."""

import io
import re

from cubemark_schema.tables import Column, Row, Table
from cubemark_schema.text.csv_text import write_csv

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$]")
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "’": "'",
}


def as_markdown(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(_MARKDOWN_SPECIAL.sub(r"\\\g<0>", _one_line(cell)) for cell in cells) + " |"

    marks, footnotes = table.footnotes()
    lines = [line([column.label for column in table.columns])]
    lines += ["|" + "".join(":---|" if column.is_text else "---:|" for column in table.columns)]
    lines += [line([_cell(row, column, marks) for column in table.columns]) for row in table.rows]
    return "\n".join([*lines, *(f"\n{note}" for note in footnotes)]) + "\n"


def as_latex(table: Table) -> str:
    """A `tabular`, for the booktabs package."""

    def line(cells: list[str]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    marks, footnotes = table.footnotes()
    lines = [
        r"\begin{tabular}{" + "".join("l" if column.is_text else "r" for column in table.columns) + "}",
        r"\toprule",
        line([column.label for column in table.columns]),
        r"\midrule",
        *(line([_cell(row, column, marks) for column in table.columns]) for row in table.rows),
        r"\bottomrule",
        *(rf"\multicolumn{{{len(table.columns)}}}{{l}}{{\footnotesize {latex_text(note)}}} \\" for note in footnotes),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in _one_line(text))


def as_csv(table: Table) -> str:
    """Values in full precision, with the ends of an interval in columns of their own."""
    rows = []
    for row in table.rows:
        values: dict[str, object] = {"group": row.group or None, "provenance": row.provenance}
        for column in table.columns:
            if cell := row.cells.get(column.key):
                values |= {column.key: cell.value, f"{column.key}_lower": cell.lower, f"{column.key}_upper": cell.upper}
        rows.append(values)
    keys = [f"{column.key}{end}" for column in table.columns for end in ("", "_lower", "_upper")]
    always = {column.key for column in table.columns}
    used = [
        key for key in (*keys, "provenance", "group") if key in always or any(row.get(key) is not None for row in rows)
    ]
    file = io.StringIO()
    write_csv(file, used, rows)
    return file.getvalue()


def _cell(row: Row, column: Column, marks: dict[str, str]) -> str:
    if column.key == "model":
        return " ".join(filter(None, (row.name(), marks.get(row.group))))
    return f"{row.text(column)} ({detail})" if (detail := row.detail(column)) else row.text(column)


def _one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
