"""Suites and their tasks."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field

from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.paging import Page

SUITE_NAME_PATTERN = r"^[a-z0-9][a-z0-9._-]{0,63}$"


class Suite(Shape):
    """A named list of tasks under one set of conditions."""

    name: str = Field(pattern=SUITE_NAME_PATTERN)
    track: str
    description: str
    conditions: JsonObject
    conditions_hash: str
    fingerprint: str
    """Hashes the conditions and every task."""
    task_count: int
    private: bool = False
    """Only aggregates of a private suite are public."""
    demo: bool = False
    """Its entrants ship with the product and are not language models."""

    def in_public(self) -> Self:
        """A private suite's conditions are left out, since they may hold its instructions."""
        return self.model_copy(update={"conditions": {}}) if self.private else self


class SuiteList(Page):
    suites: list[Suite]


class PublicTask(Shape):
    id: str
    prompt: str


class PictureLink(Shape):
    caption: str
    url: str
    """A path on the server. A private suite's pictures need the same key as its tasks."""


class BriefedTask(PublicTask):
    brief: str
    """The first message that a run sends. A scene's names its plate and its assets."""
    pictures: list[PictureLink] = Field(default_factory=list)
    """What follows the brief in that message, each picture after its caption."""


class TaskPage(Page):
    fingerprint: str
    tasks: Sequence[BriefedTask | PublicTask]


class Task(Shape):
    """One question, with the parts that only services may see."""

    id: str
    hash: str
    """Covers `prompt` and `reference`, so renaming or regrouping a task keeps its samples and votes."""
    prompt: str
    stratum: str = ""
    """Tasks are ordered so that any first few cover the strata evenly."""
    reference: JsonObject = Field(default_factory=dict)
    """What an answer is checked against. Never public."""
    files: dict[str, bytes] = Field(default_factory=dict, exclude=True, repr=False)
    """Blobs that `reference` refers to, by key. They are stored with the suite, and do not come back with it."""


class SuiteWithTasks(Shape):
    suite: Suite
    tasks: list[Task]
