"""What a track gives the run machinery, which knows nothing else about it."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Prompt, Reply, ToolOutput
from cubemark_schema.samples import Outcome
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.suites import Suite, SuiteWithTasks, Task
from cubemark_tracks.scoring_rule import ScoringRule

ENDING_ERRORS = {
    "cut_off": "The reply was cut off at the token limit.",
    "refused": "The model refused.",
    "empty": "The reply was empty.",
    "context_overflow": "The request did not fit in the model's context window.",
}
"""What is recorded of a reply that is not complete."""


class BadInputAt(BadInput):
    """A fault at one place in a suite file. The reader of the file adds the line."""

    def __init__(self, place: Sequence[str | int], message: str) -> None:
        """`place` has the keys and indexes that lead there, such as `["puzzles", 2, "size"]`."""
        super().__init__(message)
        self.place = place


@dataclass(frozen=True)
class SampleVerdict:
    outcome: Outcome
    failure: str | None = None
    result: Shape | None = None


class Conversation(Protocol):
    """A sample's exchanges with its model. Replies that were already paid for are replayed, in order.

    A track therefore writes a plain loop, and gets resuming and rescoring without doing anything.
    """

    @property
    def seed(self) -> int:
        """The same each time that this sample is worked on."""

    @property
    def abilities(self) -> Abilities:
        """What its model was found able to do. Models are probed only for a track that uses tools."""

    def ask(self, prompt: Prompt) -> Reply:
        """The next reply, stored before it is returned."""

    def reject(self, verdict: SampleVerdict, error: str) -> None:
        """Record what was wrong with the latest reply, and the verdict that stands if no other follows."""

    def told(self, outputs: Sequence[ToolOutput]) -> None:
        """Say what came of the latest reply's tool calls, for whoever reads the conversation back."""

    def remember(self, work: Callable[[], bytes]) -> bytes:
        """The next piece of work's result, done once and replayed like a reply. Rescoring does it again."""


@dataclass(frozen=True)
class BuiltIn:
    """A suite that ships with the product. Listing it must be quick; `load` may take longer."""

    suite: Suite
    load: Callable[[], SuiteWithTasks]

    @classmethod
    def ready(cls, found: SuiteWithTasks) -> "BuiltIn":
        return cls(found.suite, lambda: found)


@dataclass(frozen=True)
class SuiteListing:
    """A file of built-in suites without their tasks, for a track whose tasks take long to make."""

    file: Path
    names: Collection[str]
    load: Callable[[str], SuiteWithTasks]

    def read(self) -> list[BuiltIn]:
        listed = map(Suite.model_validate, json.loads(self.file.read_bytes()))
        return [BuiltIn(suite, partial(self.load, suite.name)) for suite in listed]

    def write(self) -> None:
        """Bring the file up to date."""
        listed = [self.load(name).suite.model_dump() for name in self.names]
        self.file.write_text(json.dumps(listed, indent=2) + "\n", encoding="utf-8")


@dataclass(frozen=True)
class GenerationPart:
    built_in_suites: Callable[[], list[BuiltIn]]
    read_suite: Callable[[JsonObject, Path], tuple[JsonObject, list[Task]]]
    """The conditions and tasks that a suite file's own keys describe. Their paths start from the given folder."""
    first_prompt: Callable[[JsonObject, Task], Prompt]
    solve: Callable[[Runtime, JsonObject, Task, Conversation], SampleVerdict]
    """For a track that has a scoring rule and is answered in one reply, this is `ask_once`."""
    mock_names: Callable[[Suite], list[str]]
    """The mock models that can answer a suite. `good` is always among them."""
    mock_reply: Callable[[str, JsonObject, Task], str]
    later_prompts: Callable[[JsonObject, Task, int], list[Prompt]] = lambda _conditions, _task, _longest_reply: []
    """For each further call that a sample may make, its longest prompt when replies have so many characters."""
    usd_limit: Callable[[JsonObject], float | None] = lambda _conditions: None
    """The cost at which a sample makes no further call."""
    recognise_file: Callable[[JsonObject, Path], JsonObject | None] = lambda _document, _path: None
    """For a file that names no track but is plainly this track's, the same file as a suite."""
    captions: Callable[[Task], Sequence[str]] = lambda _task: ()
    """One for each picture in a task's first prompt, found without drawing any. Such a task's `prompt` is the whole
    text that is sent, and only a model that can see may attempt it."""
    file_keys: Callable[[Task], Sequence[str]] = lambda _task: ()
    """The blobs that a task's reference refers to."""
    read_generated: Callable[[JsonObject], tuple[JsonObject, list[Task]]] | None = None
    """The conditions and tasks of a suite that the track's part in the simulation service has generated."""

    def longest_prompts(self, conditions: JsonObject, task: Task, longest_reply: int) -> list[Prompt]:
        """One for each call that a sample may make."""
        return [self.first_prompt(conditions, task), *self.later_prompts(conditions, task, longest_reply)]


def ask_once(
    rule: ScoringRule, first_prompt: Callable[[JsonObject, Task], Prompt]
) -> Callable[[Runtime, JsonObject, Task, Conversation], SampleVerdict]:
    """One question and one answer, with no tools and no repair."""

    def solve(_runtime: Runtime, conditions: JsonObject, task: Task, conversation: Conversation) -> SampleVerdict:
        # The text is scored however the reply ended, so that a run agrees with a submission of the same text.
        reply = conversation.ask(first_prompt(conditions, task))
        checked = rule.check(task, reply.text, reply.ending == "cut_off")
        if checked.failure is None:
            return SampleVerdict("succeeded", result=checked.result)
        if reply.ending == "complete":
            verdict = SampleVerdict("invalid", checked.failure, checked.result)
        else:
            verdict = SampleVerdict(reply.ending, reply.ending, checked.result)
        conversation.reject(verdict, ENDING_ERRORS.get(reply.ending) or checked.reason or "")
        return verdict

    return solve
