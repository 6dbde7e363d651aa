"""The voting service's client."""

from cubemark_runtime.clients.base import ServiceClient, read_reply
from cubemark_schema.arena.entries import BuiltPrompt, BuiltPrompts, EntryPage, EntryQuery, ModelRecord, NamedBuilds
from cubemark_schema.arena.judging import NewVerdict, PairsRequest, PairsToJudge, VerdictPage, VerdictQuery
from cubemark_schema.arena.leaderboards import RatedEntrant, RatedEntrants, RatedLeaderboard
from cubemark_schema.arena.rulings import Ruling, RulingRequest, VoterReport
from cubemark_schema.arena.votes import ArenaSuites
from cubemark_schema.comparisons import SuiteFigures
from cubemark_schema.paging import MAX_LONG_LIMIT


class VotingClient(ServiceClient):
    service = "voting"

    def arena_suites(self, track: str | None = None) -> ArenaSuites:
        """`track` is a rated track's name or `all`. With none, the voxel suites are listed."""
        return self.fetch_whole(ArenaSuites, "suites", "/api/v1/arena/suites", track=track)

    def leaderboard(
        self, suite: str | None = None, provenance: str | None = None, judge: str | None = None
    ) -> RatedLeaderboard:
        """The board of a suite, or of the arena's default one. With `judge`, it is that model's and not people's."""
        return self.fetch(
            RatedLeaderboard, "/api/v1/arena/leaderboard", suite=suite, provenance=provenance, judge=judge
        )

    def verdicts(self, query: VerdictQuery) -> VerdictPage:
        return self.fetch(VerdictPage, "/api/v1/arena/verdicts", **query.model_dump(exclude_defaults=True))

    def pairs_to_judge(self, request: PairsRequest) -> PairsToJudge:
        """Internal."""
        return read_reply(PairsToJudge, self.request("POST", "/internal/arena/pairs-to-judge", request).content)

    def add_verdict(self, verdict: NewVerdict) -> None:
        """Internal."""
        self.request("POST", "/internal/arena/verdicts", verdict)

    def compare_by_judge(self, suite: str, judge: str, a: str, b: str) -> SuiteFigures:
        """Raises `NotFound` if no such model judge has compared the suite's pairs. Internal."""
        return self.fetch(SuiteFigures, "/internal/arena/comparison", suite=suite, a=a, b=b, judge=judge)

    def entries(self, query: EntryQuery) -> EntryPage:
        return self.fetch(EntryPage, "/api/v1/arena/entries", **query.model_dump(exclude_defaults=True))

    def prompts(self, suite: str) -> list[BuiltPrompt]:
        return self.fetch_whole(BuiltPrompts, "prompts", "/api/v1/arena/prompts", MAX_LONG_LIMIT, suite=suite).prompts

    def record(self, suite: str, model: str) -> ModelRecord:
        return self.fetch(ModelRecord, "/api/v1/arena/record", suite=suite, model=model)

    def named_builds(self, suite: str, model: str) -> list[str]:
        """The model's builds that have had CUBEMARK_BLIND_VOTES votes. Internal."""
        return self.fetch(NamedBuilds, "/internal/arena/named-builds", suite=suite, model=model).build_ids

    def entrants(self, suite: str, a: str | None = None, b: str | None = None) -> list[RatedEntrant]:
        """Given two models' names, only they come with their tasks. Internal."""
        return self.fetch(RatedEntrants, "/internal/arena/entrants", suite=suite, a=a, b=b).entrants

    def compare(self, suite: str, a: str, b: str, *, blind_pass: bool = False) -> SuiteFigures:
        """With `blind_pass`, it includes the private votes that were cast with `compare --vote`. Internal."""
        return self.fetch(SuiteFigures, "/internal/arena/comparison", suite=suite, a=a, b=b, blind_pass=blind_pass)

    def voters(self, suite: str | None = None) -> VoterReport:
        """Needs an `admin` key, as does `rule`."""
        return self.fetch(VoterReport, "/api/v1/arena/voters", suite=suite)

    def rule(self, ruling: RulingRequest) -> Ruling:
        return self.post(Ruling, "/api/v1/arena/rulings", ruling)
