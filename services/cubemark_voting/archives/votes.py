"""Appending an archive's votes to the log, so that importing them again adds nothing."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlmodel import col

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.votes import Choice
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.entries import EntryStore
from cubemark_voting.log.pools import suite_pool
from cubemark_voting.log.writing import NewVote, append_votes
from cubemark_voting.tables import VoteRow
from cubemark_voting.tokens import hashed_id

_BATCH_VOTES = 5000
"""The votes in one transaction. They are few enough that a running arena never waits long."""


class ArchivedVote(NamedTuple):
    task_hash: str
    left: str
    right: str
    """`left` and `right` are entrants' labels."""
    choice: Choice
    voter: str
    address: str
    mark: str
    """The archive's own id or time for it. Like `voter` and `address`, it may be empty."""


class VoteImport:
    def __init__(self, runtime: Runtime, suite: SuiteWithTasks, source: str) -> None:
        self._runtime = runtime
        self._suite = suite
        self._source = source
        self._pool = suite_pool(suite.suite)

    def new_among(self, votes: Iterable[ArchivedVote]) -> list[tuple[str, ArchivedVote]]:
        """Return the votes that the log lacks, each with its id."""
        stored = select(col(VoteRow.matchup)).filter_by(pool=self._pool, source=self._source)
        with self._runtime.database.connect() as connection:
            known = set(connection.scalars(stored))
        return [(matchup, vote) for matchup, vote in self._identified(votes) if matchup not in known]

    def append(self, votes: Sequence[tuple[str, ArchivedVote]]) -> None:
        """Append votes that `new_among` returned. Their builds must have been entered."""
        database, now = self._runtime.database, time.time()
        entries = EntryStore(database).entries(self._suite)
        contenders = {entry.slot[:2]: entry.contender_id for entry in entries if entry.contender_id}

        def new_vote(matchup: str, vote: ArchivedVote) -> NewVote:
            # An unknown voter or address is one that no other vote shares, or the cap would fall on the whole archive.
            voter = self._hashed_id("voter", vote.voter or matchup)
            address = self._hashed_id("address", vote.address) if vote.address else voter
            left, right = contenders[vote.task_hash, vote.left], contenders[vote.task_hash, vote.right]
            return NewVote(
                matchup, self._pool, self._suite.suite.name, voter, address, left, right, vote.choice, 1, now, now
            )

        for start in range(0, len(votes), _BATCH_VOTES):
            append_votes(database, [new_vote(*each) for each in votes[start : start + _BATCH_VOTES]], self._source)

    def _identified(self, votes: Iterable[ArchivedVote]) -> Iterator[tuple[str, ArchivedVote]]:
        """A vote's id covers its content and the number of equal votes before it, so the rows' order is free."""
        seen: Counter[ArchivedVote] = Counter()
        for vote in votes:
            seen[vote] += 1
            # Not keyed, so that a new secret cannot make every vote look new.
            said = json.dumps([self._source, self._pool, *vote, seen[vote]])
            yield f"archive-{hashlib.sha256(said.encode()).hexdigest()[:32]}", vote

    def _hashed_id(self, kind: str, name: str) -> int:
        return hashed_id(self._runtime, f"archived {kind} {self._source} {name}")
