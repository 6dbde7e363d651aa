"""Browsing a suite: each choice leads to the task that is otherwise most like the present one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from cubemark_schema.grid.play import ReplayEntry

FIRST_DIMENSION, FIRST_LENGTH = 2, 8
"""A task of this size is easy to follow."""

KeyT = TypeVar("KeyT")


def nearest_entry(entries: Sequence[ReplayEntry], family: str | None, dimension: int, length: int) -> ReplayEntry:
    return min(
        entries,
        key=lambda entry: (
            entry.family != family,
            abs(entry.dimension - dimension),
            abs(entry.history_length - length),
        ),
    )


def menu(
    entries: Sequence[ReplayEntry], current: ReplayEntry, key: Callable[[ReplayEntry], KeyT]
) -> dict[KeyT, ReplayEntry]:
    """For each value of `key`, the entry that is nearest to `current`."""
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return {value: min(group, key=lambda entry: _distance(entry, current)) for value, group in groups.items()}


def _distance(entry: ReplayEntry, current: ReplayEntry) -> tuple[int, ...]:
    return (
        entry.family != current.family,
        abs(entry.dimension - current.dimension),
        entry.trajectory != current.trajectory,
        abs(entry.history_length - current.history_length),
    )
