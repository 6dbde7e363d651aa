"""Drawing a described table, a leaderboard or a comparison in the terminal."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from cubemark import terminal
from cubemark.terminal import console, printable
from cubemark_schema.comparisons import Comparison
from cubemark_schema.display.boards import Leaderboard, describe
from cubemark_schema.display.comparisons import comparison_summary, comparison_table, verdict_text
from cubemark_schema.tables import Column, Row, Table

ROOM_FOR_EVERY_INTERVAL = 140
"""In a narrower terminal, only the headline has its interval."""
_LONGEST_WHOLE_HEADING = 8
_GAP = 3


def print_table(table: Table) -> None:
    """A table that is too wide for the terminal is printed in parts, each with the rows' names. No figure wraps."""
    screen = console()
    marks, footnotes = table.footnotes()

    def cell(row: Row, column: Column) -> str:
        if column.key == "model":
            return " ".join(filter(None, (row.name(), marks.get(row.group))))
        has_room = screen.width >= ROOM_FOR_EVERY_INTERVAL or column.key == table.headline
        has_interval = column.key in row.cells and row.cells[column.key].lower is not None
        detail = row.detail(column).replace(", ", ",\n") if has_room or not has_interval else ""
        return f"{row.text(column)}\n{detail}".strip()

    texts = {column: [printable(cell(row, column)) for row in table.rows] for column in table.columns}
    widths = {column: _width(column, cells, screen.width) for column, cells in texts.items()}
    for number, part in enumerate(_parts(widths, screen.width) if table.rows else []):
        drawn = terminal.table(*(("" if column.is_text else ">") + column.label for column in part))
        for column, styled in zip(part, drawn.columns, strict=True):
            styled.width = widths[column]
        for at, row in enumerate(table.rows):
            if at and row.group != table.rows[at - 1].group:
                drawn.add_section()
            drawn.add_row(*(texts[column][at] for column in part))
        print(end="\n" if number else "")
        screen.print(drawn)
    for note in (*footnotes, *table.notes, *([f"Source: {table.source[0]}."] if table.source else [])):
        print(printable(note))


def _width(column: Column, cells: Sequence[str], screen_width: int) -> int:
    """Long headings wrap between words. Text takes at most two fifths of the screen, and then wraps too."""
    heading = [column.label] if len(column.label) <= _LONGEST_WHOLE_HEADING else column.label.split()
    widest = max(cell_len(line) for text in (*heading, *cells) for line in text.splitlines() or [""])
    return min(widest, screen_width * 2 // 5) if column.is_text else widest


def _parts(widths: Mapping[Column, int], screen_width: int) -> list[list[Column]]:
    name = next(column for column in widths if column.key != "rank")
    parts: list[list[Column]] = [[]]
    for column in widths:
        if len(parts[-1]) > 1 and sum(widths[each] + _GAP for each in (*parts[-1], column)) > screen_width + _GAP:
            parts.append([name])
        parts[-1].append(column)
    return parts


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
