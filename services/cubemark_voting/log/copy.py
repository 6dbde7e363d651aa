"""A pool's votes in memory, at 23 bytes each, kept up to date by reading only what is new."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubemark_runtime.storage.database import Database
from cubemark_voting.log.reader import read_stretches
from cubemark_voting.rating.log import Integers, VoteLog
from cubemark_voting.rulings import Barred
from cubemark_voting.store import Contender

Mask = NDArray[np.bool_]

_COLUMNS = {"left_id": "i4", "right_id": "i4", "milliseconds": "i4", "choice": "i1", "cast_here": "?", "imported": "?"}


class Numbering:
    """Gives large ids the numbers from 0, and keeps each one's number as more ids come."""

    def __init__(self) -> None:
        self.ids = np.zeros(0, np.int64)
        """By number."""
        self._sorted_ids = self.ids
        self._sorted_numbers = np.zeros(0, np.int32)

    def number(self, ids: Integers) -> Integers:
        distinct, inverse = np.unique(ids, return_inverse=True)
        places = np.searchsorted(self._sorted_ids, distinct)
        new = places == np.searchsorted(self._sorted_ids, distinct, side="right")
        self._sorted_ids = np.insert(self._sorted_ids, places[new], distinct[new])
        self._sorted_numbers = np.insert(self._sorted_numbers, places[new], len(self.ids) + np.arange(new.sum()))
        self.ids = np.concatenate([self.ids, distinct[new]])
        return self._sorted_numbers[np.searchsorted(self._sorted_ids, distinct)][inverse]


class LogCopy:
    def __init__(self, database: Database, pool: str, suite: str) -> None:
        self._database = database
        self._pool = pool
        self._suite = suite
        self._columns = {
            name: np.zeros(0, kind) for name, kind in (_COLUMNS | {"voter": "i4", "address": "i4"}).items()
        }
        self._position = 0
        self.voters = Numbering()
        self.addresses = Numbering()

    def read_until(self, position: int) -> None:
        parts = {name: [column] for name, column in self._columns.items()}
        for votes in read_stretches(self._database, self._pool, self._suite, self._position, position):
            for name in _COLUMNS:
                parts[name].append(votes[name].copy())
            parts["voter"].append(self.voters.number(votes["voter"]))
            parts["address"].append(self.addresses.number(votes["address"]))
        self._columns = {name: np.concatenate(columns) for name, columns in parts.items()}
        self._position = max(self._position, position)

    def on_board(self, contenders: Mapping[int, Contender], tasks: Collection[str]) -> Mask:
        """The votes that are on one of the suite's tasks, or were cast in it."""
        is_present = _by_id({number: each.slot.task_hash in tasks for number, each in contenders.items()}, "?")
        mask: Mask = is_present[self._columns["left_id"]] | self._columns["cast_here"]
        return mask

    def excluded(self, barred: Barred) -> Mask:
        by_voter = np.isin(self.voters.ids, barred.voters)[self._columns["voter"]]
        mask: Mask = by_voter | np.isin(self.addresses.ids, barred.addresses)[self._columns["address"]]
        return mask

    def count_imported(self, keep: Mask) -> int:
        return int(np.count_nonzero(self._columns["imported"] & keep))

    def votes_by_contender(self, keep: Mask) -> dict[int, int]:
        sides = [self._columns[side][keep] for side in ("left_id", "right_id")]
        size = max(int(side.max(initial=0)) for side in sides) + 1
        counts = np.bincount(sides[0], minlength=size) + np.bincount(sides[1], minlength=size)
        return {int(number): int(counts[number]) for number in np.flatnonzero(counts)}

    def vote_log(self, contenders: Mapping[int, Contender], keep: Mask) -> VoteLog:
        columns = self._columns if keep.all() else {name: column[keep] for name, column in self._columns.items()}
        models = {model: place for place, model in enumerate(sorted({each.slot.model for each in contenders.values()}))}
        tasks = {
            task: place for place, task in enumerate(sorted({each.slot.task_hash for each in contenders.values()}))
        }
        model = _by_id({number: models[each.slot.model] for number, each in contenders.items()}, "i4")
        task = _by_id({number: tasks[each.slot.task_hash] for number, each in contenders.items()}, "i4")
        blocks = _by_id({number: each.side.block_count for number, each in contenders.items()}, "i4")
        repeat = _by_id({number: each.slot.repeat for number, each in contenders.items()}, "i2")
        left, right = columns["left_id"], columns["right_id"]
        return VoteLog(
            models=list(models),
            left=model[left],
            right=model[right],
            choice=columns["choice"],
            prompts=list(tasks),
            prompt=task[left],
            voter=columns["voter"],
            address=columns["address"],
            seconds=np.where(columns["imported"], np.nan, np.divide(columns["milliseconds"], 1000, dtype=np.float32)),
            left_blocks=blocks[left],
            right_blocks=blocks[right],
            left_repeat=repeat[left] if repeat.any() else None,
            right_repeat=repeat[right] if repeat.any() else None,
        )


def _by_id(values: Mapping[int, int], kind: str) -> NDArray[Any]:
    table = np.zeros(max(values, default=0) + 1, kind)
    table[list(values)] = list(values.values())
    return table
