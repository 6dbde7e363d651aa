"""Appending votes to the log."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from sqlalchemy import bindparam, select
from sqlmodel import col

from cubemark_runtime.auth.rate_limits import Charge, RateLimiter
from cubemark_runtime.storage.database import Database
from cubemark_schema.arena.votes import Choice
from cubemark_schema.errors import RateLimited
from cubemark_voting.limits import ADDRESS_VOTES, VOTER_VOTES
from cubemark_voting.log.group_commit import GroupCommit
from cubemark_voting.log.locking import take_writer_lock
from cubemark_voting.tables import VoteRow
from cubemark_voting.tokens import id_text

_STORED_CHOICE = select(col(VoteRow.choice)).where(col(VoteRow.matchup) == bindparam("matchup"))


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

    def cast(self, vote: NewVote) -> bool:
        """Store a vote durably. False if its matchup already has one, which no rate limit hides."""
        outcome = self._commit.submit(vote)
        if isinstance(outcome, RateLimited) and self.stored_choice(vote.matchup) is None:
            raise outcome
        return outcome is True

    def stored_choice(self, matchup: str) -> Choice | None:
        with self._database.connect() as connection:
            return cast(Choice | None, connection.scalar(_STORED_CHOICE, {"matchup": matchup}))

    def _write(self, votes: Sequence[NewVote]) -> list[bool | RateLimited]:
        with self._database.begin(alone=False) as transaction:
            take_writer_lock(transaction)
            refusals = self._limiter.spend_each(transaction, [_charges(vote) for vote in votes])
            firsts: dict[str, NewVote] = {}
            for vote, refusal in zip(votes, refusals, strict=True):
                if not refusal:
                    firsts.setdefault(vote.matchup, vote)
            # In one order everywhere, so that two replicas with the same repeats never wait for each other.
            rows = [firsts[matchup]._asdict() for matchup in sorted(firsts)]
            stored = set(transaction.scalars(self._append, self._database.batch(rows))) if rows else set()
        return [
            refusal or (vote.matchup in stored and firsts[vote.matchup] is vote)
            for vote, refusal in zip(votes, refusals, strict=True)
        ]


def _charges(vote: NewVote) -> list[Charge]:
    return [(VOTER_VOTES, id_text(vote.voter)), (ADDRESS_VOTES, id_text(vote.address))]
