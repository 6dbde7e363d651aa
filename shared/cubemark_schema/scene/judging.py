"""What a vision model is asked about a scene, and what it answers."""

from typing import Annotated, Literal

from pydantic import Field

from cubemark_schema.base import Shape
from cubemark_schema.models import Usage
from cubemark_schema.totals import total_usd

Unit = Annotated[float, Field(ge=0, le=1, strict=True)]


class Claim(Shape):
    """A requirement, put so that it can be decided from pictures."""

    id: str
    text: str
    """The words of the description that ask for it."""
    meaning: str | None = None
    """What to look for, where those words do not say it alone."""
    negated: bool = False
    """It is met when what it names is absent."""


class ClaimVerdict(Shape):
    verdict: Literal["MATCH", "MISMATCH", "UNKNOWN"]
    """MATCH means that the requirement is met, negated or not."""
    confidence: Unit
    views: list[int]
    """The views that show it, from 0. Those from 4 on are the close-ups that its question had."""
    rationale: str


class OverviewJudgement(Shape):
    dimension_scores: dict[str, Unit]
    structural_integrity_score: Unit
    severe_structural_cap_eligible: bool
    rationales: dict[str, str]
    """By dimension, and under `structure`."""


class JudgeCall(Shape):
    """One question, with every try that it took."""

    key: str
    """The hash of the judge, the question and the pictures."""
    cached: bool
    usage: Usage | None
    cost_usd: float | None
    """What the answer cost when it was made. Null when the price or the usage is unknown."""


class Judgement(Shape):
    """One judge's answers about one scene."""

    judge: str
    protocol: str
    """The version of the judge's instructions."""
    view_hashes: list[str]
    overview: OverviewJudgement
    verdicts: dict[str, ClaimVerdict]
    """By claim id."""
    calls: list[JudgeCall]

    @property
    def cost_usd(self) -> float | None:
        return total_usd(call.cost_usd for call in self.calls)

    @property
    def spent_usd(self) -> float | None:
        """The cost of the calls that were not in the cache."""
        return total_usd(call.cost_usd for call in self.calls if not call.cached)
