"""The scene track's leaderboard, and the results behind it."""

from cubemark_schema import formats
from cubemark_schema.base import Provenance, Shape
from cubemark_schema.boards import JudgeName, ScoredBoard, ScoredRow
from cubemark_schema.paging import Page
from cubemark_schema.samples import Outcome
from cubemark_schema.scene.cases import Family
from cubemark_schema.scene.runs import Abilities, Ending, Step
from cubemark_schema.scene.scores import Decision, Measurement
from cubemark_schema.tables import Column, Row, Table


class SubScores(Shape):
    """Until a judge has seen a scene, all that it would decide counts 0 in `detailed` and `families`."""

    layout: float | None
    """The score that needs no judge. Null if only a judge can decide the requirements."""
    detailed: float
    overview: float | None
    """Null until it is judged."""
    physical_safety: float
    structural: float | None
    """Detailed, over the requirements that geometry decides. Null if there are none."""
    families: dict[Family, float]


class SceneRow(ScoredRow, SubScores):
    """With no judge, its score is `layout`. Until a judge has seen all its scenes, every figure is geometry's."""

    partial_score: float
    """Code4Scene's weights with 0 for all that a judge would decide. At most 0.4, and it ranks nothing."""
    partial: bool
    unjudged: int
    """Its scenes that wait for the judge."""
    comparable: bool
    """False if it is partial, or if boxes stood in for the assets."""
    abilities: Abilities | None
    """Those that it had on every case. Null for scenes that were built elsewhere."""
    judge_cost_per_task_usd: float | None

    def badges(self) -> list[str]:
        if not self.abilities or self.provenance == "demo":
            return []
        return ["no vision"] * (not self.abilities.vision) + ["fenced code"] * (not self.abilities.tool_calling)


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


class SceneLeaderboard(ScoredBoard):
    rows: list[SceneRow]
    rule_set: str
    published: PublishedAgents

    csv_columns = (
        "model provenance rank score lower upper detailed overview physical_safety structural families partial_score "
        "partial unjudged comparable samples coverage outcomes abilities cost_per_task_usd judge_cost_per_task_usd "
        "on_frontier suite fingerprint rule_set judge"
    )

    def notes(self) -> list[str]:
        families = "Identity, Content, Attributes and Spatial are the families of requirements that make up Detailed."
        cure = f"`cubemark scene judge {self.suite}` has a vision model judge the scenes."
        if self.judge is None:
            return [
                "Layout needs no judge. It measures how well the right things are arranged as described, less faults.",
                f"In Detailed, all that a judge would decide counts 0. {cure}",
                families,
            ]
        rules = f"by the rules {self.rule_set} and the judge {self.judge.name}"
        weights = f"The score is 0.6 Overview + 0.2 Detailed + 0.2 Safety, {rules}."
        return [weights, families, *[cure] * any(row.partial for row in self.rows)]

    def published_table(self) -> Table:
        published = self.published
        columns = [
            Column("model", "Agent"),
            Column("score", "Score", formats.decimal),
            Column("cost", "Estimated cost per case", formats.usd),
        ]
        rows = [
            Row(
                Row.of(model=row.model, score=row.score, cost=row.cost_per_task_usd).cells,
                badges=["open weights"] * row.open_weights + ["frontier"] * row.on_frontier,
            )
            for row in published.rows
        ]
        note = (
            "Not measured here, and not comparable with the table above: Code4Scene has its own cases, assets, engine "
            "and judge."
        )
        return Table(published.title, columns, rows, [note], source=(published.credit, published.url))


class SceneEntry(SubScores):
    """One sample's scene, with its scores."""

    task_id: str
    model: str
    provenance: Provenance
    repeat: int
    outcome: Outcome
    scene_id: str | None
    """Null if nothing was saved, or if the scene is `withheld`."""
    partial: bool
    score: float
    """While it is partial, all that a judge would decide counts 0."""
    cost_usd: float | None
    ending: Ending | None
    abilities: Abilities | None
    withheld: bool = False
    """The arena keeps this scene blind until more people have voted on it. Only its scores are shown."""


class SceneEntryDetail(SceneEntry):
    measurement: Measurement | None
    """The actors that float, collide, are out of bounds or are the wrong size."""
    cap: str | None
    """Why every part of its score is held down, if it is."""
    layout_measures: dict[str, float]
    """The three parts of `layout`. Empty if it has no scene or no layout."""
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
    total: int = 0
    """How many there are without `offset` and `limit`."""


class BestScene(Shape):
    task_id: str
    scene_count: int
    best: SceneEntry


class BestScenes(Page):
    """The cases of a suite that have a scene, in its order."""

    suite: str
    judge: JudgeName | None
    cases: list[BestScene]


class SceneResults(Page):
    """A suite's samples, in the order of its cases."""

    suite: str
    rule_set: str
    judge: JudgeName | None
    entries: list[SceneEntry]
