"""The arena: its suites, blind matchups, votes and leaderboards."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from cubemark_runtime.builds import make_alias
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena import ArenaSuite, ArenaSuites, BlindSide, Matchup, Reveal, Vote
from cubemark_schema.errors import BadInput, Forbidden, NotFound
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.leaderboard import build_leaderboard
from cubemark_voting.pairing import PairSampler, count_build_pairs
from cubemark_voting.recent import Recent
from cubemark_voting.statistics import Statistics
from cubemark_voting.store import Store
from cubemark_voting.tokens import Ticket, new_id, open_ticket, seal_ticket

TRACK = "voxel"
MATCHUP_SECONDS = 2 * 3600
FRESH_SECONDS = 2
BUSY_BOARD_VOTES = 2000
"""A board with fewer votes is quick to fit, so it is fitted on each request and shows a new vote at once."""


class NoPair(NotFound):
    code = "no_pair"


class MatchupExpired(BadInput):
    code = "matchup_expired"
    status = 410


class _Pool(NamedTuple):
    suite: str
    prompts: dict[str, str]
    sampler: PairSampler


class Arena:
    """Wherever a suite's name is None, the default suite is meant."""

    def __init__(self, runtime: Runtime, clock: Callable[[], float], random: Random) -> None:
        self._generation = runtime.client(GenerationClient)
        self._sealer = runtime.sealer
        self._store = Store(runtime.database)
        self._clock = clock
        self._random = random
        self._contender = lru_cache(maxsize=65_536)(self._store.contender)
        self._suite = Recent(self._load_suite, clock, FRESH_SECONDS)
        self._pool = Recent(self._load_pool, clock, FRESH_SECONDS)
        self._statistics = Recent(
            self._load_statistics, clock, FRESH_SECONDS, lambda loaded: loaded.board.vote_count >= BUSY_BOARD_VOTES
        )

    def suites(self) -> ArenaSuites:
        public = [suite for suite in self._generation.suites() if suite.track == TRACK and not suite.private]
        suites = [self._describe(self._suite(suite.name)) for suite in public]
        default = max(suites, key=_claim_to_be_default).name if suites else None
        return ArenaSuites(suites=suites, default=default)

    def matchup(self, suite: str | None, voter: str) -> Matchup:
        pool = self._pool(suite)
        draw = pool.sampler.draw(self._random)
        ticket = Ticket(new_id(), voter, pool.suite, draw.left_id, draw.right_id, draw.probability, self._clock())
        return Matchup(
            token=seal_ticket(self._sealer, ticket),
            prompt=pool.prompts[draw.task_hash],
            left=self._blind(draw.left_id),
            right=self._blind(draw.right_id),
        )

    def vote(self, vote: Vote, voter: str | None) -> tuple[Reveal, bool]:
        """Who built what, and whether this was the matchup's first vote. Only the first counts."""
        ticket = open_ticket(self._sealer, vote.token)
        if ticket is None:
            raise BadInput("This is not a matchup's token. Send the token exactly as it came, or get a new matchup.")
        if ticket.voter != voter:
            raise Forbidden(
                "A vote needs the cookie that came with its matchup. Allow cookies for this site and get a new matchup."
            )
        now = self._clock()
        counted = now - ticket.served_at <= MATCHUP_SECONDS and self._store.append_vote(ticket, vote.choice, now)
        choice = vote.choice if counted else self._store.stored_choice(ticket.matchup)
        if choice is None:
            raise MatchupExpired("This matchup has expired, so the vote was not counted. Get a new matchup.")
        left, right = self._contender(ticket.left_id), self._contender(ticket.right_id)
        return Reveal(choice=choice, left=left, right=right), counted

    def statistics(self, suite: str | None) -> Statistics:
        """Every figure that is reported of votes comes from here."""
        return self._statistics(suite)

    def _load_suite(self, name: str) -> SuiteWithTasks:
        # Asked first, since another track's tasks may run to megabytes.
        if (track := self._generation.describe(name).track) != TRACK:
            raise NotFound(f"{name} is a {track} suite, which has no arena. Name a {TRACK} suite.")
        return self._generation.suite(name)

    def _load_pool(self, name: str | None) -> _Pool:
        name = name or self._default()
        found = self._suite(name)
        if found.suite.private:
            raise NotFound(f"{name} is a private suite, so its builds are not shown. Name a public one.")
        prompts = {task.hash: task.prompt for task in found.tasks}
        entries, votes = self._store.entries_and_votes(found)
        sampler = PairSampler([entry for entry in entries if entry.slot.task_hash in prompts], votes)
        if not sampler.pairs:
            raise NoPair(
                f"There is nothing to vote on in {name} yet: no prompt has builds by two models. "
                f"Enter some with `cubemark run {name} --model PROVIDER/NAME --model PROVIDER/OTHER`."
            )
        return _Pool(name, prompts, sampler)

    def _load_statistics(self, name: str | None) -> Statistics:
        found = self._suite(name or self._default())
        entries, votes = self._store.entries_and_votes(found)
        return Statistics(found, entries, votes, build_leaderboard(found, entries, votes))

    def _default(self) -> str:
        if name := self.suites().default:
            return name
        raise NotFound(f"There is no public {TRACK} suite yet. `cubemark serve` adds a demo.")

    def _describe(self, found: SuiteWithTasks) -> ArenaSuite:
        entries = self._store.entries(found)
        return ArenaSuite(
            **found.suite.model_dump(include={"name", "description", "demo", "task_count"}),
            entrant_count=len({entry.slot.model for entry in entries}),
            pair_count=count_build_pairs(entries),
        )

    def _blind(self, contender_id: int) -> BlindSide:
        alias = make_alias(self._sealer, self._contender(contender_id).build_id)
        return BlindSide(url=f"/api/v1/builds/{alias}.cubes")


def _claim_to_be_default(suite: ArenaSuite) -> tuple[bool, bool, int, int]:
    return suite.pair_count > 0, not suite.demo, suite.pair_count, suite.entrant_count
