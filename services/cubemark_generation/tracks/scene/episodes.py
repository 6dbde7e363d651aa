"""One attempt at one scene case: its tools, its budget and its ending, whichever agent is at work."""

import base64
import json
import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from cubemark_generation.tracks.scene.tasks import HARNESS
from cubemark_generation.tracks.scene.tools import TOOLS, CallResult, SceneBackend, SceneEditor
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Tool, ToolCall, ToolOutput
from cubemark_schema.scene.runs import AgentBudget, Ending, SceneConditions, SceneReference, Step
from cubemark_schema.scene.scenes import Scene
from cubemark_schema.scene.scores import Layout
from cubemark_schema.suites import Task
from cubemark_tracks.scene.rules import layout
from cubemark_tracks.scene.storage import store_scene, stored_catalog

MOST_IDLE_REPLIES = 3
"""A case ends after this many replies in a row that call no existing tool."""

_MOST_IDS_NAMED = 400


@dataclass(frozen=True)
class Briefing:
    """All that an agent is told before its first call."""

    instructions: str
    request: str
    budget: AgentBudget
    tools: tuple[Tool, ...]

    @classmethod
    def of(cls, conditions: JsonObject, task: Task, *, vision: bool = True) -> Self:
        given, reference = SceneConditions.model_validate(conditions), SceneReference.model_validate(task.reference)
        own = reference.case.budget
        budget = AgentBudget(
            tool_calls=own.tool_calls or given.budget.tool_calls,
            minutes=own.wall_minutes or given.budget.minutes,
            usd=given.budget.usd,
        )
        packs = [
            f"{name}: {', '.join(ids) if len(ids) <= _MOST_IDS_NAMED else f'{len(ids):,} assets'}"
            for name, ids in reference.assets.items()
        ]
        plate = f"The plate is {reference.case.size_m:g} m square, and empty. The assets, by pack:"
        request = "\n".join(
            ["Build this scene:", "", task.prompt, "", plate, *packs, "", _budget_line(budget, 0, 0, 0)]
        )
        tools = tuple(tool for tool in TOOLS if vision or tool.name != "screenshot")
        return cls(given.instructions, request, budget, tools)


@dataclass(frozen=True)
class AgentObservation:
    """What a call gives back, to be shown to the agent."""

    text: str
    pictures: list[bytes]
    """PNG files."""
    failed: bool

    @classmethod
    def of(cls, output: ToolOutput, postscript: str, *, failed: bool) -> Self:
        return cls(output.text + postscript, [base64.b64decode(picture.base64) for picture in output.pictures], failed)


class Episode:
    """One agent's work on one case. It reads no clock, so the same calls always end at the same step.

    Episodes share nothing that changes, so any number can run at once. The calls of one episode take turns.
    `remember` wraps each tool's work, so that a run can store the result and replay it.
    """

    def __init__(
        self,
        backend: SceneBackend,
        conditions: JsonObject,
        task: Task,
        *,
        seed: int = 0,
        vision: bool = True,
        remember: Callable[[Callable[[], bytes]], bytes] = lambda work: work(),
    ) -> None:
        if (harness := SceneConditions.model_validate(conditions).harness) != HARNESS:
            raise BadInput(f"This suite is for {harness}, and this release has {HARNESS}. Add its file again.")
        reference = SceneReference.model_validate(task.reference)
        scene = Scene(size_m=reference.case.size_m, packs=reference.packs)
        self.briefing = Briefing.of(conditions, task, vision=vision)
        self.editor = SceneEditor(
            backend, stored_catalog(backend.store, scene), scene, store_scene(backend.store, scene)
        )
        self.steps: list[Step] = []
        self.ending: Ending | None = None
        """Why the episode ended. None while it still takes calls."""
        self._case, self._seed, self._remember = reference.case, seed, remember
        self._seconds: list[float] = []
        self._costs: list[float] = []
        self._idle = 0
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.ending = self.ending or "finished"

    @property
    def messages(self) -> list[JsonObject]:
        """The opening of the conversation, as Chat Completions takes it."""
        briefing = self.briefing
        return [{"role": "system", "content": briefing.instructions}, {"role": "user", "content": briefing.request}]

    @property
    def tools(self) -> list[JsonObject]:
        """The tools' definitions, as Chat Completions takes them."""
        return [{"type": "function", "function": tool.model_dump(mode="json")} for tool in self.briefing.tools]

    @property
    def done(self) -> bool:
        return self.ending is not None

    def call(self, tool: str, /, **arguments: object) -> AgentObservation:
        """Carry out one call. The agent's mistakes raise nothing: they use up a call, and the text explains them."""
        with self._lock:
            if self.done:
                return AgentObservation("This case has ended, and its scene stands as it was.", [], failed=True)
            (output,) = self.answer([ToolCall(name=tool, arguments=json.dumps(arguments, default=str))])
            ended = "\nThat ends the case, and the scene is handed in." * (self.ending not in (None, "finished"))
            return AgentObservation.of(output, ended, failed=self.steps[-1].failed)

    def finish(self) -> Layout:
        """End the episode, if it has not ended, and score the scene as it stands. The result is not for the agent."""
        with self._lock:
            self.ending = self.ending or "finished"
            if not (found := layout(self.editor.scene, self.editor.catalog, self._case)):
                raise BadInput(
                    "This case has no requirement that geometry can decide, so it has no layout score. "
                    "Give it one, or score it with `cubemark run` and a judge."
                )
            return found

    def answer(self, calls: Sequence[ToolCall], seconds: float = 0, usd: float = 0) -> list[ToolOutput]:
        """Carry out the calls of one reply, and count its `seconds` and `usd` against the budget.

        A reply with no call uses one up, so that every case ends. Calls past the budget get no output.
        """
        with self._lock:
            if self.done:
                raise BadInput("This episode has ended. Start another to try the case again.")
            self._seconds.append(seconds)
            self._costs.append(usd)
            *outputs, last = self._carry_out(calls)
            minutes, spent = math.fsum(self._seconds) / 60, math.fsum(self._costs)
            self.ending = self._ending(minutes, spent)
            if not self.done:
                left = _budget_line(self.briefing.budget, len(self.steps), minutes, spent)
                last = last.model_copy(update={"text": f"{last.text}\n{left}"})
            return [*outputs, last]

    def _carry_out(self, calls: Sequence[ToolCall]) -> list[ToolOutput]:
        names, editor = [tool.name for tool in self.briefing.tools], self.editor
        self._idle = 0 if any(call.name in names for call in calls) else self._idle + 1
        if not calls:
            return [self._record_step(None, editor.refuse("That called no tool. Call one, or finish if you are done."))]
        outputs = []
        for call in calls[: self.briefing.budget.tool_calls - len(self.steps)]:
            if call.name not in names:
                refusal = f"There is no tool {call.name[:80]!r}. Choose from {', '.join(names)}."
                outputs.append(self._record_step(None, editor.refuse(refusal)))
            elif call.name == "finish" and outputs and any(step.failed for step in self.steps[-len(outputs) :]):
                outputs.append(
                    self._record_step("finish", editor.refuse("Not finished, since a call before it failed."))
                )
            else:
                outputs.append(self._record_step(call.name, self._result_of(call)))
            if self._handed_in:
                break
        return outputs

    def _result_of(self, call: ToolCall) -> CallResult:
        seed = self._seed + len(self.steps)
        return CallResult.model_validate_json(
            self._remember(lambda: self.editor.carry_out(call, seed).model_dump_json().encode())
        )

    def _record_step(self, tool: str | None, result: CallResult) -> ToolOutput:
        self.editor.apply(result)
        after = {"scene_id": result.scene_id, "actor_count": len(self.editor.scene.actors)}
        self.steps.append(
            Step.model_validate({"tool": tool, "failed": result.failed, "attempt": len(self._seconds), **after})
        )
        return result.output

    @property
    def _handed_in(self) -> bool:
        return self.steps[-1].tool == "finish" and not self.steps[-1].failed

    def _ending(self, minutes: float, usd: float) -> Ending | None:
        budget = self.briefing.budget
        endings: dict[Ending, bool] = {
            "finished": self._handed_in,
            "tool_calls": len(self.steps) >= budget.tool_calls,
            "minutes": minutes >= budget.minutes,
            "usd": usd >= (budget.usd or math.inf),
            "idle": self._idle >= MOST_IDLE_REPLIES,
        }
        return next((ending for ending, reached in endings.items() if reached), None)


def _budget_line(budget: AgentBudget, calls: int, minutes: float, usd: float) -> str:
    parts = [f"{budget.tool_calls - calls} tool calls", f"{math.ceil(budget.minutes - minutes)} minutes"]
    if budget.usd:
        parts.append(f"{budget.usd - usd:.2f} USD of tokens")
    return f"Budget left: {', '.join(parts)}."
