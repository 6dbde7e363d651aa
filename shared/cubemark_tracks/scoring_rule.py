"""How a track scores one reply. Runs, submissions, leaderboards and `load_suite` all go through this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.suites import Task

Figures = dict[str, float | None]
"""A sample's `score`, from 0 to 1, and its track's measures, by key."""


@dataclass(frozen=True)
class CheckedReply:
    result: Shape
    """What is stored of it. It is shown in public, so it must not quote the reply or give the solution away."""
    failure: str | None = None
    """Set if the reply held no usable answer, right or wrong. It is a name, such as `no_json`."""
    reason: str | None = None
    """Why it falls short of a full score. It may quote the reply."""


@dataclass(frozen=True)
class TaskPlace:
    """Where a task stands in its suite's design."""

    cluster: str
    """Tasks that are not independent, such as the prefixes of one trajectory, share a cluster."""
    stratum: str = ""
    """Clusters that were drawn in the same way share a stratum."""
    facets: Mapping[str, str | int | float] = field(default_factory=dict)
    counted: bool = True
    """Whether it is part of the headline score. In a suite with no such task, all are."""


@dataclass(frozen=True)
class ScoringRule:
    name: str
    """Receipts name it, so any change that could move a score needs a new name."""
    check: Callable[[Task, str | None, bool], CheckedReply]
    """Takes the task, the reply (None if it is missing) and whether the reply was cut off. No reply makes it raise."""
    figures: Callable[[JsonObject], Figures]
    """Reads the figures from a stored result."""
    place: Callable[[Task], TaskPlace] = lambda task: TaskPlace(task.hash)
    earlier: Sequence["ScoringRule"] = ()
    """The rules that earlier releases named in their receipts."""
    quick_figures: Callable[[Task, str], Figures] | None = None
    """For trainers: the same `score` and `partial` as `check` leads to, without the work of the other measures."""


def seed_of(task: Task) -> int:
    """Fixed by the task, so that anybody who runs the same program gets the same result."""
    return int(task.hash[:7], 16)
