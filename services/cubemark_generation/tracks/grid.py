"""The grid track in a run: one question, one answer, no tools and no repair."""

from cubemark_generation.tracks.base import Conversation, Track, Verdict
from cubemark_generation.tracks.grid_suites import built_in_suites, read_suite
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject
from cubemark_schema.grid_boards import GridReference, GridResult
from cubemark_schema.models import Prompt
from cubemark_schema.suites import Suite, Task
from cubemark_tracks.grid.scores import answered_state, score_answer
from cubemark_tracks.grid.worlds import World

_ENDINGS = {
    "cut_off": "The reply was cut off at the token limit.",
    "refused": "The model refused.",
    "empty": "The reply was empty.",
    "context_overflow": "The request did not fit in the model's context window.",
}


def solve(_runtime: Runtime, conditions: JsonObject, task: Task, conversation: Conversation) -> Verdict:
    """The text is scored however the reply ended, so that a run agrees with `cubemark grid evaluate`."""
    reply = conversation.ask(first_prompt(conditions, task))
    reference, world = _read(task)
    score = score_answer(
        world, tuple(reference.initial), tuple(reference.final), reply.text, hit_token_limit=reply.ending == "cut_off"
    )
    if (state := answered_state(world, reply.text)) is not None:
        return Verdict("succeeded", result=GridResult(score=score, answer=list(state)))
    # A score is shown in public, and its error may quote the reply.
    result = GridResult(score=score.model_copy(update={"score_error": _public_error(score.valid_json)}), answer=None)
    if reply.ending == "complete":
        verdict = Verdict("invalid", "invalid_state" if score.valid_json else "no_json", result)
    else:
        verdict = Verdict(reply.ending, reply.ending, result)
    conversation.reject(verdict, _ENDINGS.get(reply.ending) or score.score_error or "")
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


def _public_error(valid_json: bool) -> str:
    return "The answer is not a valid state." if valid_json else "The reply does not end with a complete JSON object."


TRACK = Track(built_in_suites, read_suite, first_prompt, longest_prompts, solve, mock_names, mock_reply)
