"""A grid leaderboard as tables."""

from cubemark.display.boards import board_table, failures, print_no_entrants
from cubemark.display.figures import UNKNOWN, usd
from cubemark.terminal import console, printable, table
from cubemark_schema.grid.boards import GridLeaderboard, GridRow, PublishedTable


def print_grid_board(board: GridLeaderboard) -> None:
    print(printable(f"{board.suite}: {board.description}\n"))
    if not board.rows:
        print_no_entrants(board.suite)
    else:
        _print_rows(board)
    _print_published(board.published)


def _print_rows(board: GridLeaderboard) -> None:
    lengths = board.history_lengths
    listing = board_table(">Rank", "Model", ">Score", *(f">T={length}" for length in lengths), ">Cover", ">USD a\ntask")
    for row in board.rows:
        by_length = {point.history_length: point.em for point in row.summary.by_history_length}
        interval = "" if row.lower is None else f"\n{_points(row.lower)}–{_points(row.upper)}"
        listing.add_row(
            str(row.rank or UNKNOWN),
            printable(f"{row.model} ({row.provenance})"),
            _points(row.score) + interval,
            *(_points(by_length.get(length)) for length in lengths),
            _points(row.coverage),
            usd(row.cost_per_task_usd),
        )
    console().print(listing)
    pooled = ", ".join(map(str, board.pooled_lengths))
    print(f"\nExact match in %, by number of events T. The score pools T = {pooled}; under it is any 95% interval.")
    if any(row.rank is None for row in board.rows):
        print("A rank needs an answer to every task, and demo entrants have none.")
    for row in board.rows:
        _print_losses(row)


def _print_losses(row: GridRow) -> None:
    if counts := ", ".join(failures(row.outcomes)):
        forgiven = f" A forgiving reader would score it {_points(row.forgiving_score)}."
        print(printable(f"Failures of {row.model}: {counts}.{forgiven if row.forgiving_score != row.score else ''}"))


def _print_published(published: PublishedTable) -> None:
    print(f"\n{published.title}, on its own instances and prompts ({published.credit}):\n")
    listing = table("Model", ">Score", *(f">T={length}" for length in published.rows[0].by_history_length))
    for row in published.rows:
        listing.add_row(row.model, *map(_points, [row.score, *row.by_history_length.values()]))
    console().print(listing)


def _points(share: float | None) -> str:
    """In per cent. A half rounds up, as in print."""
    return UNKNOWN if share is None else f"{100 * share + 1e-9:.1f}"
