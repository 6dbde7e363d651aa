"""Whether one model is better than another."""

from typing import Literal

from pydantic import Field

from cubemark_schema.base import Provenance, Shape

Verdict = Literal["a_better", "b_better", "cannot_tell"]


class Measure(Shape):
    """One figure of two models, A and B."""

    name: str
    a: float
    b: float
    difference: float
    """A's less B's."""
    lower: float | None
    upper: float | None
    """With `lower`, the difference's 95% interval. Null where `reason` says why."""
    unit: Literal["share", "score", "rating"]
    tasks: int
    """Those that it is taken over."""
    clusters: int
    """The independent groups among them: trajectories, cases or prompts."""
    p_value: float | None = None
    """Of the two-sided test that flips the sign of whole clusters. Null for ratings."""
    verdict: Verdict
    reason: str | None = None
    """Why it cannot tell."""
    more_tasks: int | None = None
    """If it cannot tell: about how many more tasks would, four times in five, if the lead seen so far is real."""


class SuiteFigures(Shape):
    """What one way of ranking says of two entrants on a suite."""

    measures: list[Measure]
    """The first decides the verdict."""
    notes: list[str] = Field(default_factory=list)
    judge: str | None = None


class SuiteComparison(Shape):
    suite: str
    track: str
    task_count: int
    shared_tasks: int
    """Those on which both models have a sample, failed or not. No other is paired."""
    provenance_a: Provenance
    provenance_b: Provenance
    judge: str | None = None
    """The one judge that scored both."""
    verdict: Verdict
    """That of the first measure. With no measure, it cannot tell."""
    measures: list[Measure]
    notes: list[str] = Field(default_factory=list)


class Comparison(Shape):
    a: str
    b: str
    suites: list[SuiteComparison]
