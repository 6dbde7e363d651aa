"""The grid track in a run: one question, one answer, no tools and no repair."""

from cubemark_generation.tracks.base import ENDING_ERRORS, Conversation, Track, Verdict
from cubemark_generation.tracks.grid.suites import LISTING, read_suite
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject
from cubemark_schema.grid.boards import GridReference
from cubemark_schema.models import Prompt
from cubemark_schema.suites import Suite, Task
from cubemark_tracks.grid.results import failure_name, result_of
from cubemark_tracks.grid.worlds import World


def solve(_runtime: Runtime, conditions: JsonObject, task: Task, conversation: Conversation) -> Verdict:
    """The text is scored however the reply ended, so that a run agrees with `cubemark grid evaluate`."""
    reply = conversation.ask(first_prompt(conditions, task))
    result, error = result_of(_read(task)[0], reply.text, hit_token_limit=reply.ending == "cut_off")
    if result.answer is not None:
        return Verdict("succeeded", result=result)
    if reply.ending == "complete":
        verdict = Verdict("invalid", failure_name(result), result)
    else:
        verdict = Verdict(reply.ending, reply.ending, result)
    conversation.reject(verdict, ENDING_ERRORS.get(reply.ending) or error or "")
    return verdict


def first_prompt(_conditions: JsonObject, task: Task) -> Prompt:
    return Prompt(user=task.prompt)


def longest_prompts(conditions: JsonObject, task: Task, _longest_reply: int) -> list[Prompt]:
    return [first_prompt(conditions, task)]


def mock_names(_suite: Suite) -> list[str]:
    return ["good", "copy"]


def mock_reply(name: str, _conditions: JsonObject, task: Task) -> str:
    reference, world = _read(task)
    return world.state_text(reference.final if name == "good" else reference.initial)


def _read(task: Task) -> tuple[GridReference, World]:
    reference = GridReference.model_validate(task.reference)
    return reference, World(tuple(reference.shape), tuple(reference.values))


TRACK = Track(LISTING.read, read_suite, first_prompt, longest_prompts, solve, mock_names, mock_reply)
