"""Asking for runs, and what became of them."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, ConfigDict, Field

from cubemark_schema.base import JsonObject, Message, Provenance, Shape
from cubemark_schema.models import ModelSpec, Prompt, Reply, ToolOutput, Usage
from cubemark_schema.paging import Page
from cubemark_schema.samples import Outcome
from cubemark_schema.scene.runs import JudgeBill, JudgeQuote

DEFAULT_CONCURRENCY = 8

StopReason = Literal["budget", "interrupted", "model_unusable", "provider_down", "error", "cancelled"]

RUN_REQUESTED = "run_requested"
RUN_CANCELLED = "run_cancelled"


class RunOptions(Shape):
    limit: int | None = Field(default=None, ge=1)
    """Take only the first tasks of each suite, in its fixed, stratified order."""
    tasks: list[Annotated[str, Field(max_length=400)]] = Field(default_factory=list, max_length=10_000)
    """Take only the tasks with these ids. Empty for every task."""
    repeats: int = Field(default=1, ge=1, le=100)
    """Samples for each task."""
    budget_usd: float | None = Field(default=None, ge=0)
    """The most that this request may newly spend, over all its suites and models."""
    concurrency: int = Field(default=DEFAULT_CONCURRENCY, ge=1, le=512)
    """Calls in flight to each provider."""
    fresh: bool = False
    """Draw new samples instead of continuing. The earlier run is kept. A fresh run that stopped early is continued."""
    batch: bool = False
    """Send the calls through the providers' batch APIs, which cost less and can take a day."""


class RunRequest(RunOptions):
    """Every model on every suite."""

    suites: list[str] = Field(min_length=1, max_length=50, examples=[["voxel-64"]])
    models: list[Annotated[str, Field(max_length=200)] | ModelSpec] = Field(
        min_length=1, max_length=200, examples=[["mock/good"]]
    )
    dry_run: bool = False
    """Answer with an estimate, and call nothing."""


class RunRequested(Shape):
    """The job that carries out a request."""

    # Not a `Message`: an earlier worker has to refuse a model's setting that it does not know, and not drop it.
    model_config = ConfigDict(extra="ignore")

    batch_id: str
    """The id of the request's budget, which holds across restarts."""
    request: RunRequest
    run_ids: list[str] = Field(default_factory=list)
    """The runs that the request was answered with."""
    asked_at: float = 0
    """A run that was cancelled after this is left alone."""


class RunCancelled(Message):
    """The job that cancels a run's batches at their provider, and collects what they had finished."""

    run_id: str


class Spending(Shape):
    """What some model calls took."""

    calls: int
    usage: Usage | None
    """Null when a server reported none."""
    seconds: float
    cost_usd: float | None
    """Null when any call's cost is unknown. It includes `possibly_billed_usd`."""
    lost_calls: int = 0
    """Requests, not counted in `calls`, that may have been billed and left no usable reply."""
    possibly_billed_usd: float = 0
    """What those would add if each ran to its longest reply."""


class Unanswered(Shape):
    """A request that left no usable reply. For the operator only."""

    at: AwareDatetime
    detail: str
    """The server's own words, or what went wrong with the connection."""
    billed: bool
    """The provider may have charged for it."""
    cost_usd: float | None
    """The most that it cost. Null when the price is unknown."""
    possibly_billed_usd: float
    """The part of that which the provider did not report."""


class Sample(Spending):
    id: str
    task_id: str
    repeat: int
    outcome: Outcome | None
    """Null while the sample is pending."""
    failure: str | None
    """The name of the last error, such as `timeout`."""
    result: JsonObject | None
    """The track's own shape, such as `VoxelResult`."""
    error: str | None = None
    """Why it failed, or why it is still pending, with the server's own words. For the operator only."""
    score: float | None = None
    """From 0 to 1. Null on a track that only votes rate, and for a sample that is pending or waits for a judge."""


class Run(Spending):
    """One model on one suite."""

    id: str
    suite: str
    track: str
    fingerprint: str
    """The suite's, when the run was last continued."""
    conditions_hash: str
    model: str
    settings: JsonObject
    """The server's address is left out, except for the operator."""
    provenance: Provenance
    version: str
    """Of Cubemark, when the run was last continued."""
    started_at: AwareDatetime
    state: Literal["running", "finished", "stopped"]
    queued: bool = False
    """It is `running`, and waits for a worker to take it up."""
    stop_reason: StopReason | None
    stop_detail: str | None
    """For the operator only."""
    warnings: list[str] = Field(default_factory=list)
    """Signs that the set-up is not what was asked for, such as another model answering."""
    score: float | None = None
    """Over its finished samples, worked out as on its leaderboard. Null on a track that only votes rate."""
    score_name: str | None = None
    """What that score measures, such as `Exact match`."""
    succeeded: int
    """Samples that were answered: they have a usable result, right or wrong."""
    failed: int
    pending: int
    outcomes: dict[Outcome, int]
    waiting: int = 0
    """Pending samples that are in a batch at the provider. Continuing the run collects them."""
    waiting_usd: float | None = 0
    """The most that those will add to `cost_usd`. Null when the price is unknown."""
    batch_ids: list[str] = Field(default_factory=list)
    """The provider's ids for those batches. For the operator only."""


class RunPage(Page):
    runs: list[Run]
    """Newest first."""


class RunDetail(Shape):
    run: Run
    conditions: JsonObject
    samples: list[Sample] | None
    """Null for a private suite, except for the operator."""
    judge_bill: JudgeBill | None = None
    """It is not part of the run's `cost_usd`, and grows until the last scene is judged. Null if the run has paid no
    judge, or the scoring service is down."""


class Attempt(Shape):
    """One exchange with a model. For the operator only."""

    number: int
    prompt: Prompt
    reply: Reply
    answered_at: AwareDatetime
    failure: str | None
    error: str | None
    """What the model was told was wrong."""


class AttemptList(Page):
    attempts: list[Attempt]
    unanswered: list[Unanswered] = Field(default_factory=list)
    """The sample's latest requests that left no usable reply."""


class ToolResult(ToolOutput):
    """What an agent was told of one of its calls. For the operator only."""

    attempt: int
    """The reply that made the call, from 1."""


class ToolResultList(Page):
    results: list[ToolResult]


class SampleToScore(Shape):
    id: str
    task_hash: str
    repeat: int
    outcome: Outcome
    result: JsonObject | None


class RunToScore(Message):
    suite: str
    samples: list[SampleToScore]


class RunScores(Shape):
    score: float | None = None
    score_name: str | None = None
    samples: dict[str, float | None] = Field(default_factory=dict)
    """By the sample's id."""


class SuiteNames(Message):
    suites: list[str]


class ScoreVersions(Shape):
    """All that runs' scores depend on, besides their samples. A stored score is valid until its version changes."""

    suites: dict[str, str] = Field(default_factory=dict)
    """For each suite, a hash of its tasks, its judge and the rules."""
    revisions: dict[str, dict[str, int]] = Field(default_factory=dict)
    """For each suite that has a judge, by model. A verdict on one of a model's scenes raises its revision."""

    def of(self, run: Run) -> str:
        return f"{self.suites.get(run.suite)} {self.revisions.get(run.suite, {}).get(run.model)}"


class Result(Sample):
    """A sample with all that is needed to cite it: one row of an export."""

    run_id: str
    suite: str
    fingerprint: str
    model: str
    settings: JsonObject
    provenance: Provenance
    version: str
    attempts: list[Attempt] | None = None
    """Prompts and raw replies, when asked for."""
    judge: str | None = None
    figures: JsonObject = Field(default_factory=dict, exclude=True)
    """Its measures and its task's facets. An export gives each a column of its own."""


class JudgeSpending(Shape):
    """The judge's part in one command."""

    judge: str | None
    """Null if none is set, so that scores are partial."""
    calls: int
    spent_usd: float | None
    unresolved: int
    """Scenes on which it failed. Repeating the command tries them again."""
    detail: str | None
    """Why it last failed."""


class RunReport(Shape):
    """What one command did. Each run's figures cover the samples that the command asked for, new or not."""

    runs: list[Run]
    calls: int
    """Made by this command."""
    spent_usd: float | None
    """By this command. Null when any call's cost is unknown. It includes `possibly_billed_usd`."""
    lost_calls: int = 0
    """Requests, not counted in `calls`, that may have been billed and left no usable reply."""
    possibly_billed_usd: float = 0
    """What those would add if each ran to its longest reply."""
    charged_usd: float = 0
    """What counted against the budget, in which a reply that reported no usage has its worst case too."""
    unsaved_replies: int = 0
    """Replies that were paid for, and lost because the database could not be written."""
    stop_reason: StopReason | None
    stop_detail: str | None
    judging: JudgeSpending | None = None
    """A part of `calls` and `spent_usd`. Null if no suite has a judge."""


class CostRange(Shape):
    least_usd: float | None
    likely_usd: float | None
    most_usd: float | None


class RunEstimate(Shape):
    suite: str
    model: str
    samples: int
    finished: int
    """Samples that are already there, and cost nothing."""
    calls: int
    """If every first attempt passes."""
    most_calls: int
    """If every attempt is used."""
    least_usd: float | None
    """The first prompts alone. Null when the price is unknown."""
    most_usd: float | None
    """Every attempt, each as long as it may be. Null when the price is unknown."""
    likely_usd: float | None = None
    """If samples take as many tokens as earlier ones did. Null when there are none, or the price is unknown."""
    likely_from: str | None = None
    """Which samples those were."""


class Estimate(Shape):
    runs: list[RunEstimate]
    calls: int
    most_calls: int
    least_usd: float | None
    most_usd: float | None
    likely_usd: float | None = None
    """Without the judge's calls. Null unless every run has a likely figure."""
    direct: CostRange | None = None
    batch: CostRange | None = None
    """The cost with direct calls and with batches, whichever was asked for. Null unless every run could use batches."""
    judging: JudgeQuote | None = None
    """A part of the totals. Null if no suite has a judge."""
