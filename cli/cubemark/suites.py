"""A suite for outside code: its tasks, the score of a reply, and scene episodes. It needs no server."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from cubemark_generation import local as generation
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Prompt
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_schema.tracks import track_named
from cubemark_tracks.completions import Completion, reply_text
from cubemark_tracks.scoring_rule import Figures, ScoringRule


@dataclass(frozen=True)
class Score:
    score: float
    """From 0 to 1."""
    measures: dict[str, float | None]
    reason: str | None
    """Why it falls short of 1. It may give the answer away, so it is not for the model."""


@dataclass(frozen=True)
class SuiteTask:
    """What a model is asked. Nothing here gives the answer away."""

    id: str
    facets: dict[str, str | int | float]
    """What the task is like, such as its family or level."""
    cluster: str
    """Tasks that are not independent share a cluster."""
    counted: bool
    """Whether the leaderboard's score includes it."""
    _suite: "TaskSource" = field(repr=False, compare=False)

    @property
    def messages(self) -> list[JsonObject]:
        """Chat Completions messages, exactly as a run sends them. Pictures are drawn each time this is read."""
        return _chat_messages(self._suite.first_prompt(self.id))


class TaskSource(ABC):
    """Tasks that can be asked and scored by their ids: a suite, or a training stream."""

    name: str
    track: str
    conditions: JsonObject

    @abstractmethod
    def stored_task(self, task_id: str) -> Task:
        """The task with its reference, which gives the answer away."""

    def score(self, task_id: str, reply: Completion) -> Score:
        """Score a reply as a run or a submission would. No reply raises an error: a useless one scores 0.

        Args:
            task_id: The task that it answers.
            reply: The model's text, or its chat messages. A scene's is a whole program, which is scored by `layout`.

        Raises:
            BadInput: There is no such task, or this suite's answers have no score.
        """
        task, text = self.stored_task(task_id), reply_text(reply)
        if rule := self._rule:
            checked = rule.check(task, text, False)
            figures = rule.figures(checked.result.model_dump())
            return Score(figures.pop("score") or 0.0, figures, checked.reason)
        if track_named(self.track).uses_tools:
            from cubemark.episodes import score_program

            found = score_program(task, text)
            return Score(found.score, dict(found.measures), found.reason)
        raise BadInput(
            f"{self.name} is a {self.track} suite, whose builds have no score. They are ranked by comparison: run it, "
            f"then vote with `cubemark serve`, or have a model vote with `cubemark arena judge {self.name}`."
        )

    def reward(
        self, completions: Sequence[Completion], task_id: Sequence[str], *, partial: bool = False, **_columns: Any
    ) -> list[float]:
        """Each completion's score, as TRL's trainers call a reward function. Other columns are ignored.

        With `partial`, an answer that is nearly right earns part of the reward, where its track measures that.
        """
        if isinstance(completions, str) or isinstance(task_id, str) or len(completions) != len(task_id):
            raise BadInput("Give `completions` and `task_id` as two lists of the same length.")
        keys = ("score", "partial") if partial is True else ("score",)
        return [max(figures.get(key) or 0.0 for key in keys) for figures in map(self._figures, task_id, completions)]

    def partial_reward(self, completions: Sequence[Completion], task_id: Sequence[str], **_columns: Any) -> list[float]:
        """`reward` with partial credit, under a name of its own for a trainer's logs."""
        return self.reward(completions, task_id, partial=True)

    def first_prompt(self, task_id: str) -> Prompt:
        return generation.generation_part(self.track).first_prompt(self.conditions, self.stored_task(task_id))

    def _figures(self, task_id: str, reply: Completion) -> Figures:
        if self._rule and self._rule.quick_figures:
            return self._rule.quick_figures(self.stored_task(task_id), reply_text(reply))
        found = self.score(task_id, reply)
        return {**found.measures, "score": found.score}

    @property
    def _rule(self) -> ScoringRule | None:
        return _rule_of(self.track)


class LoadedSuite(TaskSource):
    """A suite's tasks, in the order in which a run takes them. `load_suite` makes one."""

    def __init__(self, found: SuiteWithTasks) -> None:
        self.name, self.track, self.fingerprint = found.suite.name, found.suite.track, found.suite.fingerprint
        self.conditions = found.suite.conditions
        self._tasks = {task.id: task for task in found.tasks}

    def __repr__(self) -> str:
        return f"<{self.track} suite {self.name}, {len(self):,} tasks>"

    def __len__(self) -> int:
        return len(self._tasks)

    def __iter__(self) -> Iterator[SuiteTask]:
        return iter(self._listed.values())

    def __getitem__(self, task_id: str) -> SuiteTask:
        return self._listed[self.stored_task(task_id).id]

    def episode(self, task_id: str, *, seed: int = 0, vision: bool = True) -> "generation.Episode":
        """Start an attempt at a scene case, with the tools, budget, sandbox and pictures that a run has.

        Args:
            task_id: The case.
            seed: Seeds `rng()` in the agent's programs.
            vision: False withholds the screenshot tool.
        """
        if not track_named(self.track).uses_tools:
            raise BadInput(f"{self.name} is a {self.track} suite, which has no tools. Send each task's `messages`.")
        from cubemark.episodes import open_episode

        return open_episode(self.conditions, self.stored_task(task_id), seed=seed, vision=vision)

    @cached_property
    def _listed(self) -> dict[str, SuiteTask]:
        if not (rule := self._rule):
            return {name: SuiteTask(name, {}, name, True, self) for name in self._tasks}
        places = {name: rule.place(task) for name, task in self._tasks.items()}
        all_count = not any(place.counted for place in places.values())
        return {
            name: SuiteTask(name, dict(place.facets), place.cluster, place.counted or all_count, self)
            for name, place in places.items()
        }

    def stored_task(self, task_id: str) -> Task:
        if not isinstance(task_id, str) or task_id not in self._tasks:
            example = next(iter(self._tasks))
            raise BadInput(f"{self.name} has no task {str(task_id)[:120]!r}. Give a task's `id`, such as {example!r}.")
        return self._tasks[task_id]


def load_suite(name_or_file: str | Path) -> LoadedSuite:
    """Load a suite, to ask its tasks of a model and score the replies in your own code.

        suite = cubemark.load_suite("grid-quick")
        scores = [suite.score(task.id, my_model(task.messages)).score for task in suite]

    Args:
        name_or_file: A name from `cubemark suites`, or the path of a suite file. Only a suite that was added to a home
            needs that home.

    Raises:
        BadInput: There is no such suite, or its file cannot be read.
    """
    if generation.is_suite_file(name_or_file):
        return LoadedSuite(generation.read_suite_file(Path(name_or_file)))
    if found := generation.built_in_suite(str(name_or_file)):
        return LoadedSuite(found)
    from cubemark.platform import Platform

    with Platform() as platform:
        found = generation.SuiteCatalog(platform.runtime.database).get(str(name_or_file))
        return LoadedSuite(generation.with_files(platform.runtime.blobs, found))


@cache
def _rule_of(track: str) -> ScoringRule | None:
    rule: ScoringRule | None = track_named(track).part("rule")
    return rule


def _chat_messages(prompt: Prompt) -> list[JsonObject]:
    parts: list[Any] = [{"type": "text", "text": prompt.user}]
    for picture in prompt.pictures:
        parts += [{"type": "text", "text": picture.caption}, {"type": "image_url", "image_url": {"url": picture.url}}]
    system: list[JsonObject] = [{"role": "system", "content": prompt.system}] if prompt.system else []
    return [*system, {"role": "user", "content": parts if prompt.pictures else prompt.user}]
