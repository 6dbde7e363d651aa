"""A table, described once. The terminal, the pages, reports, CSV, Markdown and LaTeX all draw this description."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cubemark_schema import formats
from cubemark_schema.formats import Format


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in JSON and CSV."""
    label: str
    format: Format = str
    """`str` marks a column of text, which is aligned left."""
    minor: bool = False
    """A narrow terminal may leave it out."""
    shaded: bool = False
    """A page shades each cell by its value, which is from 0 to 1."""

    @property
    def is_text(self) -> bool:
        return self.format is str


@dataclass(frozen=True)
class Cell:
    value: float | str | None
    lower: float | None = None
    upper: float | None = None
    """With `lower`, the value's 95% interval."""
    remark: str = ""


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]
    """By the column's key. A missing cell is drawn blank."""
    provenance: str | None = None
    """Set if the row is an entrant here, whose name is under the key `model`."""
    badges: Sequence[str] = ()
    group: str = ""
    """A heading for this row and the following ones that share it, such as why they have no rank."""

    def text(self, column: Column) -> str:
        cell = self.cells.get(column.key)
        return formats.BLANK if cell is None else column.format(cell.value)

    def detail(self, column: Column) -> str:
        """What stands under or after the value: its interval, its remark, or both."""
        cell = self.cells.get(column.key, Cell(None))
        return " ".join(filter(None, (formats.interval(column.format, cell.lower, cell.upper), cell.remark)))


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    """Sentences that say how to read it. Commands stand between backticks."""
    headline: str | None = None
    """The key of the column that the rows are ordered by. A page draws its intervals."""
