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
    """A's figure minus B's."""
    lower: float | None
    upper: float | None
    """With `lower`, the difference's 95% interval. Null where `reason` says why."""
    unit: Literal["share", "score", "rating"]
    tasks: int
    """The number of tasks that it is measured on."""
    clusters: int
    """The independent groups among them: trajectories, cases or prompts."""
    p_value: float | None = None
    """The p-value of the two-sided test that flips the sign of whole clusters. Null for ratings."""
    verdict: Verdict
    reason: str | None = None
    """Why it cannot tell."""
    more_tasks: int | None = None
    """If it cannot tell: about how many more tasks would, four times in five, if the lead seen so far is real."""


class SuiteFigures(Shape):
    """What one way of ranking says of two entrants on a suite."""

    measures: list[Measure]
    """The first measure decides the verdict."""
    notes: list[str] = Field(default_factory=list)
    judge: str | None = None


class SuiteComparison(Shape):
    suite: str
    track: str
    task_count: int
    shared_tasks: int
    """The tasks on which both models have a sample, failed or not. Only these are compared."""
    provenance_a: Provenance
    provenance_b: Provenance
    judge: str | None = None
    """The one judge that scored both."""
    verdict: Verdict
    """The first measure's verdict, or `cannot_tell` if there is no measure."""
    measures: list[Measure]
    notes: list[str] = Field(default_factory=list)


class Comparison(Shape):
    a: str
    b: str
    suites: list[SuiteComparison]
