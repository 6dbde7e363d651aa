"""What a track gives the run machinery, which knows nothing else about it."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.models import Prompt, Reply
from cubemark_schema.samples import Outcome
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.suites import Suite, SuiteWithTasks, Task

ENDING_ERRORS = {
    "cut_off": "The reply was cut off at the token limit.",
    "refused": "The model refused.",
    "empty": "The reply was empty.",
    "context_overflow": "The request did not fit in the model's context window.",
}
"""What is recorded of a reply that is not complete."""


@dataclass(frozen=True)
class Verdict:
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
        """What its model was found able to do. Only an `agentic` track's models are probed."""

    def ask(self, prompt: Prompt) -> Reply:
        """The next reply, stored before it is returned."""

    def reject(self, verdict: Verdict, error: str) -> None:
        """Record what was wrong with the latest reply, and the verdict that stands if no other follows."""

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
class Listing:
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
class Track:
    built_in_suites: Callable[[], list[BuiltIn]]
    read_suite: Callable[[JsonObject, Path], tuple[JsonObject, list[Task]]]
    """The conditions and tasks that a suite file's own keys describe. Their paths start from the given folder."""
    first_prompt: Callable[[JsonObject, Task], Prompt]
    longest_prompts: Callable[[JsonObject, Task, int], list[Prompt]]
    """For each call that a sample may make, a prompt as long as it can get when replies have so many characters."""
    solve: Callable[[Runtime, JsonObject, Task, Conversation], Verdict]
    mock_names: Callable[[Suite], list[str]]
    """The mock models that can answer a suite. `good` is always among them."""
    mock_reply: Callable[[str, JsonObject, Task], str]
    agentic: bool = False
    """Its models are probed for tools and vision, and its results are scenes for the scoring service's judge."""
    usd_limit: Callable[[JsonObject], float | None] = lambda _conditions: None
    """The cost at which a sample makes no further call."""
