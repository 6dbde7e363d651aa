"""Ratings, and the voxel leaderboard that rests on them, as tables."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from cubemark.display.boards import board_table, failures, print_no_entrants
from cubemark.display.figures import UNKNOWN
from cubemark.terminal import console, printable
from cubemark_schema.arena.leaderboards import RatedLeaderboard, RatedRow, RatingRow, Ratings

RowT = TypeVar("RowT", bound=RatingRow)


_RATING_COLUMNS: dict[str, Callable[[RatingRow], str]] = {
    ">Rank": lambda row: _rank_range(row.best_rank, row.worst_rank),
    "Model": lambda row: row.model,
    ">Rating": lambda row: _with_margin(row.rating, row.upper),
    ">Votes": lambda row: f"{row.votes:,}",
}
_RECORD_COLUMNS: dict[str, Callable[[RatingRow], str]] = {
    ">Wins": lambda row: f"{row.wins:,}",
    ">Losses": lambda row: f"{row.losses:,}",
    ">Ties": lambda row: f"{row.ties:,}",
    ">Both bad": lambda row: f"{row.both_bad:,}",
}
_VOXEL_COLUMNS: dict[str, Callable[[RatedRow], str]] = {
    **_RATING_COLUMNS,
    "Model": lambda row: f"{row.model} ({row.provenance}{', retired' if row.retired else ''})",
    ">With\nforfeits": lambda row: _with_margin(row.forfeit_rating, row.forfeit_upper),
    ">Cover": lambda row: _percent(row.coverage),
    ">Failed": lambda row: _percent(row.failure_rate),
    ">First\ntry": lambda row: _percent(row.first_attempt_pass_rate),
    ">USD a\ntask": lambda row: _cost(row.cost_per_task_usd, row.on_frontier),
}


def print_ratings(ratings: Ratings) -> None:
    _print_groups(ratings.rows, _RATING_COLUMNS | _RECORD_COLUMNS, ratings.group_count)
    print(f"Votes: {ratings.vote_count:,}. ± is a 95% interval, and a rank is the range that the intervals allow.")


def print_voxel_board(board: RatedLeaderboard) -> None:
    if not board.rows:
        print_no_entrants(board.suite)
        return
    _print_groups(board.rows, _VOXEL_COLUMNS, board.group_count)
    for row in board.rows:
        if counts := ", ".join(failures(row.outcomes)):
            print(printable(f"Failures of {row.model}: {counts}."))
    if board.imported_votes:
        print(f"Of the votes, {board.imported_votes:,} were imported from an archive.")
    if board.vote_count:
        print(f"Votes: {board.vote_count:,}. ± is a 95% interval. * is on the frontier of rating against cost.")
        if board.excluded_votes:
            print(f"Of those, {board.excluded_votes:,} are excluded. `cubemark arena voters {board.suite}` says why.")
    else:
        print("Ratings need votes. Start the arena with `cubemark serve`.")


def _print_groups(rows: Sequence[RowT], columns: Mapping[str, Callable[[RowT], str]], group_count: int) -> None:
    if group_count > 1:
        print(f"No chain of votes links these {group_count} groups, so ratings compare only within one.\n")
        columns = {">Group": lambda row: str(row.group or UNKNOWN), **columns}
    result = board_table(*columns)
    for above, row in zip([*rows[:1], *rows], rows, strict=False):
        if row.group != above.group:
            result.add_section()
        result.add_row(*(printable(cell(row)) for cell in columns.values()))
    console().print(result)
    print()


def _rank_range(best: int | None, worst: int | None) -> str:
    if best is None:
        return UNKNOWN
    return str(best) if best == worst else f"{best}–{worst}"


def _with_margin(rating: float | None, upper: float | None) -> str:
    return UNKNOWN if rating is None or upper is None else f"{rating:.0f} ±{upper - rating:.0f}"


def _percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.0%}"


def _cost(usd: float | None, on_frontier: bool) -> str:
    if usd is None:
        return "unknown"
    amount = "<0.0001" if 0 < usd < 0.0001 else f"{usd:.4f}"
    return f"*{amount}" if on_frontier else amount
