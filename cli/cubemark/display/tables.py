"""Drawing a described table, a leaderboard or a comparison in the terminal."""

from rich.text import Text

from cubemark import terminal
from cubemark.terminal import console, printable
from cubemark_schema.comparisons import Comparison
from cubemark_schema.display.boards import Leaderboard, describe
from cubemark_schema.display.comparisons import comparison_summary, comparison_table, verdict_text
from cubemark_schema.tables import Column, Row, Table

ROOM_FOR_EVERY_INTERVAL = 140
"""In a narrower terminal, only the headline has its interval."""


def print_table(table: Table) -> None:
    """In a narrow terminal names and headings wrap, and figures never do."""
    screen = console()
    marks, footnotes = table.footnotes()

    def cell(row: Row, column: Column) -> str:
        if column.key == "model":
            return " ".join(filter(None, (row.name(), marks.get(row.group))))
        has_room = screen.width >= ROOM_FOR_EVERY_INTERVAL or column.key == table.headline
        has_interval = column.key in row.cells and row.cells[column.key].lower is not None
        detail = row.detail(column).replace(", ", ",\n") if has_room or not has_interval else ""
        return f"{row.text(column)}\n{detail}".strip()

    texts = [[printable(cell(row, column)) for column in table.columns] for row in table.rows]
    drawn = terminal.table(*(("" if column.is_text else ">") + column.label for column in table.columns))
    for at, column in enumerate(table.columns):
        if not column.is_text or column.key == "rank":
            words = [*column.label.split(), *(line for row in texts for line in row[at].splitlines())]
            drawn.columns[at].min_width = max(Text(word).cell_len for word in words)
            if screen.width < ROOM_FOR_EVERY_INTERVAL:
                drawn.columns[at].width = drawn.columns[at].min_width
    for above, row, cells in zip([*table.rows[:1], *table.rows], table.rows, texts, strict=False):
        if row.group != above.group:
            drawn.add_section()
        drawn.add_row(*cells)
    if table.rows:
        screen.print(drawn)
    for note in (*footnotes, *table.notes, *([f"Source: {table.source[0]}."] if table.source else [])):
        print(printable(note))


def print_leaderboard(board: Leaderboard) -> None:
    view = describe(board)
    print(printable(f"{board.suite}: {board.description}" if board.description else board.suite))
    if board.rows:
        print(printable(f"{view.lead}\n"))
        print_table(view.table)
    else:
        print(f"{board.suite} has no entrants yet. Enter one with `cubemark run {board.suite} --model PROVIDER/NAME`.")
    for table in (*view.details, *filter(None, [view.published])):
        print(f"\n{table.title}\n")
        print_table(table)


def print_comparison(comparison: Comparison) -> None:
    print(printable(f"A is {comparison.a}\nB is {comparison.b}"))
    for suite in comparison.suites:
        print(printable(f"\n{suite.suite}: {verdict_text(suite.verdict, comparison.a, comparison.b)}"))
        print(printable(comparison_summary(suite)))
        print_table(comparison_table(suite))
