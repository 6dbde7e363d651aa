"""The scene track in runs: its conditions and tasks, what an agent leaves behind, and getting that judged."""

from typing import Literal

from pydantic import Field

from cubemark_schema.base import Message, Shape
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Charge
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.scenes import PackReference
from cubemark_schema.suites import Task

SCENE_JUDGE_REQUESTED = "scene_judge_requested"

ToolName = Literal["run_code", "list_catalog", "measure", "screenshot", "finish"]
Ending = Literal["finished", "tool_calls", "minutes", "usd", "idle", "cut_off", "refused", "context_overflow"]
"""Why an agent stopped: by choice, at one of its budgets, by calling no tool, or by how a reply ended."""


class AgentBudget(Shape):
    """For each case. A case's own `budget` comes first."""

    tool_calls: int = Field(default=120, ge=1, le=2000)
    minutes: float = Field(default=60, gt=0, le=1440)
    """Of the model's own replies. Queues, outages, tools and pauses do not count."""
    usd: float | None = Field(default=None, gt=0)
    """The agent stops once its replies have cost this much. It cannot bind a model whose price is unknown."""


class SceneConditions(Shape):
    budget: AgentBudget
    harness: str
    """The version of the tools and of the rule that trims a long history."""
    instructions: str


class SceneReference(Shape):
    """The part of a scene task that only services see."""

    case: SceneCase
    packs: list[PackReference]
    """Built in, or stored under their hashes."""
    assets: dict[str, list[str]]
    """The ids in each pack."""


class Abilities(Shape):
    """How a model works as an agent."""

    vision: bool
    """It can take screenshots."""
    tool_calling: bool
    """Otherwise it works through fenced code."""


class Step(Shape):
    """One tool call. Its code and output are among the sample's attempts, for the operator."""

    tool: ToolName | None
    """Null for a reply that called no tool that exists."""
    failed: bool
    attempt: int
    """The reply that asked for it, from 1."""
    scene_id: str
    """The scene after it."""
    actor_count: int


class SceneResult(Message):
    """What became of a scene sample. However it ended, the scene as it then stood is scored."""

    scene_id: str
    ending: Ending | None = None
    """Null, like `abilities`, for a scene that was built elsewhere."""
    abilities: Abilities | None = None
    steps: list[Step] = Field(default_factory=list)


class JudgeRequest(Message):
    """Score a task's saved scene, or check that the judge works."""

    id: str
    """24 hexadecimal digits, chosen by the caller. A run's request starts with the run's id, and is on its bill."""
    task: Task | None = None
    scene_id: str | None = None
    probe: str | None = None
    """Names an occasion on which to check the judge. Once it has passed, it is not checked again on that one."""
    budget_id: str
    """The budget in which each call is reserved. The caller may be spending from it too."""
    budget_usd: float | None = Field(default=None, ge=0)
    unpriced_call_usd: float | None = Field(default=None, gt=0)
    """What a call counts as if the judge's price is unknown."""


class JudgeReport(Message):
    state: Literal["waiting", "judged", "no_judge", "over_budget", "stopped", "failed"]
    """Only `waiting` can still change. After the last three, asking again pays only for the missing answers."""
    judge: str | None = None
    detail: str | None = None
    outage: bool = False
    """With `failed`: the judge is not at fault, since one of Cubemark's own services or stores was down."""
    charges: list[Charge] = Field(default_factory=list)
    """Every call that was made for the request, by whichever process."""


class JudgeBill(Shape):
    """What a run has paid its judge, in all the commands and requests that worked on it."""

    calls: int
    cost_usd: float | None
    """Null when any call's cost is unknown. It includes `possibly_billed_usd`."""
    lost_calls: int = 0
    """Requests, not counted in `calls`, that may have been billed and left no usable reply."""
    possibly_billed_usd: float = 0
    """What those would add if each ran to its longest reply."""


class JudgeQuoteRequest(Message):
    tasks: list[Task]
    scene_ids: list[str | None]
    """For each task. Null for a scene that is yet to be built."""


class JudgeQuote(Shape):
    """What judging would take, with nothing in the cache."""

    judge: str | None
    scenes: int = 0
    calls: int = 0
    most_calls: int = 0
    """If every question takes all its tries."""
    most_usd: float | None = 0
    """Null when the price is unknown."""


def unpriced_judge(name: str | None) -> BadInput:
    return BadInput(
        f"A budget cannot be kept, because the price of the judge, {name}, is unknown. Give it in USD per million "
        """tokens, as CUBEMARK_JUDGE_SETTINGS='{"price": {"input": 1.25, "output": 10}}'. 0 is allowed."""
    )
