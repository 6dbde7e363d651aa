"""A table as Markdown, LaTeX or CSV. Whatever a model is called, its name stays text."""

import io
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import groupby, zip_longest

from cubemark_schema.tables import Column, Row, Table
from cubemark_schema.text.csv_text import write_csv

LATEX_UNICODE_TEST = r"\ifdefined\Uchar"
"""True in XeLaTeX and LuaLaTeX, which take any character."""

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
    '"': r'\texttt{"}',
    "`": r"\textasciigrave{}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\dots{}",
    "−": "$-$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
}
_LATEX_SPECIAL = re.compile(f"[{re.escape(''.join(_LATEX))}]|-(?=-)")
"""Two hyphens are kept apart, or they would become a dash."""
_LATEX_LETTER = re.compile("[ -~ßæÆøØœŒłŁ][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]?")
"""What pdfLaTeX can set with no package, once a letter is parted from its accent."""
_TEXT_WIDTH, _HEADING_WIDTH, _FOOTNOTE_WIDTH = 32, 12, 90
"""In characters. Longer text in a LaTeX table goes on in the next line."""


def as_markdown(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(_MARKDOWN_SPECIAL.sub(r"\\\g<0>", _one_line(cell)) for cell in cells) + " |"

    marks, footnotes = table.footnotes()
    lines = [line([column.label for column in table.columns])]
    lines += ["|" + "".join(":---|" if column.is_text else "---:|" for column in table.columns)]
    lines += [line([_cell(row, column, marks) for column in table.columns]) for row in table.rows]
    return "\n".join([*lines, *(f"\n{note}" for note in footnotes)]) + "\n"


def as_latex(table: Table) -> str:
    """A `tabular` with each interval under its value. It shrinks to fit the line."""
    marks, footnotes = table.footnotes()

    def cell(row: Row, column: Column) -> list[str]:
        if column.is_text:
            return _latex_lines(_cell(row, column, marks), _TEXT_WIDTH)
        details = _latex_lines(row.detail(column), _TEXT_WIDTH)
        return [latex_text(row.text(column)), *(rf"{{\scriptsize {line}}}" for line in details)]

    headings = [_latex_lines(each.label, _TEXT_WIDTH if each.is_text else _HEADING_WIDTH) for each in table.columns]
    rows = [_latex_row([cell(row, column) for column in table.columns]) for row in table.rows]
    between_rows = "\n\\addlinespace[2pt]\n" if any("\n" in row for row in rows) else "\n"
    notes = [line for note in footnotes for line in _latex_lines(note, _FOOTNOTE_WIDTH)]
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        r"\begin{tabular}{" + "".join("l" if column.is_text else "r" for column in table.columns) + "}",
        r"\toprule",
        _latex_row(headings),
        r"\midrule",
        between_rows.join(rows),
        r"\bottomrule",
        *(rf"\multicolumn{{{len(table.columns)}}}{{l}}{{\footnotesize {note}}} \\" for note in notes),
        r"\end{tabular}}",
    ]
    return "\n".join(filter(None, lines)) + "\n"


def latex_text(text: str) -> str:
    """A character that would stop pdfLaTeX, such as a Chinese one, is `?` there, and itself in XeLaTeX and LuaLaTeX."""
    parts = []
    for is_known, characters in groupby(_one_line(text), _is_known_to_latex):
        run = "".join(characters)
        escaped = _LATEX_SPECIAL.sub(lambda found: _LATEX.get(found[0], "-{}"), run)
        parts.append(escaped if is_known else rf"{LATEX_UNICODE_TEST} {run}\else {'?' * len(run)}\fi{{}}")
    return "".join(parts)


def _is_known_to_latex(character: str) -> bool:
    is_letter = character < "\u0180" and _LATEX_LETTER.fullmatch(unicodedata.normalize("NFD", character))
    return character in _LATEX or bool(is_letter)


def _latex_lines(text: str, width: int) -> list[str]:
    return [latex_text(line) for line in textwrap.wrap(_one_line(text), width, break_long_words=width >= _TEXT_WIDTH)]


def _latex_row(cells: Sequence[Sequence[str]]) -> str:
    """Each cell is given as its lines."""
    return "\n".join(" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue=""))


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
