"""A table, described once. The terminal, the pages, reports, CSV, Markdown and LaTeX all draw this description."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from cubemark_schema import formats
from cubemark_schema.formats import Format

_SHORT = 40


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in JSON and CSV."""
    label: str
    format: Format = str
    """`str` marks a column of text, which is aligned left."""
    minor: bool = False
    """A leaderboard shows it in a second table, beneath the first."""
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

    @property
    def ends(self) -> tuple[float, ...]:
        """The interval, or the value twice if it has none. Empty unless the value is a number."""
        if not isinstance(self.value, int | float):
            return ()
        return (self.value, self.value) if self.lower is None or self.upper is None else (self.lower, self.upper)


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]
    """By the column's key. A missing cell is drawn blank."""
    provenance: str | None = None
    """Set if the row is an entrant here, whose name is under the key `model`."""
    badges: Sequence[str] = ()
    group: str = ""
    """A heading for this row and the following ones that share it, such as why they have no rank."""

    @classmethod
    def of(cls, **values: float | str | None) -> "Row":
        return cls({key: Cell(value) for key, value in values.items()})

    @property
    def is_ranked(self) -> bool:
        return self.cells["rank"].value != formats.BLANK

    def name(self) -> str:
        """Its model, with its provenance and badges, for where those cannot be drawn."""
        tags = ", ".join(filter(None, (self.provenance, *self.badges)))
        return f"{self.cells['model'].value} ({tags})" if tags else str(self.cells["model"].value)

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
    source: tuple[str, str] | None = None
    """For figures from elsewhere, whom they are credited to and where they were published."""

    @property
    def headline_column(self) -> Column | None:
        return next((column for column in self.columns if column.key == self.headline), None)

    def groups(self) -> list[tuple[str, list[Row]]]:
        return [(group, list(rows)) for group, rows in groupby(self.rows, lambda row: row.group)]

    def footnotes(self) -> tuple[dict[str, str], list[str]]:
        """For where a group cannot have a heading: the mark that each group's rows carry, and notes on the marks.

        A short heading is its own mark.
        """
        headings = dict.fromkeys(row.group for row in self.rows if row.group)
        numbered = {heading: f"[{n}]" for n, heading in enumerate((h for h in headings if len(h) > _SHORT), 1)}
        marks = {heading: numbered.get(heading, f"[{heading}]") for heading in headings}
        return marks, [f"{mark} {heading}" for heading, mark in numbered.items()]
