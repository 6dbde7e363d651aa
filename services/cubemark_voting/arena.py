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
from cubemark_voting.boards import TRACK, Boards
from cubemark_voting.entropy import BufferedRandom
from cubemark_voting.fits import Fits
from cubemark_voting.fitting import Fit, Inputs
from cubemark_voting.limits import ADDRESS_MATCHUPS, BlockLimit
from cubemark_voting.log.ballot_box import Ballot, BallotBox
from cubemark_voting.log.pools import pool_of
from cubemark_voting.rating.pairing import PairSampler, count_build_pairs
from cubemark_voting.recent import Recent
from cubemark_voting.rulings import Rulings
from cubemark_voting.statistics import Statistics
from cubemark_voting.store import Store
from cubemark_voting.tokens import ID_BITS, Ticket, id_text, open_ticket, open_voter, seal_ticket

MATCHUP_SECONDS = 2 * 3600
FRESH_SECONDS = 2
_REMEMBERED = 65_536


class NoPair(NotFound):
    code = "no_pair"


class MatchupExpired(BadInput):
    code = "matchup_expired"
    status = 410


class _Deck(NamedTuple):
    """What a suite's matchups are drawn from."""

    suite: str
    fit: Fit
    sampler: PairSampler


class Arena:
    """Wherever a suite's name is None, the default suite is meant. No `address` is stored as it is."""

    def __init__(self, runtime: Runtime, clock: Callable[[], float], random: Random) -> None:
        limiter = RateLimiter(runtime.database, runtime.settings.rate_limits, clock)
        self._runtime = runtime
        self._generation = runtime.client(GenerationClient)
        self._sealer = runtime.sealer
        self._boards = Boards(runtime, clock)
        self._fits = Fits(runtime, clock)
        self._box = BallotBox(runtime.database, limiter)
        self._rulings = Rulings(runtime.database)
        self._matchup_limit = BlockLimit(limiter, ADDRESS_MATCHUPS, clock)
        self._clock = clock
        self._random = random
        self._nonces = BufferedRandom()
        self.voter_of = lru_cache(_REMEMBERED)(partial(open_voter, self._sealer))
        self._contender = Store(runtime.database).contender
        self._blind = lru_cache(_REMEMBERED)(self._make_blind)
        self._hashed = lru_cache(_REMEMBERED)(self._hash)
        self._suite = Recent(self._boards.suite, clock, FRESH_SECONDS)
        self._deck = Recent(self._load_deck, clock, FRESH_SECONDS)
        self._described: dict[str, tuple[Inputs, ArenaSuite]] = {}
        self._decks: dict[str, _Deck] = {}
        self._statistics = Recent(self._load_statistics, clock, FRESH_SECONDS, lambda loaded: loaded.large)

    def suites(self) -> ArenaSuites:
        public = [suite for suite in self._generation.suites() if suite.track == TRACK and not suite.private]
        suites = [self._describe(suite.name) for suite in public if suite.name != LOAD_TEST_SUITE]
        default = max(suites, key=_claim_to_be_default).name if suites else None
        return ArenaSuites(suites=suites, default=default)

    def matchup(self, suite: str | None, voter: int, address: str | None) -> Matchup:
        self._matchup_limit.spend(id_text(self._hashed(address)))
        deck = self._deck(suite)
        draw, nonce = deck.sampler.draw(self._random), self._nonces.getrandbits(ID_BITS)
        ticket = Ticket(nonce, voter, deck.suite, draw.left_id, draw.right_id, draw.probability, self._clock())
        return Matchup(
            token=seal_ticket(self._sealer, ticket),
            prompt=deck.fit.prompts[draw.task_hash],
            left=self._blind(draw.left_id),
            right=self._blind(draw.right_id),
        )

    def vote(self, vote: Vote, voter: int | None, address: str | None) -> tuple[Reveal, bool]:
        """Who built what, and whether this was the matchup's first vote. Only the first counts."""
        ticket = open_ticket(self._sealer, vote.token)
        if ticket is None:
            raise BadInput("This is not a matchup's token. Send the token exactly as it came, or get a new matchup.")
        if ticket.voter != voter:
            raise Forbidden(
                "A vote needs the cookie that came with its matchup. Allow cookies for this site and get a new matchup."
            )
        left, right = self._contender(ticket.left_id), self._contender(ticket.right_id)
        ballot = Ballot(
            matchup=ticket.matchup,
            pool=pool_of(ticket.suite, left.conditions_hash),
            suite=ticket.suite,
            voter=ticket.voter,
            address=self._hashed(address),
            left_id=ticket.left_id,
            right_id=ticket.right_id,
            choice=vote.choice,
            probability=ticket.probability,
            served_at=ticket.served_at,
            cast_at=self._clock(),
        )
        counted = ballot.cast_at - ballot.served_at <= MATCHUP_SECONDS and self._box.cast(ballot)
        choice = vote.choice if counted else self._box.stored_choice(ballot.matchup)
        if choice is None:
            raise MatchupExpired("This matchup has expired, so the vote was not counted. Get a new matchup.")
        return Reveal(choice=choice, left=left.side, right=right.side), counted

    def statistics(self, suite: str | None) -> Statistics:
        """Every figure that is reported of votes comes from here."""
        return self._statistics(suite)

    def _load_statistics(self, name: str | None) -> Statistics:
        return self._boards.statistics(self._suite(name or self._default()))

    def _load_deck(self, name: str | None) -> _Deck:
        name = name or self._default()
        if self._suite(name).suite.private:
            raise NotFound(f"{name} is a private suite, so its builds are not shown. Name a public one.")
        fit = self._statistics(name).fit
        if name not in self._decks or self._decks[name].fit is not fit:
            self._decks[name] = _Deck(name, fit, PairSampler(fit.pairs))
        if not self._decks[name].sampler.pair_count:
            raise NoPair(
                f"There is nothing to vote on in {name} yet: no prompt has builds by two models. "
                f"Enter some with `cubemark run {name} --model PROVIDER/NAME --model PROVIDER/OTHER`."
            )
        return self._decks[name]

    def _default(self) -> str:
        if name := self.suites().default:
            return name
        raise NotFound(f"There is no public {TRACK} suite yet. `cubemark serve` adds a demo.")

    def _describe(self, name: str) -> ArenaSuite:
        found = self._suite(name)
        present = self._fits.present(found)
        inputs = present.inputs._replace(position=0)
        if name not in self._described or self._described[name][0] != inputs:
            entries, retired = self._boards.entries(found, present), self._rulings.barred(inputs.rulings).models
            self._described[name] = (
                inputs,
                ArenaSuite(
                    **found.suite.model_dump(include={"name", "description", "demo", "task_count"}),
                    entrant_count=len({entry.slot.model for entry in entries}),
                    pair_count=count_build_pairs(entry for entry in entries if entry.slot.model not in retired),
                ),
            )
        return self._described[name][1]

    def _make_blind(self, contender_id: int) -> BlindSide:
        alias = make_alias(self._sealer, self._contender(contender_id).side.build_id)
        return BlindSide(url=f"/api/v1/builds/{alias}.cubes")

    def _hash(self, address: str | None) -> int:
        return int(self._runtime.keyed_hash(f"voter's address {subscriber(address)}")[: ID_BITS // 4], 16)


def _claim_to_be_default(suite: ArenaSuite) -> tuple[bool, bool, int, int]:
    return suite.pair_count > 0, not suite.demo, suite.pair_count, suite.entrant_count
