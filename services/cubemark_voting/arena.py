"""The arena: its suites, blind matchups, votes and leaderboards."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from cubemark_runtime.auth.rate_limits import RateLimiter
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.addresses import subscriber
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import make_alias
from cubemark_schema.arena.votes import LOAD_TEST_SUITE, ArenaSuite, ArenaSuites, BlindSide, Matchup, Reveal, Vote
from cubemark_schema.errors import BadInput, Forbidden, NotFound
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.tracks import TRACKS
from cubemark_voting.boards import Board, Boards
from cubemark_voting.entries import EntryStore
from cubemark_voting.limits import ADDRESS_MATCHUPS, BlockLimit
from cubemark_voting.log.pools import pool_of
from cubemark_voting.log.writing import NewVote, VoteWriter
from cubemark_voting.rating.pairing import PairSampler, count_pairs
from cubemark_voting.rulings import Rulings
from cubemark_voting.snapshots import Snapshot, SnapshotInputs
from cubemark_voting.timed_cache import TimedCache
from cubemark_voting.tokens import ID_BITS, MatchupToken, id_text, new_id, open_token, open_voter, seal_token

MATCHUP_SECONDS = 2 * 3600
FRESH_SECONDS = 2
_CACHE_SIZE = 65_536


class NoPair(NotFound):
    code = "no_pair"


class MatchupExpired(BadInput):
    code = "matchup_expired"
    status = 410


class _MatchupSource(NamedTuple):
    """What a suite's matchups are drawn from."""

    suite: str
    snapshot: Snapshot
    sampler: PairSampler


class Arena:
    """Wherever a suite's name is None, the default suite is meant. No `address` is stored as it is."""

    def __init__(self, runtime: Runtime, clock: Callable[[], float], random: Random) -> None:
        limiter = RateLimiter(runtime.database, runtime.settings.rate_limits, clock)
        self._runtime = runtime
        self._generation = runtime.client(GenerationClient)
        self._sealer = runtime.sealer
        self._boards = Boards(runtime, clock)
        self._writer = VoteWriter(runtime.database, limiter)
        self._rulings = Rulings(runtime.database)
        self._matchup_limit = BlockLimit(limiter, ADDRESS_MATCHUPS, clock)
        self._clock = clock
        self._random = random
        self.voter_of = lru_cache(_CACHE_SIZE)(partial(open_voter, self._sealer))
        self._contender = EntryStore(runtime.database).contender
        self._blind = lru_cache(_CACHE_SIZE)(self._make_blind)
        self._hashed = lru_cache(_CACHE_SIZE)(self._hash)
        self._suite = TimedCache(self._boards.suite, clock, FRESH_SECONDS)
        self._source = TimedCache(self._load_source, clock, FRESH_SECONDS)
        self._described: dict[str, tuple[SnapshotInputs, ArenaSuite]] = {}
        self._sources: dict[str, _MatchupSource] = {}
        self._board = TimedCache(self._load_board, clock, FRESH_SECONDS, lambda loaded: loaded.large)

    def suites(self) -> ArenaSuites:
        public = [suite for suite in self._generation.suites() if TRACKS[suite.track].rated and not suite.private]
        suites = [self._describe(suite.name) for suite in public if suite.name != LOAD_TEST_SUITE]
        default = max(suites, key=_priority_as_default).name if suites else None
        return ArenaSuites(suites=suites, default=default)

    def matchup(self, suite: str | None, voter: int, address: str | None) -> Matchup:
        self._matchup_limit.spend(id_text(self._hashed(address)))
        source = self._source(suite)
        draw = source.sampler.draw(self._random)
        token = MatchupToken(
            new_id(), voter, source.suite, draw.left_id, draw.right_id, draw.probability, self._clock()
        )
        return Matchup(
            token=seal_token(self._sealer, token),
            prompt=source.snapshot.prompts[draw.task_hash],
            left=self._blind(draw.left_id),
            right=self._blind(draw.right_id),
        )

    def vote(self, vote: Vote, voter: int | None, address: str | None) -> tuple[Reveal, bool]:
        """Return who built what, and whether this was the matchup's first vote. Only the first vote is stored."""
        token = open_token(self._sealer, vote.token)
        if token is None:
            raise BadInput("This is not a matchup's token. Send the token exactly as it came, or get a new matchup.")
        if token.voter != voter:
            raise Forbidden(
                "A vote needs the cookie that came with its matchup. Allow cookies for this site and get a new matchup."
            )
        left, right = self._contender(token.left_id), self._contender(token.right_id)
        new_vote = NewVote(
            matchup=token.matchup,
            pool=pool_of(token.suite, left.conditions_hash),
            suite=token.suite,
            voter=token.voter,
            address=self._hashed(address),
            left_id=token.left_id,
            right_id=token.right_id,
            choice=vote.choice,
            probability=token.probability,
            served_at=token.served_at,
            cast_at=self._clock(),
        )
        counted = new_vote.cast_at - new_vote.served_at <= MATCHUP_SECONDS and self._writer.cast(new_vote)
        choice = vote.choice if counted else self._writer.stored_choice(new_vote.matchup)
        if choice is None:
            raise MatchupExpired("This matchup has expired, so the vote was not counted. Get a new matchup.")
        return Reveal(choice=choice, left=left.side, right=right.side), counted

    def suite(self, name: str | None) -> SuiteWithTasks:
        return self._suite(name or self._default())

    def board(self, suite: str | None, *, current: bool = False) -> Board:
        """With `current`, wait for a fit of every vote, however many there are."""
        return self._boards.get(self.suite(suite), current=True) if current else self._board(suite)

    def _load_board(self, name: str | None) -> Board:
        return self._boards.get(self.suite(name))

    def _load_source(self, name: str | None) -> _MatchupSource:
        name = name or self._default()
        if self._suite(name).suite.private:
            raise NotFound(f"{name} is a private suite, so its builds are not shown. Name a public one.")
        snapshot = self._board(name).snapshot
        if name not in self._sources or self._sources[name].snapshot is not snapshot:
            self._sources[name] = _MatchupSource(name, snapshot, PairSampler(snapshot.pairs))
        if not self._sources[name].sampler.pair_count:
            raise NoPair(
                f"There is nothing to vote on in {name} yet: no prompt has builds by two models. "
                f"Enter some with `cubemark run {name} --model PROVIDER/NAME --model PROVIDER/OTHER`."
            )
        return self._sources[name]

    def _default(self) -> str:
        if name := self.suites().default:
            return name
        raise NotFound("The arena has no public suite yet. `cubemark serve` adds a demo.")

    def _describe(self, name: str) -> ArenaSuite:
        found = self._suite(name)
        state = self._boards.state(found)
        inputs = state.inputs._replace(last_vote_id=0)
        if name not in self._described or self._described[name][0] != inputs:
            entries, retired = self._boards.entries(found, state), self._rulings.exclusions(inputs.ruling_count).models
            self._described[name] = (
                inputs,
                ArenaSuite(
                    **found.suite.model_dump(include={"name", "description", "demo", "task_count"}),
                    entrant_count=len({entry.slot.model for entry in entries}),
                    pair_count=count_pairs(entry for entry in entries if entry.slot.model not in retired),
                ),
            )
        return self._described[name][1]

    def _make_blind(self, contender_id: int) -> BlindSide:
        alias = make_alias(self._sealer, self._contender(contender_id).side.build_id)
        return BlindSide(url=f"/api/v1/builds/{alias}.cubes")

    def _hash(self, address: str | None) -> int:
        return int(self._runtime.keyed_hash(f"voter's address {subscriber(address)}")[: ID_BITS // 4], 16)


def _priority_as_default(suite: ArenaSuite) -> tuple[bool, bool, int, int]:
    return suite.pair_count > 0, not suite.demo, suite.pair_count, suite.entrant_count
