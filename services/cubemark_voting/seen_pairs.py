"""The pairs that each voter has voted on, and whose authors they therefore know."""

from dataclasses import dataclass
from functools import lru_cache

from cubemark_runtime.storage.database import Database
from cubemark_voting.log.reading import pairs_voted_on
from cubemark_voting.rating.pairing import PairIds

CACHED_VOTERS = 10_000


@dataclass
class _Cached:
    known: tuple[str | None, frozenset[PairIds]] | None = None
    """A voter's pairs, and the mark of the last vote that they include."""


class SeenPairs:
    """Caches each voter's pairs, so a matchup reads the log only if the voter's last vote went to another process.

    The answer to each vote sets a cookie with a new mark. A process whose copy has another mark reads the log again.
    A wrong mark can only make the arena deal a repeat, since the log decides whether a vote is a repeat.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cached = lru_cache(CACHED_VOTERS)(lambda _voter: _Cached())

    def of(self, voter: int, mark: str | None) -> frozenset[PairIds]:
        cached = self._cached(voter)
        known = cached.known
        if known is None or known[0] != mark:
            known = cached.known = mark, pairs_voted_on(self._database, voter)
        return known[1]

    def add(self, voter: int, pair: PairIds, old_mark: str | None, new_mark: str) -> None:
        cached = self._cached(voter)
        known = cached.known
        cached.known = (new_mark, known[1] | {pair}) if known and known[0] == old_mark else None
