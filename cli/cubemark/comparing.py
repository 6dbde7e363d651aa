"""Two models on every suite that both have results on, as the command and the Python API both ask."""

import difflib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cubemark.platform import LEADERBOARD_SERVICES, Platform
from cubemark_generation.suites.catalog import Catalog
from cubemark_runtime.clients.voting import VotingClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.votes import LOAD_TEST_SUITE
from cubemark_schema.base import Provenance
from cubemark_schema.comparisons import Comparison, Measure, SuiteComparison
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_scoring import store as scoring
from cubemark_scoring.grid.comparison import compare_results
from cubemark_scoring.grid.tasks import GridTask
from cubemark_scoring.scene.boards import SceneBoards
from cubemark_scoring.scene.comparison import judged_measure, partial_measure
from cubemark_scoring.store import Entrant, Result


@dataclass(frozen=True)
class Meeting:
    """A suite in which both entrants have samples."""

    found: SuiteWithTasks
    a: Entrant
    b: Entrant
    shared: frozenset[str]
    """The hashes of the tasks that both have a sample of."""

    @property
    def suite(self) -> Suite:
        return self.found.suite


class _Figures(NamedTuple):
    measures: list[Measure]
    notes: list[str]
    judge: str | None = None


def compare(platform: Platform, a: str, b: str, suites: Sequence[str] = (), judge: str | None = None) -> Comparison:
    meetings = find_meetings(platform, a, b, suites)
    if judge and all(meeting.suite.track != "scene" for meeting in meetings):
        raise BadInput("These models share no scene suite, and no other has a judge. Leave out --judge.")
    compared = [_compare_on(platform.runtime, meeting, judge) for meeting in meetings]
    return Comparison(a=meetings[0].a.model, b=meetings[0].b.model, suites=compared)


def find_meetings(platform: Platform, a: str, b: str, names: Sequence[str] = ()) -> list[Meeting]:
    """At least one. With no `names`, a suite where they meet only by its overlap with another is left out."""
    runtime, catalog = platform.runtime, Catalog(platform.runtime.database)
    platform.worker(*LEADERBOARD_SERVICES).drain()
    every = [suite for suite in catalog.all() if suite.name != LOAD_TEST_SUITE or suite.name in names]
    entrants = {suite.name: _entrants(runtime, suite) for suite in every}
    labels = {entrant.model for found in entrants.values() for entrant in found}
    a, b = _find_label(a, labels), _find_label(b, labels)
    if a == b:
        raise BadInput(f"{a} is both A and B. Name two models; other settings make another model.")

    meetings = []
    for suite in [catalog.describe(name) for name in dict.fromkeys(names)] or every:
        first, second = ([each for each in entrants[suite.name] if each.model == label] for label in (a, b))
        shared: set[str] = set()
        if first and second:
            if len(first + second) > 2:
                raise BadInput(f"One of these names has results of two provenances on {suite.name}. Rename one.")
            found = catalog.get(suite.name)
            shared = {task.hash for task in found.tasks}.intersection(
                *(_tasks_of(runtime, suite, entrant) for entrant in first + second)
            )
        if shared:
            meetings.append(Meeting(found, first[0], second[0], frozenset(shared)))
        elif names:
            raise NotFound(f"{a} and {b} have no task of {suite.name} in common. Run both on it.")
    if not meetings:
        raise NotFound(f"{a} and {b} have no task in common under the same conditions. Run both on one suite.")
    return meetings if names else [meeting for meeting in meetings if not _is_echo(meeting, meetings)]


def _entrants(runtime: Runtime, suite: Suite) -> set[Entrant]:
    if suite.track != "voxel":
        return set(scoring.Store(runtime.database).revisions(suite.conditions_hash))
    return {Entrant(each.model, each.provenance) for each in runtime.client(VotingClient).entrants(suite.name)}


def _tasks_of(runtime: Runtime, suite: Suite, entrant: Entrant) -> set[str]:
    if suite.track != "voxel":
        return {each.task_hash for each in scoring.Store(runtime.database).of_entrant(suite.conditions_hash, entrant)}
    entrants = runtime.client(VotingClient).entrants(suite.name)
    return {task for each in entrants if each.model == entrant.model for task in each.task_hashes}


def _find_label(name: str, labels: Collection[str]) -> str:
    if name in labels:
        return name
    alike = [label for label in labels if label.casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    close = sorted(label for label in labels if name.casefold() in label.casefold())
    close = close[:5] or difflib.get_close_matches(name[:200], labels)
    hint = f"Did you mean {' or '.join(map(repr, close))}?" if close else "`cubemark runs list` shows the models."
    raise NotFound(f"No model named {name[:200]!r} has results here. {hint}")


def _is_echo(meeting: Meeting, meetings: Sequence[Meeting]) -> bool:
    def claim(each: Meeting) -> tuple[int, int]:
        return len(each.shared), -each.suite.task_count

    return len(meeting.shared) < meeting.suite.task_count and any(
        other.suite.conditions_hash == meeting.suite.conditions_hash
        and meeting.shared <= other.shared
        and claim(other) > claim(meeting)
        for other in meetings
    )


def _compare_on(runtime: Runtime, meeting: Meeting, judge: str | None) -> SuiteComparison:
    suite, a, b = meeting.suite, meeting.a, meeting.b
    figures = _TRACKS[suite.track](runtime, meeting, judge)
    return SuiteComparison(
        suite=suite.name,
        track=suite.track,
        task_count=suite.task_count,
        shared_tasks=len(meeting.shared),
        provenance_a=a.provenance,
        provenance_b=b.provenance,
        judge=figures.judge,
        verdict=figures.measures[0].verdict if figures.measures else "cannot_tell",
        measures=figures.measures,
        notes=_provenance_notes(a.provenance, b.provenance) + figures.notes,
    )


def _provenance_notes(a: Provenance, b: Provenance) -> list[str]:
    return [] if a == b else [f"A is {a} and B is {b}, so they may not have worked under the same conditions."]


def _shared_results(runtime: Runtime, meeting: Meeting) -> tuple[list[Result], list[Result]]:
    store, conditions = scoring.Store(runtime.database), meeting.suite.conditions_hash
    first, second = (
        [result for result in store.of_entrant(conditions, entrant) if result.task_hash in meeting.shared]
        for entrant in (meeting.a, meeting.b)
    )
    return first, second


def _grid(runtime: Runtime, meeting: Meeting, _judge: str | None) -> _Figures:
    tasks = {task.hash: GridTask.read(task) for task in meeting.found.tasks if task.hash in meeting.shared}
    return _Figures(compare_results(tasks, *_shared_results(runtime, meeting)), [])


def _scene(runtime: Runtime, meeting: Meeting, wanted: str | None) -> _Figures:
    boards, suite = SceneBoards(runtime), meeting.suite
    tasks, judge = boards.tasks(suite), boards.judge(suite, wanted)
    first, second = (
        [boards.entry(tasks[result.task_hash], result, judge) for result in results]
        for results in _shared_results(runtime, meeting)
    )
    others = [each.name for each in boards.scores.judges(list(tasks)) if each != judge]
    notes = [f"--judge chooses another judge: {', '.join(others)}."] if others else []
    unjudged = sum(entry.summary().partial for entry in first + second)
    if judge and not unjudged:
        return _Figures([judged_measure(first, second)], notes, judge.name)
    lack = f"{judge.name} has not judged {unjudged:,} of these scenes" if judge else "No judge has scored these scenes"
    cure = f"{lack}, so only geometry is compared. `cubemark scene judge {suite.name}` judges them."
    return _Figures([partial_measure(first, second)], [cure, *notes])


def _voxel(runtime: Runtime, meeting: Meeting, _judge: str | None) -> _Figures:
    found = runtime.client(VotingClient).compare(meeting.suite.name, meeting.a.model, meeting.b.model, blind_pass=True)
    return _Figures(found.measures, found.notes, found.judge)


_TRACKS: dict[str, Callable[[Runtime, Meeting, str | None], _Figures]] = {
    "voxel": _voxel,
    "grid": _grid,
    "scene": _scene,
}
