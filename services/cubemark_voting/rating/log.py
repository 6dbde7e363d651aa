"""Votes as columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cubemark_schema.arena.votes import Choice

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

CHOICES: tuple[Choice, ...] = ("left", "right", "tie", "both_bad")
LEFT, RIGHT, TIE, BOTH_BAD = range(4)
LEFT_SCORES = np.array([1, 0, 0.5, 0.5])
"""By choice."""


@dataclass(frozen=True)
class VoteLog:
    """One row for each vote, in any order. Integers may be of any width, and a column that is None is not known."""

    models: Sequence[str]
    left: Integers
    right: Integers
    """With `left`, places in `models`. A model that has no vote is ignored."""
    choice: Integers
    """A place in CHOICES."""
    prompts: Sequence[str] = ()
    """In the arena, the tasks' hashes."""
    prompt: Integers | None = None
    """A place in `prompts`."""
    voter: Integers | None = None
    address: Integers | None = None
    """With `voter`, numbers from 0, with few gaps. Votes from one address group share a number."""
    seconds: NDArray[np.floating[Any]] | None = None
    """From matchup to vote. NaN where it is not known."""
    left_blocks: Integers | None = None
    right_blocks: Integers | None = None
    """With `left_blocks`, the builds' block counts. 0 where one is not known."""
    left_repeat: Integers | None = None
    right_repeat: Integers | None = None
    """With `left_repeat`, the `repeat` of each side's slot. None means 0."""

    def __len__(self) -> int:
        return len(self.choice)

    def where(self, keep: NDArray[np.bool_] | Integers | slice) -> Self:
        """Some of the votes, with every number keeping its meaning."""
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        kept: dict[str, Any] = {name: each[keep] for name, each in columns.items() if isinstance(each, np.ndarray)}
        return replace(self, **kept)

    @classmethod
    def of(cls, votes: Iterable[tuple[str, str, Choice]]) -> Self:
        """A log of which only the left model, the right model and the choice are known."""
        models: dict[str, int] = {}
        rows = [
            (models.setdefault(left, len(models)), models.setdefault(right, len(models)), CHOICES.index(choice))
            for left, right, choice in votes
        ]
        left, right, choice = np.array(rows, dtype=np.int32).reshape(-1, 3).T
        return cls(list(models), left, right, choice)
