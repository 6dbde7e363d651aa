"""What each model built, and how it fared in the arena."""

from typing import Literal

from pydantic import Field

from cubemark_schema.base import Provenance, Shape
from cubemark_schema.paging import Page, Paging
from cubemark_schema.samples import Outcome
from cubemark_schema.voxel.builds import BuildId


class EntryQuery(Paging):
    suite: str | None = Field(default=None, description="A voxel suite's name. The arena's default if left out.")
    task: str | None = Field(default=None, description="A task's id.")
    model: str | None = None
    build: str | None = Field(default=None, description="A build's id.")
    search: str = Field(default="", max_length=200, description="Words that the prompt or the model must all hold.")
    order: Literal["prompt", "model"] = Field(
        default="prompt", description="Prompts are in the suite's order, and models in the leaderboard's."
    )


class NamedEntry(Shape):
    """A model's latest sample on a prompt, failed or not."""

    task_id: str
    prompt: str
    model: str
    repeat: int
    provenance: Provenance
    outcome: Outcome
    attempts: int
    cost_usd: float | None
    build_id: BuildId | None
    """Null when the sample failed."""
    block_count: int | None


class EntryPage(Page):
    suite: str
    entries: list[NamedEntry]
    total: int
    """On all pages."""
    withheld: int = 0
    """The suite's builds that are left out until they have had enough blind votes."""
    build_withheld: bool = False
    """The `build` that was asked for is one of those. No other filter bears on this, so it names no model."""


class NamedBuilds(Shape):
    """Those of a model's builds that have had enough blind votes to be shown with its name."""

    build_ids: list[BuildId]


class BuiltPrompt(Shape):
    task_id: str
    prompt: str
    build_count: int
    withheld_models: list[str] = Field(default_factory=list)
    """Those with a build of this prompt that still awaits its blind votes. It is not among `build_count`."""


class BuiltPrompts(Page):
    prompts: list[BuiltPrompt]
    """Those with an entry, in the suite's order."""


class VoteRecord(Shape):
    votes: int
    wins: int
    losses: int
    ties: int
    both_bad: int
    score: float
    """The mean of 1 for a win, 0 for a loss, and a half for a tie or both bad."""


class PromptStrength(VoteRecord):
    task_id: str
    prompt: str
    rating: float
    """What its votes on this prompt suggest, on the leaderboard's scale and shrunk towards its overall rating."""
    lower: float
    upper: float
    """With `lower`, a 95% interval that takes the overall ratings as known."""


class HeadToHead(VoteRecord):
    opponent: str
    expected_score: float
    """What the two ratings predict."""


class ModelRecord(Shape):
    """A model's votes on one suite, broken down."""

    suite: str
    model: str
    by_prompt: list[PromptStrength] | None
    """The suite's present prompts on which it has votes, strongest first. Null for a private suite."""
    head_to_head: list[HeadToHead]
    """In the leaderboard's order."""
