"""Each expected text here was compiled with pdfLaTeX."""

import pytest

from cubemark_schema import formats
from cubemark_schema.tables import Cell, Column, Row, Table
from cubemark_schema.text.table_text import as_latex, latex_text


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a--b, 1–2", "a-{}-b, 1--2"),
        ('"x" !`', r'\texttt{"}x\texttt{"} !\textasciigrave{}'),
        ("modèle Łódź ≥ 2", r"modèle Łódź $\geq$ 2"),
        ("千问-72B_ą", r"\ifdefined\Uchar 千问\else ??\fi{}-72B\_\ifdefined\Uchar ą\else ?\fi{}"),
    ],
)
def test_any_name_compiles_and_forms_no_ligature(name, written):
    assert latex_text(name) == written


def test_a_long_name_wraps_and_an_interval_stands_under_its_value():
    row = Row({"model": Cell("meta-llama/Llama-4-Maverick-17B-128E-Instruct"), "score": Cell(0.5, 0.25, 0.75)})

    latex = as_latex(Table("", [Column("model", "Model"), Column("score", "Score", formats.decimal)], [row]))

    assert "meta-llama/Llama-4-Maverick-17B- & 0.500 \\\\\n128E-Instruct & {\\scriptsize 0.250--0.750} \\\\\n" in latex
