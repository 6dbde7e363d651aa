"""A bundle of runs: a zip from which another home can recompute every score. docs/results.md lists its files."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, field_validator

from cubemark_schema.arena.judging import Opinion
from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.boards import JudgeName
from cubemark_schema.models import Reply, Usage
from cubemark_schema.scene.judging import Judgement
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.submissions import SUBMISSION_ID_PATTERN, Usd
from cubemark_schema.suites import SUITE_NAME_PATTERN

MANIFEST_FILE, RESULTS_FILE, VERDICTS_FILE = "cubemark-bundle.json", "results.jsonl", "verdicts.jsonl"
PAIRS_FILE = "pairs.jsonl"
FROM_BUNDLE = "bundle-"
"""Starts the id of each model and judge that came from a bundle, so that none can be taken for a home's own."""
BUNDLED_JUDGE_MARK = " (from a bundle)"
"""Ends the name of each judge that came from a bundle."""
MAX_REPLY_TOKENS = 10**12

SuiteName = Annotated[str, Field(pattern=SUITE_NAME_PATTERN)]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Line = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]


class BundledArenaJudge(Shape):
    id: Line
    name: Line
    model: Line
    first_labels: dict[Line, Line]
    """Each entrant on its board, with the label that it had when the judge met it. That fixes the order of games."""


class BundledSuite(Shape):
    name: SuiteName
    judge: JudgeName | None
    """The judge that its scores in the results file rest on."""
    arena_judges: list[BundledArenaJudge] = Field(default_factory=list, max_length=100)

    @property
    def file(self) -> str:
        return f"suites/{self.name}.json"


class BundledRun(Shape):
    id: str = Field(pattern=r"^[0-9a-f]{12}$")
    suite: SuiteName
    model: Line
    """Its entrant's label."""
    settings: JsonObject
    """Without the server's address."""
    demo: bool
    draw: int = Field(ge=0, le=1_000_000)
    abilities: Abilities | None
    version: Line
    started_at: AwareDatetime

    @property
    def file(self) -> str:
        return f"replies/{self.id}.jsonl"


class BundledReply(Reply):
    """Its figures are taken on trust and then added up, so they have to be within reason."""

    cost_usd: Usd | None
    seconds: float = Field(ge=0, le=1e9)

    @field_validator("usage")
    @classmethod
    def _check_counts(cls, usage: Usage | None) -> Usage | None:
        if usage and not all(0 <= count <= MAX_REPLY_TOKENS for _, count in usage):
            raise ValueError(f"a count of tokens must be from 0 to {MAX_REPLY_TOKENS:,}")
        return usage


class BundledSample(Shape):
    """One line of a run's file. Its prompts are left out, since replaying the replies makes them again."""

    id: str = Field(pattern=r"^[0-9a-f]{24}$")
    task_id: str
    repeat: int = Field(ge=0, le=1_000_000)
    replies: list[BundledReply]


class BundledAnswers(Shape):
    """An import or a submission. Its file is in the form that `cubemark submit` takes."""

    id: str = Field(pattern=SUBMISSION_ID_PATTERN)
    suite: SuiteName
    model: Line
    cost_usd: Usd | None

    @property
    def file(self) -> str:
        return f"replies/{self.id}.jsonl"


class BundledVerdict(Shape):
    """One line of the verdicts file."""

    task_hash: Hash
    scene_id: Hash
    judge_id: Line
    judgement: Judgement


class BundledSide(Shape):
    model: Line
    id: Hash
    """Of its build or scene."""
    covered: float = Field(ge=0, le=1)


class BundledPair(Shape):
    """One line of the pairs file: what an arena's judge said of two builds or scenes, in both orders."""

    suite: SuiteName
    judge_id: Line
    task_id: str
    left: BundledSide
    right: BundledSide
    cut_away: bool
    opinions: tuple[Opinion, ...] = Field(min_length=2, max_length=2)
    made_at: AwareDatetime


class BundleManifest(Shape):
    format: Literal["cubemark.bundle.v1"] = "cubemark.bundle.v1"
    cubemark_version: Line
    suites: list[BundledSuite] = Field(max_length=100)
    runs: list[BundledRun] = Field(max_length=5000)
    answers: list[BundledAnswers] = Field(max_length=5000)


class Disagreement(Shape):
    suite: str
    model: str
    task_id: str
    repeat: int
    differences: list[str]
    """Each names a figure, with the bundle's value and the one that was found here."""


class ImportedBundle(Shape):
    """What `cubemark runs import` found when it scored a bundle's replies again."""

    agrees: bool
    suites: list[str]
    models: dict[str, str]
    """For each label in the bundle, the label that it has here."""
    ids: list[str]
    """The ids that its runs and answers have here, by which they can be withdrawn."""
    already_here: list[str] = Field(default_factory=list)
    """The ids of those that this home had already. They were not added or rescored, and are not in `ids`."""
    samples: int
    verdicts: int
    """The judges' verdicts. They cannot be recomputed, so they are taken on trust, like tokens and costs."""
    arena_judges: dict[str, list[str]]
    """For each suite, the names that the bundle's arena judges have here."""
    disagreements: list[Disagreement]
