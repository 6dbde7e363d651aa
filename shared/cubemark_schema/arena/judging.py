"""A vision model as the voter: asking for its work, its verdicts, and how far to trust them."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from cubemark_schema.arena.votes import Choice, RevealedSide
from cubemark_schema.base import Message, Shape
from cubemark_schema.models import ModelSpec
from cubemark_schema.paging import Page, Paging
from cubemark_schema.runs import DEFAULT_CONCURRENCY, StopReason

ARENA_JUDGE_REQUESTED = "arena_judge_requested"

Kind = Literal["build", "scene"]
Met = Literal["yes", "partly", "no"]


class ArenaJudge(Shape):
    id: str
    """The hash of its settings and of the way in which it is asked."""
    name: str
    model: str


class ArenaJudgeRequest(Shape):
    suite: str = Field(max_length=100, examples=["demo"])
    judge: Annotated[str, Field(max_length=200)] | ModelSpec = Field(examples=["mock/larger"])
    budget_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """The most that this request may newly spend."""
    concurrency: int = Field(default=DEFAULT_CONCURRENCY, ge=1, le=512)
    """The most calls in flight."""
    batch: bool = False
    """Send the pairs in batches, which cost half and can take a day each. The first holds most of them."""
    dry_run: bool = False
    """Answer with an estimate, and call nothing."""


class ArenaJudgeRequested(Message):
    """The job that carries out a request."""

    id: str
    request: ArenaJudgeRequest


class ArenaJudgeEstimate(Shape):
    suite: str
    judge: ArenaJudge
    judged_pairs: int
    """The pairs that this judge has already decided, which cost nothing."""
    calls: int
    """The calls that settling the ranks is likely to take. Each pair takes two."""
    most_calls: int
    """The calls that every remaining pair would take, if no answer has to be asked for again."""
    usd: float | None
    """The cost of `calls` of a usual length. Null if the judge's price is unknown."""
    most_usd: float | None
    """The cost of `most_calls` at their longest."""
    batch_usd: float | None = None
    batch_most_usd: float | None = None
    """With `batch_usd`, the two costs in batches instead of direct calls. Null if the provider has no batches."""


class ArenaJudgeReport(Shape):
    """What one request did."""

    id: str
    suite: str
    judge: ArenaJudge
    state: Literal["running", "settled", "stopped"] = "running"
    """`settled` means that no further pair is worth asking about."""
    stop_reason: StopReason | None = None
    stop_detail: str | None = None
    pairs: int = 0
    """The pairs that it decided."""
    unresolved: int = 0
    """The pairs on which the judge gave no usable answer. A later request asks again."""
    calls: int = 0
    spent_usd: float | None = 0


class WaitingJudgeBatch(Shape):
    """A batch of a judge's calls that has yet to be collected from its provider."""

    id: str | None
    """The provider's id for it. Null until the provider has confirmed it."""
    suite: str
    judge: str
    calls: int
    most_usd: float | None


class ViewSheetRequest(Message):
    """Several views of a build or a scene, in one picture."""

    kind: Kind
    id: str = Field(pattern=r"^[0-9a-f]{64}$")
    cut_away: bool = False

    @property
    def url(self) -> str:
        return f"/api/v1/{self.kind}s/{self.id}/views.png{'?cut_away=true' * self.cut_away}"


class ViewSheet(Shape):
    png_base64: str = Field(repr=False)
    covered: float
    """The share of the pixels that the subject covers."""


class PairToJudge(Shape):
    prompt: str
    left_id: int
    right_id: int
    """`left_id` and `right_id` are the ids of two contenders, the lower first."""
    left: str
    right: str
    """`left` and `right` are the ids of their builds or scenes."""


class PairsRequest(Message):
    suite: str
    judge: ArenaJudge
    count: int
    """With 0, nothing is chosen and nothing is stored."""
    skip: list[tuple[int, int]] = Field(default_factory=list)


class PairsToJudge(Shape):
    kind: Kind
    pairs: list[PairToJudge]
    """Empty once the ranks are settled."""
    judged: int
    likely: int
    remaining: int
    """How many more pairs could be asked about. `likely` is how many probably will be."""
    longest_prompt: str


class CheckedPoint(Shape):
    point: str
    """Something that the prompt asks for."""
    left: Met
    right: Met


class Opinion(Shape):
    """The judge's answer in one order. `reason` calls the side that it was shown first A, and the other B."""

    shown_first: Literal["left", "right"]
    choice: Choice
    points: list[CheckedPoint]
    reason: str


class PairOpinions(Shape):
    opinions: tuple[Opinion, ...]
    """One for each of the two orders."""
    pictures: tuple[str, str]
    """The addresses of the pictures that the judge saw, of the left and then the right side."""
    covered: tuple[float, float]
    """The share of each picture that its subject covers."""

    @property
    def choice(self) -> Choice:
        """If the two orders disagree, it is a tie."""
        first, second = (opinion.choice for opinion in self.opinions)
        return first if first == second else "tie"


class NewVerdict(PairOpinions, Message):
    judge_id: str
    left_id: int
    right_id: int


class PairVerdict(PairOpinions):
    task_id: str
    prompt: str
    left: RevealedSide
    right: RevealedSide
    winner: Choice
    made_at: AwareDatetime


class VerdictQuery(Paging):
    suite: str
    judge: str = Field(description="A judge's name or id.")
    model: str | None = Field(default=None, description="Only the pairs that this entrant is in.")
    task: str | None = Field(default=None, description="A task's id.")


class VerdictPage(Page):
    suite: str
    judge: ArenaJudge
    verdicts: list[PairVerdict]
    total: int


class Proportion(Shape):
    share: float | None
    """Null when `of` is 0."""
    of: int


class JudgeTrust(Shape):
    """How far to trust a judge's board. Agreement is on three outcomes: either side, or neither."""

    orders_agree: Proportion
    """Of the pairs, those on which both orders gave the same outcome."""
    prefers_first: Proportion
    """Of the answers that chose a side, those that chose the side shown first. A fair judge is near 0.5."""
    prefers_larger: Proportion
    """Of the verdicts for a side, those for the build with more blocks, or the scene that covers more pixels."""
    same_maker: list[str]
    """The entrants that seem to have the judge's maker."""
    agrees_with_people: Proportion
    """The share of people's votes, on the pairs that it judged, that agree with the judge."""
    agrees_with_blind_pass: Proportion
    people_agree: Proportion
    """How often two people who voted on the same one of those pairs agree with each other."""
    forfeits: int
    """The comparisons that a failed sample or two equal ones decided, with no call."""
