"""Appending votes to the log."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select
from sqlmodel import col

from cubemark_runtime.auth.rate_limits import Charge, RateLimiter
from cubemark_runtime.storage.database import Database
from cubemark_runtime.storage.group_commit import GroupCommit
from cubemark_schema.arena.votes import Choice
from cubemark_schema.errors import RateLimited
from cubemark_voting.limits import ADDRESS_VOTES, VOTER_VOTES
from cubemark_voting.log.locking import take_writer_lock
from cubemark_voting.rating.pairing import pair_ids
from cubemark_voting.tables import VoteRow
from cubemark_voting.tokens import id_text

_STORED = select(col(VoteRow.choice), col(VoteRow.seen_before)).where(col(VoteRow.matchup) == bindparam("matchup"))
_EARLIER = select(col(VoteRow.voter), col(VoteRow.left_id), col(VoteRow.right_id)).where(
    col(VoteRow.voter).in_(bindparam("voters", expanding=True)),
    col(VoteRow.left_id).in_(bindparam("contenders", expanding=True)),
)


class NewVote(NamedTuple):
    """A row of the log, before it has an id."""

    matchup: str
    pool: str
    suite: str
    voter: int
    address: int
    left_id: int
    right_id: int
    choice: Choice
    probability: float
    served_at: float
    cast_at: float
    seen_before: bool = False


class StoredVote(NamedTuple):
    choice: Choice
    seen_before: bool


def append_votes(database: Database, votes: Sequence[NewVote], source: str | None = None) -> None:
    """In one transaction, and under no rate limit. A matchup that has a vote keeps it. `source` names an archive."""
    append = database.insert(VoteRow).on_conflict_do_nothing(index_elements=["matchup"])
    with database.begin(alone=False) as transaction:
        take_writer_lock(transaction)
        transaction.execute(append, [vote._asdict() | {"source": source} for vote in votes])


class VoteWriter:
    """Votes that arrive together share one transaction, which also charges their rate limits."""

    def __init__(self, database: Database, limiter: RateLimiter) -> None:
        self._database = database
        self._limiter = limiter
        self._append = (
            database.insert_batch(VoteRow, NewVote._fields)
            .on_conflict_do_nothing(index_elements=["matchup"])
            .returning(col(VoteRow.matchup))
        )
        self._commit = GroupCommit(self._write)

    def cast(self, vote: NewVote) -> StoredVote | None:
        """Store a vote durably. Returns None if its matchup already has a vote, even when over a rate limit."""
        outcome = self._commit.submit(vote)
        if not isinstance(outcome, RateLimited):
            return outcome
        if self.stored(vote.matchup) is None:
            raise outcome
        return None

    def stored(self, matchup: str) -> StoredVote | None:
        with self._database.connect() as connection:
            row = connection.execute(_STORED, {"matchup": matchup}).first()
        return StoredVote(row.choice, row.seen_before) if row else None

    def _write(self, votes: Sequence[NewVote]) -> list[StoredVote | RateLimited | None]:
        with self._database.begin(alone=False) as transaction:
            take_writer_lock(transaction)
            # This locks each voter's allowance, so two replicas cannot both take one pair for new to a voter.
            refusals = self._limiter.spend_each(transaction, [_charges(vote) for vote in votes])
            firsts: dict[str, NewVote] = {}
            for vote, refusal in zip(votes, refusals, strict=True):
                if not refusal:
                    firsts.setdefault(vote.matchup, vote)
            # Rows go in one order everywhere, so two replicas with the same matchups never wait for each other.
            stored = self._insert(transaction, [firsts[matchup] for matchup in sorted(firsts)]) if firsts else {}
        return [
            refusal or (stored.get(vote.matchup) if firsts[vote.matchup] is vote else None)
            for vote, refusal in zip(votes, refusals, strict=True)
        ]

    def _insert(self, transaction: Connection, votes: Sequence[NewVote]) -> dict[str, StoredVote]:
        """Mark the votes on pairs that their voters have seen. Returns the votes that were stored, by matchup."""
        wanted = {
            "voters": [vote.voter for vote in votes],
            "contenders": [side for vote in votes for side in (vote.left_id, vote.right_id)],
        }
        seen = {(voter, pair_ids(left, right)) for voter, left, right in transaction.execute(_EARLIER, wanted)}
        marked = {}
        for vote in votes:
            key = vote.voter, pair_ids(vote.left_id, vote.right_id)
            marked[vote.matchup] = vote._replace(seen_before=key in seen)
            seen.add(key)
        stored = transaction.scalars(self._append, self._database.batch([vote._asdict() for vote in marked.values()]))
        return {matchup: StoredVote(marked[matchup].choice, marked[matchup].seen_before) for matchup in stored}


def _charges(vote: NewVote) -> list[Charge]:
    return [(VOTER_VOTES, id_text(vote.voter)), (ADDRESS_VOTES, id_text(vote.address))]
