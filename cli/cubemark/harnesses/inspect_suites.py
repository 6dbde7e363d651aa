"""A suite as an Inspect task: its samples, and the solver and scorer for its way of being answered."""

import base64
from pathlib import Path
from typing import TYPE_CHECKING

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, Content, ContentImage, ContentText
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver

from cubemark.harnesses import inspect_scenes
from cubemark.harnesses.inspect_samples import CubemarkRecord, on_a_core, overflowed, reply_of, sample_seed
from cubemark.harnesses.inspect_task import clustered_stderr, score
from cubemark.suites import LoadedSuite, load_suite
from cubemark_export import local as export
from cubemark_generation import local as generation
from cubemark_runtime.settings import load_settings, read_environment
from cubemark_sandbox import local as sandbox
from cubemark_schema.models import Prompt, Reply
from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.tracks import track_named
from cubemark_schema.voxel.builds import VoxelConditions
from cubemark_tracks.voxel import acceptance
from cubemark_tracks.voxel.instructions import repair_request

if TYPE_CHECKING:
    from cubemark_tracks.voxel.build import Build


def make_task(name: str, vision: bool) -> Task:
    suite = load_suite(name)
    track = track_named(suite.track)
    samples = [
        Sample(
            id=each.id,
            input=_messages(suite.first_prompt(each.id)),
            metadata={**each.facets, "cluster": each.cluster, "counted": each.counted},
        )
        for each in suite
    ]
    source = str(Path(name).resolve()) if generation.is_suite_file(name) else name
    if track.uses_tools:
        answering, scoring = inspect_scenes.scene_agent(), inspect_scenes.layout(source, vision)
    elif track.score:
        answering, scoring = generate(), rule(source)
    else:
        answering, scoring = repair_loop(source), built(source)
    return Task(
        display_name=suite.name,
        dataset=MemoryDataset(samples, suite.name),
        setup=inspect_scenes.open_episode(source, vision) if track.uses_tools else None,
        solver=answering,
        scorer=scoring,
        cleanup=inspect_scenes.close_episode,
        version=suite.fingerprint[:12],
        metadata={"cubemark": {"suite": source, "fingerprint": suite.fingerprint, "vision": vision}},
    )


@scorer(metrics=[score(), clustered_stderr()])
def rule(name: str) -> Scorer:
    """The track's own rule, applied to the last reply."""
    suite = load_suite(name)

    async def check(state: TaskState, target: Target) -> Score:
        reply = reply_of(state.output, str(state.model))
        if reply.ending == "context_overflow":
            return overflowed()
        found = suite.score(str(state.sample_id), reply.text)
        return Score(value=found.score, explanation=found.reason, metadata=found.measures)

    return check


@solver
def repair_loop(name: str) -> Solver:
    """Ask for a voxel program, and for a repair after each failure, as a run does."""
    suite = load_suite(name)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        record, subject = state.store_as(CubemarkRecord), suite.stored_task(str(state.sample_id)).prompt
        attempts = VoxelConditions.model_validate(suite.conditions).attempts
        for attempt in range(1, attempts + 1):
            state = await generate(state)
            record.add(reply := reply_of(state.output, str(state.model)))
            if attempt == attempts or reply.ending not in ("complete", "empty"):
                break
            try:
                await _build(suite, state, reply)
                break
            except ProgramFailed as failed:
                repair = repair_request(subject, reply.text, str(failed))
            system = [message for message in state.messages if message.role == "system"]
            state.messages = [*system, ChatMessageUser(content=repair)]
        return state

    return solve


@scorer(metrics=[mean()])
def built(name: str) -> Scorer:
    """Whether the last reply gives a valid build, whose picture is added to the log. It says nothing of its quality."""
    suite = load_suite(name)

    async def check(state: TaskState, target: Target) -> Score:
        reply = reply_of(state.output, str(state.model))
        if reply.ending == "context_overflow":
            return overflowed()
        try:
            build = await _build(suite, state, reply)
        except ProgramFailed as failed:
            return Score(value=0, explanation=str(failed))
        png = await on_a_core(lambda: export.convert(build, "png").data)
        picture = ContentImage(image=f"data:image/png;base64,{base64.b64encode(png).decode()}")
        state.messages.append(
            ChatMessageUser(content=[ContentText(text="The build, never shown to the model:"), picture])
        )
        return Score(value=1, explanation="It is a valid build. To rank it, load this log with `cubemark runs import`.")

    return check


async def _build(suite: LoadedSuite, state: TaskState, reply: Reply) -> "Build":
    if reply.ending != "complete":
        raise ProgramFailed(reply.ending, generation.ENDING_ERRORS[reply.ending])
    conditions = VoxelConditions.model_validate(suite.conditions)
    request = acceptance.build_request(reply.text, conditions, sample_seed(state.sample_id, state.epoch))
    seconds = load_settings(read_environment()).sandbox_seconds
    build, result = await on_a_core(lambda: sandbox.run_program(request, seconds))
    acceptance.check(result, conditions)
    return build


def _messages(prompt: Prompt) -> list[ChatMessage]:
    parts: list[Content] = [ContentText(text=prompt.user)]
    for picture in prompt.pictures:
        parts += [ContentText(text=picture.caption), ContentImage(image=picture.url)]
    system: list[ChatMessage] = [ChatMessageSystem(content=prompt.system)] if prompt.system else []
    return [*system, ChatMessageUser(content=parts if prompt.pictures else prompt.user)]
