"""Reading the vote log: counting votes, and keeping a pool's votes in memory as arrays."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, case, func, select
from sqlmodel import col

from cubemark_runtime.storage.database import Database
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.entries import Contender
from cubemark_voting.leaderboard import comparison_log, lookup_table
from cubemark_voting.log.pools import suite_pool
from cubemark_voting.rating.log import CHOICES, Integers, VoteLog
from cubemark_voting.rating.pairing import PairIds, pair_ids
from cubemark_voting.rulings import Exclusions
from cubemark_voting.tables import ContenderRow, VoteRow

BATCH_ROWS = 10_000

Mask = NDArray[np.bool_]

# `choice` is a place in CHOICES, and `cast_here` says whether the vote was cast in the suite that is reading.
_COLUMNS = {
    "left_id": "i4",
    "right_id": "i4",
    "seconds": "f4",
    "choice": "i1",
    "cast_here": "?",
    "imported": "?",
    "seen_before": "?",
}
_ROW = np.dtype([("id", "i8"), ("voter", "i8"), ("address", "i8"), *_COLUMNS.items()])
_PAIRS_OF_VOTER = select(col(VoteRow.left_id), col(VoteRow.right_id)).where(col(VoteRow.voter) == bindparam("voter"))


def has_votes(database: Database, suite: SuiteWithTasks, count: int) -> bool:
    """Whether the suite's pool has at least `count` votes."""
    query = select(col(VoteRow.id)).filter_by(pool=suite_pool(suite.suite)).order_by(col(VoteRow.id))
    with database.connect() as connection:
        return connection.scalar(query.offset(count - 1).limit(1)) is not None


def count_votes_since(database: Database, suite: SuiteWithTasks, vote_id: int) -> int:
    """Count the votes on a suite's board that came after this one."""
    kind = (col(ContenderRow.task_hash), col(VoteRow.suite))
    query = (
        select(*kind, func.count())
        .join_from(VoteRow, ContenderRow, col(VoteRow.left_id) == ContenderRow.id)
        .where(col(VoteRow.pool) == suite_pool(suite.suite), col(VoteRow.id) > vote_id)
        .group_by(*kind)
    )
    tasks = {task.hash for task in suite.tasks}
    with database.connect() as connection:
        counts = connection.execute(query).all()
    return sum(count for task, cast_in, count in counts if task in tasks or cast_in == suite.suite.name)


def pairs_voted_on(database: Database, voter: int) -> frozenset[PairIds]:
    with database.connect() as connection:
        return frozenset(pair_ids(*row) for row in connection.execute(_PAIRS_OF_VOTER, {"voter": voter}).all())


def read_batches(database: Database, pool: str, suite: str, after: int, until: int) -> Iterator[NDArray[np.void]]:
    """A pool's votes with ids above `after` and up to `until`, in order. `locking` says how far is safe to read."""
    vote_id = col(VoteRow.id)
    fields: dict[str, Any] = {
        "seconds": col(VoteRow.cast_at) - col(VoteRow.served_at),
        "choice": case({choice: number for number, choice in enumerate(CHOICES)}, value=col(VoteRow.choice)),
        "cast_here": col(VoteRow.suite) == suite,
        "imported": col(VoteRow.source).is_not(None),
    }
    columns = (fields[name] if name in fields else getattr(VoteRow, name) for name in _ROW.names or ())
    query = select(*columns).where(col(VoteRow.pool) == pool, vote_id <= until).order_by(vote_id).limit(BATCH_ROWS)
    while after < until:
        with database.connect() as connection:
            votes = np.array(connection.execute(query.where(vote_id > after)).cursor.fetchall(), _ROW)
        if not len(votes):
            return
        after = int(votes["id"][-1])
        yield votes


class Numbering:
    """Gives large ids the numbers from 0, and keeps each id's number as more ids come."""

    def __init__(self) -> None:
        self.ids = np.zeros(0, np.int64)
        """The id that each number stands for."""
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


class CachedVotes:
    """A pool's votes in memory, as columns. Each `read_until` reads only the votes that are new."""

    def __init__(self, database: Database, pool: str, suite: str) -> None:
        self._database = database
        self._pool = pool
        self._suite = suite
        self._columns = {
            name: np.zeros(0, kind) for name, kind in (_COLUMNS | {"voter": "i4", "address": "i4"}).items()
        }
        self._last_id = 0
        self.voters = Numbering()
        self.addresses = Numbering()

    def read_until(self, vote_id: int) -> None:
        parts = {name: [column] for name, column in self._columns.items()}
        for votes in read_batches(self._database, self._pool, self._suite, self._last_id, vote_id):
            for name in _COLUMNS:
                parts[name].append(votes[name].copy())
            parts["voter"].append(self.voters.number(votes["voter"]))
            parts["address"].append(self.addresses.number(votes["address"]))
        self._columns = {name: np.concatenate(columns) for name, columns in parts.items()}
        self._last_id = max(self._last_id, vote_id)

    def on_board(self, contenders: Mapping[int, Contender], tasks: Collection[str], withdrawn: Sequence[int]) -> Mask:
        """Select the votes on the suite's tasks and those cast in the suite, but none on a withdrawn contender."""
        is_present = lookup_table({number: each.slot.task_hash in tasks for number, each in contenders.items()}, "?")
        mask: Mask = is_present[self._columns["left_id"]] | self._columns["cast_here"]
        for side in ("left_id", "right_id") if withdrawn else ():
            mask &= ~np.isin(self._columns[side], withdrawn)
        return mask

    @property
    def repeats(self) -> Mask:
        """The votes on a pair that the voter had seen before."""
        return self._columns["seen_before"]

    def excluded(self, exclusions: Exclusions) -> Mask:
        by_voter = np.isin(self.voters.ids, exclusions.voters)[self._columns["voter"]]
        mask: Mask = by_voter | np.isin(self.addresses.ids, exclusions.addresses)[self._columns["address"]]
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
        return replace(
            comparison_log(contenders, columns["left_id"], columns["right_id"], columns["choice"]),
            voter=columns["voter"],
            address=columns["address"],
            seconds=np.where(columns["imported"], np.nan, columns["seconds"]),
        )
