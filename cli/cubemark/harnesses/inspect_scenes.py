"""Scene cases in Inspect. Each sample has an episode, which any solver or agent can work on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessageTool, ChatMessageUser, Content, ContentImage, ContentText
from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams, ToolResult, ToolSource
from inspect_ai.util import store_as

from cubemark.harnesses.inspect_samples import CubemarkRecord, billed, on_a_core, overflowed, reply_of, sample_seed
from cubemark.harnesses.inspect_task import clustered_stderr, score
from cubemark.suites import LoadedSuite, load_suite
from cubemark_generation import local as generation
from cubemark_schema import models
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Reply, ToolOutput

_ENDED = "This case has ended, and its scene stands as it was. Call no more tools."


@dataclass
class _LiveEpisode:
    episode: "generation.Episode"
    events_seen: int = 0
    """The model calls up to here in the transcript have been charged to the case's budget."""


_live: dict[str, _LiveEpisode] = {}
"""A sample's store holds only JSON, so it holds a key to this."""


@solver
def open_episode(name: str, vision: bool) -> Solver:
    """Start the case and offer its tools. It comes before whichever solver is chosen."""
    suite = load_suite(name)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _live[state.uuid] = _LiveEpisode(await on_a_core(partial(_replayed, suite, state, vision)))
        state.store_as(CubemarkRecord).episode = state.uuid
        state.tools = await SceneTools().tools()
        return state

    return solve


async def close_episode(state: TaskState) -> None:
    _live.pop(state.uuid, None)


@solver
def scene_agent() -> Solver:
    """Pass each reply's calls to the episode until it ends, by the rules of the built-in agent."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        while not _current().episode.done and not state.completed:
            state = await generate(state, tool_calls="none")
            reply = reply_of(state.output, str(state.model))
            if reply.ending not in ("complete", "empty"):
                state.store_as(CubemarkRecord).add(reply)
                break
            outputs = await _answer(reply)
            state.messages.extend(
                ChatMessageTool(content=_content(output), tool_call_id=call.id, function=call.name)
                for call, output in zip(reply.tool_calls, outputs, strict=False)
            )
            if not reply.tool_calls:
                state.messages.append(ChatMessageUser(content=outputs[0].text))
        return state

    return solve


@scorer(metrics=[score(), clustered_stderr()])
def layout(name: str, vision: bool) -> Scorer:
    """The layout of the scene as it stands, which needs no judge."""
    suite = load_suite(name)

    async def check(state: TaskState, target: Target) -> Score:
        if reply_of(state.output, str(state.model)).ending == "context_overflow":
            return overflowed()
        # `inspect score` works on a finished log, whose episodes are gone.
        live = _live.get(state.uuid)
        episode = live.episode if live else await on_a_core(partial(_replayed, suite, state, vision))
        try:
            found = await on_a_core(episode.finish)
        except BadInput as error:
            return Score.unscored(explanation=str(error))
        return Score(value=found.score, explanation=found.reason, metadata=found.measures)

    return check


class SceneTools(ToolSource):
    """The tools of whichever sample is at work."""

    async def tools(self) -> list[Tool]:
        return [_tool(tool) for tool in _current().episode.briefing.tools]


def _tool(tool: models.Tool) -> Tool:
    async def execute(**kwargs: Any) -> ToolResult:
        episode = _current().episode
        if episode.done:
            raise ToolError(_ENDED)
        (output,) = await _answer(_reply_calling(models.ToolCall(name=tool.name, arguments=json.dumps(kwargs))))
        if episode.done:
            output = output.model_copy(update={"text": f"{output.text}\n{_ENDED}"})
        if episode.steps[-1].failed:
            raise ToolError(output.text)
        return _content(output)  # type: ignore[return-value]

    parameters = ToolParams.model_validate(tool.parameters)
    return ToolDef(execute, tool.name, tool.description, parameters, parallel=False, max_output=0).as_tool()


def _reply_calling(call: models.ToolCall) -> Reply:
    """Another solver's call. It carries the time and cost of the model calls since the last, so budgets apply."""
    live, history = _current(), transcript().history
    events = [event for event in history.events_from(live.events_seen) if isinstance(event, ModelEvent)]
    live.events_seen = history.event_count
    usage, cost_usd = billed(events)
    return Reply(
        text=events[-1].output.completion if events else "",
        tool_calls=(call,),
        ending="complete",
        usage=usage,
        cost_usd=cost_usd,
        seconds=sum(event.output.time or 0 for event in events),
        sent={},
    )


async def _answer(reply: Reply) -> Sequence[ToolOutput]:
    episode, record = _current().episode, store_as(CubemarkRecord)
    record.add(reply)
    outputs = await on_a_core(partial(episode.answer, reply.tool_calls, reply.seconds, reply.cost_usd or 0))
    record.ended = episode.done
    return outputs


def _replayed(suite: LoadedSuite, state: TaskState, vision: bool) -> "generation.Episode":
    """The sample's episode, after the replies that it has recorded."""
    episode = suite.episode(str(state.sample_id), seed=sample_seed(state.sample_id, state.epoch), vision=vision)
    for reply in map(Reply.model_validate, state.store_as(CubemarkRecord).replies):
        if reply.ending in ("complete", "empty"):
            episode.answer(reply.tool_calls, reply.seconds, reply.cost_usd or 0)
    return episode


def _current() -> _LiveEpisode:
    if (live := _live.get(store_as(CubemarkRecord).episode)) is None:
        raise BadInput("These tools work only in a scene suite, such as `cubemark/suite -T name=scene-quick`.")
    return live


def _content(output: ToolOutput) -> str | list[Content]:
    pictures: list[Content] = [ContentImage(image=picture.url) for picture in output.pictures]
    return [ContentText(text=output.text), *pictures] if pictures else output.text
