"""The agent's loop: ask, carry out the calls, answer, until it finishes or a budget ends."""

import math
from collections.abc import Sequence

from cubemark_generation.tracks.base import ENDING_ERRORS, Conversation, Verdict
from cubemark_generation.tracks.scene.fences import fence_instructions, fenced_calls
from cubemark_generation.tracks.scene.history import History
from cubemark_generation.tracks.scene.tools import TOOLS, Done, Workbench
from cubemark_schema.models import Prompt, Reply, ToolCall, ToolOutput, Turn
from cubemark_schema.scene.runs import Abilities, AgentBudget, Ending, SceneResult, Step

MOST_IDLE_REPLIES = 3
"""In a row, with no call of a tool that exists."""


def opening(instructions: str, brief: str, budget: AgentBudget, abilities: Abilities) -> Prompt:
    tools = tuple(tool for tool in TOOLS if abilities.vision or tool.name != "screenshot")
    user = f"{brief}\n\n{_left(budget, 0, [])}"
    if abilities.tool_calling:
        return Prompt(system=instructions, user=user, tools=tools, turns=())
    return Prompt(system=f"{instructions}\n\n{fence_instructions(tools)}", user=user, turns=())


class Agent:
    """It reads no clock, so replaying its replies and steps ends at the same step."""

    def __init__(self, bench: Workbench, conversation: Conversation, budget: AgentBudget) -> None:
        self._bench = bench
        self._conversation = conversation
        self._budget = budget
        self._abilities = conversation.abilities
        self._tools = [tool.name for tool in TOOLS if self._abilities.vision or tool.name != "screenshot"]
        self._steps: list[Step] = []
        self._replies: list[Reply] = []
        self._idle = 0

    def work(self, instructions: str, brief: str) -> Verdict:
        history = History(opening(instructions, brief, self._budget, self._abilities))
        while True:
            reply = self._conversation.ask(history.prompt)
            self._replies.append(reply)
            if reply.ending != "complete" and reply.ending != "empty":
                verdict = Verdict(reply.ending, reply.ending, self._result(reply.ending))
                self._conversation.reject(verdict, ENDING_ERRORS[reply.ending])
                return verdict
            if not self._abilities.tool_calling and reply.tool_calls:
                reply = reply.model_copy(update={"tool_calls": (), "echo": ()})
            *outputs, last = self._answer(
                reply.tool_calls if self._abilities.tool_calling else fenced_calls(reply.text)
            )
            if ending := self._ending():
                return self._verdict(ending)
            left = _left(self._budget, len(self._steps), self._replies)
            outputs.append(last.model_copy(update={"text": f"{last.text}\n{left}"}))
            history.add(Turn(reply=reply, outputs=tuple(outputs)), self._bench.summary())

    def _answer(self, calls: Sequence[ToolCall]) -> list[ToolOutput]:
        """A reply with no call uses one up, so that every case ends."""
        self._idle = 0 if any(call.name in self._tools for call in calls) else self._idle + 1
        if not calls:
            return [self._take(None, self._bench.refuse("That called no tool. Call one, or finish if you are done."))]
        outputs = []
        for call in calls[: self._budget.tool_calls - len(self._steps)]:
            if call.name not in self._tools:
                refusal = f"There is no tool {call.name[:80]!r}. Choose from {', '.join(self._tools)}."
                outputs.append(self._take(None, self._bench.refuse(refusal)))
            elif call.name == "finish" and outputs and any(step.failed for step in self._steps[-len(outputs) :]):
                outputs.append(self._take("finish", self._bench.refuse("Not finished, since a call before it failed.")))
            else:
                outputs.append(self._take(call.name, self._do(call)))
            if self._finished:
                break
        return outputs

    def _do(self, call: ToolCall) -> Done:
        seed = self._conversation.seed + len(self._steps)
        return Done.model_validate_json(
            self._conversation.remember(lambda: self._bench.do(call, seed).model_dump_json().encode())
        )

    def _take(self, tool: str | None, done: Done) -> ToolOutput:
        self._bench.take_up(done)
        after = {"scene_id": done.scene_id, "actor_count": len(self._bench.scene.actors)}
        self._steps.append(
            Step.model_validate({"tool": tool, "failed": done.failed, "attempt": len(self._replies), **after})
        )
        return done.output

    @property
    def _finished(self) -> bool:
        return self._steps[-1].tool == "finish" and not self._steps[-1].failed

    def _ending(self) -> Ending | None:
        endings: dict[Ending, bool] = {
            "finished": self._finished,
            "tool_calls": len(self._steps) >= self._budget.tool_calls,
            "minutes": _minutes(self._replies) >= self._budget.minutes,
            "usd": _usd(self._replies) >= (self._budget.usd or math.inf),
            "idle": self._idle >= MOST_IDLE_REPLIES,
        }
        return next((ending for ending, reached in endings.items() if reached), None)

    def _verdict(self, ending: Ending) -> Verdict:
        if self._bench.scene.actors:
            return Verdict("succeeded", result=self._result(ending))
        silent = all(reply.ending == "empty" for reply in self._replies)
        verdict = Verdict("empty" if silent else "invalid", "empty" if silent else "empty_scene", self._result(ending))
        self._conversation.reject(verdict, "Nothing was placed.")
        return verdict

    def _result(self, ending: Ending) -> SceneResult:
        return SceneResult(scene_id=self._bench.scene_id, ending=ending, abilities=self._abilities, steps=self._steps)


def _minutes(replies: Sequence[Reply]) -> float:
    return math.fsum(reply.seconds for reply in replies) / 60


def _usd(replies: Sequence[Reply]) -> float:
    return math.fsum(reply.cost_usd or 0 for reply in replies)


def _left(budget: AgentBudget, calls: int, replies: Sequence[Reply]) -> str:
    parts = [f"{budget.tool_calls - calls} tool calls", f"{math.ceil(budget.minutes - _minutes(replies))} minutes"]
    if budget.usd:
        parts.append(f"{budget.usd - _usd(replies):.2f} USD of tokens")
    return f"Budget left: {', '.join(parts)}."
