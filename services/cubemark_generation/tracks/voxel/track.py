"""The voxel track in a run: ask for a program, run it, and ask for repairs."""

import json

from cubemark_generation.tracks.base import ENDING_ERRORS, Conversation, GenerationPart, SampleVerdict
from cubemark_generation.tracks.voxel.suites import DATA, built_in_suites, read_suite
from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import build_key
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Prompt
from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.suites import Suite, Task
from cubemark_schema.voxel.builds import VoxelConditions, VoxelResult
from cubemark_tracks.voxel import acceptance
from cubemark_tracks.voxel.instructions import MAX_QUOTED_CHARACTERS, repair_request, request

DEMO_ENTRANTS = ("detailed", "modest", "crude")
_MOCKS = ("good", "plain")

_REPAIR_ROOM = "x" * 2000
"""Stands for the error and the words around it."""

_FINAL_ENDINGS = ("cut_off", "refused", "context_overflow")
"""Asking again would cost as much and end the same way."""


def solve(runtime: Runtime, given: JsonObject, task: Task, conversation: Conversation) -> SampleVerdict:
    conditions = VoxelConditions.model_validate(given)
    prompt = first_prompt(given, task)
    for _ in range(conditions.attempts):
        reply = conversation.ask(prompt)
        if reply.ending != "complete":
            verdict = SampleVerdict(reply.ending, reply.ending)
            error = ENDING_ERRORS[reply.ending]
        else:
            try:
                return SampleVerdict("succeeded", result=_build(runtime, conditions, reply.text, conversation.seed))
            except ProgramFailed as failed:
                verdict, error = SampleVerdict("invalid", failed.name), str(failed)
        conversation.reject(verdict, error)
        if reply.ending in _FINAL_ENDINGS:
            break
        prompt = Prompt(system=prompt.system, user=repair_request(task.prompt, reply.text, error))
    return verdict


def _build(runtime: Runtime, conditions: VoxelConditions, reply: str, seed: int) -> VoxelResult:
    result, encoded = runtime.client(SandboxClient).build(acceptance.build_request(reply, conditions, seed))
    acceptance.check(result, conditions)
    runtime.blobs.put(build_key(result.build_id), encoded)
    return result


def first_prompt(given: JsonObject, task: Task) -> Prompt:
    return Prompt(system=VoxelConditions.model_validate(given).instructions, user=request(task.prompt))


def later_prompts(given: JsonObject, task: Task, longest_reply: int) -> list[Prompt]:
    first = first_prompt(given, task)
    repair = Prompt(
        system=first.system, user=first.user + "x" * min(longest_reply, MAX_QUOTED_CHARACTERS) + _REPAIR_ROOM
    )
    return [repair] * (VoxelConditions.model_validate(given).attempts - 1)


def mock_names(suite: Suite) -> list[str]:
    return [*_MOCKS, *DEMO_ENTRANTS] if suite.demo else [*_MOCKS]


def mock_reply(name: str, given: JsonObject, task: Task) -> str:
    if name in _MOCKS:
        return f"```js\n{(DATA / 'mock' / f'{name}.js').read_text(encoding='utf-8')}```"
    code = (DATA / "demo" / name / f"{task.id}.js").read_text(encoding="utf-8")
    inputs = {"code": code, "gridSize": given["grid"], "palette": given["palette"], "seed": 1}
    return json.dumps({"tool": "voxel.exec", "input": inputs})


PART = GenerationPart(built_in_suites, read_suite, first_prompt, solve, mock_names, mock_reply, later_prompts)
