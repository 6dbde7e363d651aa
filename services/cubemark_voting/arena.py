"""The arena: its suites, blind matchups, votes and leaderboards."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from cubemark_runtime.auth.rate_limits import RateLimiter
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.addresses import subscriber
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import blind_url
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.rulings import Ruling, RulingRequest
from cubemark_schema.arena.votes import LOAD_TEST_SUITE, ArenaSuite, ArenaSuites, BlindSide, Matchup, Reveal, Vote
from cubemark_schema.boards import NO_JUDGE
from cubemark_schema.errors import BadInput, Forbidden, NotFound
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_schema.tracks import TRACKS, VOXEL
from cubemark_voting.boards import Board, RatedBoards
from cubemark_voting.entries import EntryStore
from cubemark_voting.judged.boards import JudgedBoards
from cubemark_voting.limits import ADDRESS_MATCHUPS, BlockLimit
from cubemark_voting.log.pools import pool_of
from cubemark_voting.log.writing import NewVote, VoteWriter
from cubemark_voting.rating.pairing import PairSampler, pair_ids
from cubemark_voting.rulings import Rulings
from cubemark_voting.seen_pairs import SeenPairs
from cubemark_voting.snapshots import Snapshot
from cubemark_voting.timed_cache import TimedCache
from cubemark_voting.tokens import MatchupToken, hashed_id, id_text, new_id, open_token, open_voter, seal_token

MATCHUP_SECONDS = 2 * 3600
FRESH_SECONDS = 2
DEFAULT_TRACK = VOXEL.name
"""Released clients name no track, and expect builds."""
LARGE_VERDICTS = 200
"""A judge's board with more verdicts than this is kept for FRESH_SECONDS, like a large board of votes."""
_CACHE_SIZE = 65_536


class NoPair(NotFound):
    code = "no_pair"


class MatchupExpired(BadInput):
    code = "matchup_expired"
    status = 410


class Visitor(NamedTuple):
    voter: int | None
    """The id in their cookie."""
    address: str | None
    last_vote: str | None = None
    """The `mark` of their last vote, from another cookie."""
    is_new: bool = False
    """They came with no cookie, and were given their id in this request."""


class VoteReceipt(NamedTuple):
    reveal: Reveal
    first: bool
    """False if the matchup already had a vote."""
    mark: str
    """The matchup's id, which the voter's next request brings back in a cookie. See `SeenPairs`."""


class _MatchupSource(NamedTuple):
    """What a suite's matchups are drawn from."""

    suite: Suite
    snapshot: Snapshot
    sampler: PairSampler


class Arena:
    """Wherever a suite's name is None, the default suite is meant. Addresses are stored only as keyed hashes."""

    def __init__(self, runtime: Runtime, clock: Callable[[], float], random: Random) -> None:
        limiter = RateLimiter(runtime.database, runtime.settings.rate_limits, clock)
        self._runtime = runtime
        self._generation = runtime.client(GenerationClient)
        self._sealer = runtime.sealer
        self._boards = RatedBoards(runtime, clock)
        self._writer = VoteWriter(runtime.database, limiter)
        self._seen = SeenPairs(runtime.database)
        self._rulings = Rulings(runtime.database)
        self._matchup_limit = BlockLimit(limiter, ADDRESS_MATCHUPS, clock)
        self._clock = clock
        self._random = random
        self.voter_of = lru_cache(_CACHE_SIZE)(partial(open_voter, self._sealer))
        self.entries = self._boards.entries
        self._contender = EntryStore(runtime.database).contender
        self._blind = lru_cache(_CACHE_SIZE)(self._make_blind)
        self._hashed = lru_cache(_CACHE_SIZE)(self._hash)
        self._suite = TimedCache(self._boards.suite, clock, FRESH_SECONDS)
        self._source = TimedCache(self._load_source, clock, FRESH_SECONDS)
        self._sources: dict[str, _MatchupSource] = {}
        self.judged = JudgedBoards(runtime)
        self._judged_board = TimedCache(self._load_judged_board, clock, FRESH_SECONDS, _is_large)
        self._board = TimedCache(self._load_board, clock, FRESH_SECONDS, lambda loaded: loaded.large)

    def suites(self, track: str | None) -> ArenaSuites:
        """The public suites of one rated track, or of all."""
        tracks = [name for name, each in TRACKS.items() if each.rated and track in (name, None)]
        if not tracks:
            raise NotFound(f"The arena has no track {str(track)[:40]!r}. Leave `track` out, or give `all`.")
        public = [suite for suite in self._generation.suites() if suite.track in tracks and not suite.private]
        suites = [self._boards.describe(suite) for suite in public if suite.name != LOAD_TEST_SUITE]
        default = max(suites, key=_priority_as_default).name if suites else None
        return ArenaSuites(suites=suites, default=default)

    def matchup(self, suite: str | None, visitor: Visitor, after: str | None = None) -> Matchup:
        """Draw a pair that the visitor has not voted on, if there is one.

        `after` is the token of a matchup that the visitor is still looking at, whose pair is taken as seen.
        """
        self._matchup_limit.spend(id_text(self._hashed(visitor.address)))
        source = self._source(suite)
        assert visitor.voter is not None
        seen = frozenset() if visitor.is_new else self._seen.of(visitor.voter, visitor.last_vote)
        if after and (shown := open_token(self._sealer, after)):
            seen |= {pair_ids(shown.left_id, shown.right_id)}
        draw = source.sampler.draw_unseen(self._random, seen)
        token = MatchupToken(
            new_id(), visitor.voter, source.suite.name, draw.left_id, draw.right_id, draw.probability, self._clock()
        )
        return Matchup(
            token=seal_token(self._sealer, token),
            prompt=source.snapshot.prompts[draw.task_hash],
            left=self._blind(source.suite.track, draw.left_id),
            right=self._blind(source.suite.track, draw.right_id),
            seen_all=draw.pair in seen,
        )

    def vote(self, vote: Vote, visitor: Visitor) -> VoteReceipt:
        """Only the first vote on a matchup is stored."""
        token = open_token(self._sealer, vote.token)
        if token is None:
            raise BadInput("This is not a matchup's token. Send the token exactly as it came, or get a new matchup.")
        if token.voter != visitor.voter:
            raise Forbidden(
                "A vote needs the cookie that came with its matchup. Allow cookies for this site and get a new matchup."
            )
        left, right = self._contender(token.left_id), self._contender(token.right_id)
        new_vote = NewVote(
            matchup=token.matchup,
            pool=pool_of(token.suite, left.conditions_hash),
            suite=token.suite,
            voter=token.voter,
            address=self._hashed(visitor.address),
            left_id=token.left_id,
            right_id=token.right_id,
            choice=vote.choice,
            probability=token.probability,
            served_at=token.served_at,
            cast_at=self._clock(),
        )
        first = self._writer.cast(new_vote) if new_vote.cast_at - new_vote.served_at <= MATCHUP_SECONDS else None
        stored = first or self._writer.stored(new_vote.matchup)
        if stored is None:
            raise MatchupExpired("This matchup has expired, so the vote was not counted. Get a new matchup.")
        self._seen.add(token.voter, pair_ids(token.left_id, token.right_id), visitor.last_vote, token.matchup)
        reveal = Reveal(choice=stored.choice, left=left.side, right=right.side, seen_before=stored.seen_before)
        return VoteReceipt(reveal, first is not None, token.matchup)

    def rule(self, request: RulingRequest, operator: str) -> Ruling:
        """This process shows the ruling's effect at once, and the others within FRESH_SECONDS."""
        [ruling] = self._rulings.make([request], operator)
        for cache in (self._board, self._judged_board, self._source):
            cache.clear()
        return ruling

    def suite(self, name: str | None) -> SuiteWithTasks:
        return self._suite(name or self._default())

    def board(self, suite: str | None, *, current: bool = False) -> Board:
        """With `current`, wait for a fit of every vote, however many there are."""
        return self._boards.get(self.suite(suite), current=True) if current else self._board(suite)

    def leaderboard(self, suite: str | None, judge: str | None) -> RatedLeaderboard:
        """The board of people's votes, or of a model judge's verdicts."""
        if judge and judge != NO_JUDGE:
            # A judge is found in any case and spacing, so only its id can be the cache's key.
            return self._judged_board((suite, self.judged.find(self.suite(suite), judge).id))
        board = self.board(suite)
        return board.leaderboard.model_copy(update={"judges": self.judged.judges(board.suite)})

    def _load_judged_board(self, names: tuple[str | None, str]) -> RatedLeaderboard:
        return self.judged.leaderboard(self.suite(names[0]), names[1])

    def _load_board(self, name: str | None) -> Board:
        return self._boards.get(self.suite(name))

    def _load_source(self, name: str | None) -> _MatchupSource:
        name = name or self._default()
        if self._suite(name).suite.private:
            raise NotFound(f"{name} is a private suite, so its samples are not shown. Name a public one.")
        snapshot = self._board(name).snapshot
        if name not in self._sources or self._sources[name].snapshot is not snapshot:
            self._sources[name] = _MatchupSource(self._suite(name).suite, snapshot, PairSampler(snapshot.pairs))
        if not self._sources[name].sampler.pair_count:
            raise NoPair(
                f"There is nothing to vote on in {name} yet: no prompt has samples by two models. "
                f"Enter some with `cubemark run {name} --model PROVIDER/NAME --model PROVIDER/OTHER`."
            )
        return self._sources[name]

    def _default(self) -> str:
        if name := self.suites(DEFAULT_TRACK).default:
            return name
        raise NotFound("The arena has no public suite yet. `cubemark serve` adds a demo.")

    def _make_blind(self, track: str, contender_id: int) -> BlindSide:
        return BlindSide(url=blind_url(self._sealer, TRACKS[track].makes, self._contender(contender_id).side.build_id))

    def _hash(self, address: str | None) -> int:
        return hashed_id(self._runtime, f"voter's address {subscriber(address)}")


def _is_large(judged: RatedLeaderboard) -> bool:
    return judged.vote_count > LARGE_VERDICTS


def _priority_as_default(suite: ArenaSuite) -> tuple[int, ...]:
    """If suites have the same pairs through the tasks that they share, the smallest suite is the one that was run."""
    smallness = -suite.task_count if suite.pair_count else 0
    return suite.pair_count > 0, not suite.demo, suite.pair_count, suite.entrant_count, smallness
