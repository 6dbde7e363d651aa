"""What the tracks' leaderboards have in common."""

from collections.abc import Mapping

from rich.table import Table

from cubemark.terminal import table
from cubemark_schema.samples import Outcome


def board_table(*columns: str) -> Table:
    """In a narrow terminal its names wrap, and its figures never do."""
    listing = table(*columns)
    for column in listing.columns:
        column.no_wrap = column.justify == "right"
    return listing


def print_no_entrants(suite: str) -> None:
    print(f"{suite} has no entrants yet. Enter one with `cubemark run {suite} --model PROVIDER/NAME`.")


def failures(outcomes: Mapping[Outcome, int]) -> list[str]:
    """Such as `3 cut off`."""
    return [f"{n:,} {outcome.replace('_', ' ')}" for outcome, n in outcomes.items() if n and outcome != "succeeded"]
