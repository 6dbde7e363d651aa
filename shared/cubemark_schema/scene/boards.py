"""The scene track's leaderboard, and the results behind it."""

from pydantic import Field

from cubemark_schema.base import Provenance, Shape
from cubemark_schema.paging import Page
from cubemark_schema.samples import Outcome
from cubemark_schema.scene.cases import Family
from cubemark_schema.scene.runs import Abilities, Ending, Step
from cubemark_schema.scene.scores import Decision, Measurement
from cubemark_schema.submissions import Submission


class JudgeName(Shape):
    id: str
    """Hashes its server, its settings and its instructions."""
    name: str


class SubScores(Shape):
    """Until a judge has seen a scene, all that it would decide counts 0 in `detailed` and `families`."""

    detailed: float
    overview: float | None
    """Null until it is judged."""
    physical_safety: float
    structural: float | None
    """Detailed, over the requirements that geometry decides. Null if there are none."""
    families: dict[Family, float]


class SceneRow(SubScores):
    """An entrant: its means over the cases that it has worked on."""

    model: str
    provenance: Provenance
    rank: int | None
    """Null until every case is judged, for a demo entrant, and where boxes stood in for the assets."""
    score: float | None
    """Null while any of its scenes waits for the judge."""
    partial_score: float
    """With 0 for all that a judge would decide, whether or not one has. At most 0.4, and it ranks nothing."""
    lower: float | None
    upper: float | None
    """With `lower`, the 95% interval of `score` over cases. Null if they are too few, or all score alike."""
    partial: bool
    unjudged: int
    """Its scenes that wait for the judge."""
    comparable: bool
    """False if it is partial, or if boxes stood in for the assets."""
    samples: int
    coverage: float
    """The share of the suite's cases on which it has a sample, failed or not."""
    outcomes: dict[Outcome, int]
    """Its samples by outcome. Every outcome is listed."""
    abilities: Abilities | None
    """Those that it had on every case. Null for scenes that were built elsewhere."""
    cost_per_task_usd: float | None
    """The agent's alone. Null if the cost of any sample is unknown."""
    judge_cost_per_task_usd: float | None
    on_frontier: bool
    """No other ranked model is at least as good on both score and cost, and better on one."""


class PublishedAgent(Shape):
    model: str
    score: float
    cost_per_task_usd: float
    open_weights: bool
    on_frontier: bool


class PublishedAgents(Shape):
    """Another project's results, on its own cases, assets and judge. They are never ranked with those of a board."""

    title: str
    credit: str
    url: str
    rows: list[PublishedAgent]


class SceneLeaderboard(Shape):
    suite: str
    description: str
    fingerprint: str
    private: bool
    demo: bool
    task_count: int
    rule_set: str
    judge: JudgeName | None
    """Null if none has seen these scenes."""
    judges: list[JudgeName]
    """All that have. Each has a board of its own."""
    rows: list[SceneRow]
    """Best first: those that are fully judged on every case, then the others."""
    published: PublishedAgents
    submitted: list[Submission] = Field(default_factory=list)
    """Each team's published entries. Those that are only reported are here alone, and are never ranked."""


class SceneEntry(SubScores):
    """One sample's scene, with its scores."""

    task_id: str
    model: str
    provenance: Provenance
    repeat: int
    outcome: Outcome
    scene_id: str | None
    """Null if nothing was saved."""
    partial: bool
    score: float
    """While it is partial, all that a judge would decide counts 0."""
    cost_usd: float | None
    ending: Ending | None
    abilities: Abilities | None


class SceneEntryDetail(SceneEntry):
    measurement: Measurement | None
    """The floating and colliding actors."""
    steps: list[Step]
    decisions: list[Decision] | None
    """Each requirement with its verdict. Null except for an `admin` key."""


class SceneCaseResults(Shape):
    """Every agent on one case."""

    suite: str
    task_id: str
    description: str
    rule_set: str
    judge: JudgeName | None
    entries: list[SceneEntryDetail]
    """Best first."""


class SceneResults(Page):
    """A suite's samples, in the order of its cases."""

    suite: str
    rule_set: str
    judge: JudgeName | None
    entries: list[SceneEntry]
