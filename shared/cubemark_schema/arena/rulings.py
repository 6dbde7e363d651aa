"""What an operator sees of voters, and decides about them and about models."""

from typing import Literal

from pydantic import AwareDatetime, Field

from cubemark_schema.base import Shape

RulingKind = Literal["voter", "address", "model", "archive"]


class RulingRequest(Shape):
    kind: RulingKind
    subject: str = Field(min_length=1, max_length=500)
    """A voter's id, an address's hash, a model's name or an imported archive's source."""
    barred: bool = True
    """A barred voter or address is excluded: its votes, past and future, move no rating. A barred model is retired: it
    leaves the arena and stays on the leaderboard. A barred archive is withdrawn: its models leave the arena and the
    leaderboard, with every vote on their builds. False restores any of them."""
    reason: str = Field(default="", max_length=500)


class Ruling(RulingRequest):
    """It holds in every suite."""

    operator: str
    """The name of the key that made it, or `command line`."""
    made_at: AwareDatetime

    @property
    def verdict(self) -> str:
        return {"model": "retired", "archive": "withdrawn"}.get(self.kind, "excluded") if self.barred else "restored"


class Finding(Shape):
    """Something that an honest voter would hardly ever do."""

    reason: Literal["too_fast", "one_side", "one_model"]
    subject: str | None
    """The side or the model."""
    votes: int
    """The votes that the test looked at."""
    share: float
    """The share of them that were fast or for that side, or the model's score in them."""
    honest_share: float
    """The nearest share that an honest voter is expected to have."""

    def describe(self) -> str:
        share, honest = f"{self.share:.0%}", f"(honest: {self.honest_share:.0%})"
        return {
            "too_fast": f"Too fast in {share} of {self.votes:,} votes {honest}",
            "one_side": f"Chose {self.subject} in {share} of {self.votes:,} votes {honest}",
            "one_model": f"Scored {self.subject} {share} over {self.votes:,} votes {honest}",
        }[self.reason]


class VoterActivity(Shape):
    """A voter or an address, and how much it has voted."""

    kind: Literal["voter", "address"]
    id: str
    """A voter's id, or the keyed hash of an address."""
    votes: int
    voters: int
    addresses: int
    """With `voters`, how many its votes came from."""


class Suspect(VoterActivity):
    findings: list[Finding]


class VoterReport(Shape):
    suite: str
    vote_count: int
    excluded_votes: int
    suspects: list[Suspect]
    """Voters and then addresses, each with the strongest case first."""
    busiest: list[VoterActivity] = Field(default_factory=list)
    """The voters and then the addresses with the most counted votes, suspicious or not."""
    archives: list[str] = Field(default_factory=list)
    """The sources of the imported archives that have entries in the suite."""
    rulings: list[Ruling]
    """The rulings that now bar something, in any suite, newest first."""
