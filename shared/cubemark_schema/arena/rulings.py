"""What an operator sees of voters, and decides about them and about models."""

from typing import Literal

from pydantic import AwareDatetime, Field

from cubemark_schema.base import Shape

RulingKind = Literal["voter", "address", "model"]


class RulingRequest(Shape):
    kind: RulingKind
    subject: str = Field(min_length=1, max_length=500)
    """A voter's id, an address's hash or a model's name."""
    barred: bool = True
    """A barred voter or address is excluded: its votes, past and future, move no rating. A barred model is retired: it
    leaves the arena and stays on the leaderboard. False restores either."""
    reason: str = Field(default="", max_length=500)


class Ruling(RulingRequest):
    """It holds in every suite."""

    operator: str
    """The name of the key that made it, or `command line`."""
    made_at: AwareDatetime

    @property
    def verdict(self) -> str:
        return "restored" if not self.barred else "retired" if self.kind == "model" else "excluded"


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


class Suspect(Shape):
    kind: Literal["voter", "address"]
    id: str
    """A voter's id, or the keyed hash of an address."""
    votes: int
    voters: int
    addresses: int
    """With `voters`, how many its votes came from."""
    findings: list[Finding]


class VoterReport(Shape):
    suite: str
    vote_count: int
    excluded_votes: int
    suspects: list[Suspect]
    """Voters and then addresses, each with the strongest case first."""
    rulings: list[Ruling]
    """Those that now bar something, in any suite, newest first."""
