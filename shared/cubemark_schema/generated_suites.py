"""Asking the simulation service for a private suite, and following its work."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from cubemark_schema.base import JsonObject, Message, Shape
from cubemark_schema.paging import Page
from cubemark_schema.puzzle.puzzles import SUITE_LEVELS, FamilyName
from cubemark_schema.suites import SUITE_NAME_PATTERN

SUITE_REQUESTED = "suite_requested"
MAX_SEED = 10**38


class SuiteRequest(Shape):
    name: str = Field(pattern=SUITE_NAME_PATTERN)
    """The new suite's name, in lower case."""
    description: str = Field(default="", max_length=500)
    """It is public, like the name."""
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED, repr=False)
    """Whoever knows it can make the same tasks, so it is never shown. A long one may be sent as a string of digits.
    Without it, a random one is used and forgotten."""


class GridSuiteRequest(SuiteRequest):
    """The options of `cubemark grid generate`, with the same defaults."""

    families: list[str] | None = Field(default=None, min_length=1, max_length=100)
    """Such as `metric_paint` or `paint`. Without it, all are used."""
    shapes: list[list[int]] | None = Field(default=None, min_length=1, max_length=100)
    """Such as `[[8, 8, 8]]`. Without it, they are 16x16, 6x6x7 and 4x4x4x4."""
    history: int | Annotated[list[int], Field(min_length=1, max_length=100)] = 64
    """The longest history, which is also cut at 0, 1, 8, 16, 32 and so on. Or a list of exactly the lengths wanted."""
    trajectories: int = Field(default=8, ge=1)
    """How many for each family, shape and workload."""
    view: Literal["main", "workload", "all"] = "main"
    """Which part of the set to take, as in a suite file."""


class PuzzleSuiteRequest(SuiteRequest):
    """The options of `cubemark puzzle generate`, with the same defaults."""

    families: list[FamilyName] = Field(default=["pack", "pipes"], min_length=1, max_length=100)
    levels: list[int] = Field(default=list(SUITE_LEVELS), min_length=1, max_length=100)
    count: int = Field(default=10, ge=1)
    """How many for each family and level."""


class GeneratedSuite(Shape):
    """How far a request for a suite has got."""

    name: str
    track: str
    state: Literal["queued", "running", "finished", "failed"]
    """Once it is `finished`, the suite can be run and submitted to."""
    progress: float = Field(default=0, ge=0, le=1)
    task_count: int
    fingerprint: str | None = None
    """Set once it is finished."""
    detail: str | None = None
    """Why it failed."""
    warnings: list[str] = Field(default_factory=list)
    requested_at: datetime


class GeneratedSuites(Page):
    suites: list[GeneratedSuite]


class SuiteRequested(Message):
    """The job. It is the only place that holds the seed, and it is deleted when it is done."""

    id: str
    track: str
    request: JsonObject = Field(repr=False)


class SuiteMaterial(Message):
    """What simulation has generated, for generation to store as a private suite."""

    name: str
    track: str
    description: str
    material: JsonObject = Field(repr=False)
    """In the track's own form."""
