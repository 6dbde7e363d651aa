"""Two models on every suite that both have results on. The voting service gives the figures that rest on votes."""

import difflib
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.votes import LOAD_TEST_SUITE
from cubemark_schema.boards import NO_JUDGE
from cubemark_schema.comparisons import Comparison, SuiteComparison, SuiteFigures
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.suites import Suite
from cubemark_schema.tracks import Track, track_named
from cubemark_scoring.boards import Boards
from cubemark_scoring.store import EntrantName


@dataclass(frozen=True)
class SharedSuite:
    """A suite in which both entrants have samples."""

    suite: Suite
    a: EntrantName
    b: EntrantName
    task_hashes: frozenset[str]
    """The tasks that both have a sample of."""

    @property
    def track(self) -> Track:
        return track_named(self.suite.track)


class _JudgedFigures(NamedTuple):
    """What the chosen judge says of two entrants on a suite, by scoring their samples and by comparing pairs."""

    scored: SuiteFigures | None = None
    rated: SuiteFigures | None = None


def compare(
    boards: Boards, a: str, b: str, suites: Sequence[str] = (), judge: str | None = None, *, operator: bool = False
) -> Comparison:
    """Only the operator sees their own blind votes, or a comparison on part of a private suite."""
    shared = shared_suites(boards, a, b, suites)
    if not operator:
        # A comparison on a few tasks would tell how a model did on each.
        shared = [each for each in shared if not each.suite.private or len(each.task_hashes) == each.suite.task_count]
        if not shared:
            raise NotFound("On a private suite, only models that have both answered every task can be compared.")
    if judge and not any(each.track.judged or each.track.rated for each in shared):
        raise BadInput("These models share no suite that has a judge. Leave the judge out.")
    judged = [_by_judge(boards, each, judge) if judge else _JudgedFigures() for each in shared]
    if judge and judge != NO_JUDGE and not any(each.scored or each.rated for each in judged):
        for each in shared:
            if each.track.judged:
                boards.judge(each.suite, judge)  # Its error lists the judges that have scored the suite.
        raise NotFound(
            f"No judge named {judge[:80]!r} has compared these models. `cubemark arena judge` has one do so."
        )
    compared = [_compare_on(boards, *each, blind_pass=operator) for each in zip(shared, judged, strict=True)]
    return Comparison(a=shared[0].a.model, b=shared[0].b.model, suites=compared)


def shared_suites(boards: Boards, a: str, b: str, names: Sequence[str] = ()) -> list[SharedSuite]:
    """Find the suites on which both models have samples, or raise `NotFound` if there is none.

    With no `names`, a suite where they meet only because it overlaps another is left out.
    """
    generation = boards.runtime.client(GenerationClient)
    every = [suite for suite in generation.suites() if suite.name != LOAD_TEST_SUITE or suite.name in names]
    entrants = {suite.name: _entrants(boards, suite, a, b) for suite in every}
    labels = {entrant.model for found in entrants.values() for entrant in found}
    a, b = _find_label(a, labels), _find_label(b, labels)
    if a == b:
        raise BadInput(f"{a} is both A and B. Name two models; other settings make another model.")

    shared = []
    for suite in [generation.describe(name) for name in dict.fromkeys(names)] or every:
        found = entrants[suite.name]
        # An entrant whose answers were withdrawn is still listed, with no tasks.
        answered = {each: found[each] or _tasks(boards, suite, each) for each in found if each.model in (a, b)}
        first, second = ([each for each in answered if each.model == label and answered[each]] for label in (a, b))
        tasks: frozenset[str] = frozenset()
        if first and second:
            if len(first + second) > 2:
                raise BadInput(f"One of these names has results of two provenances on {suite.name}. Rename one.")
            tasks = answered[first[0]] & answered[second[0]]
        if tasks:
            shared.append(SharedSuite(suite, first[0], second[0], tasks))
        elif names:
            raise NotFound(f"{a} and {b} have no task of {suite.name} in common. Run both on it.")
    if not shared:
        raise NotFound(f"{a} and {b} have no task in common under the same conditions. Run both on one suite.")
    return shared if names else [each for each in shared if not _is_overlap(each, shared)]


def _entrants(boards: Boards, suite: Suite, a: str, b: str) -> dict[EntrantName, frozenset[str]]:
    """List a suite's entrants. A and B come with their tasks only on a rated suite, where those are cheap to read."""
    if track_named(suite.track).score:
        return dict.fromkeys(boards.entrants(suite), frozenset())
    found = boards.runtime.client(VotingClient).entrants(suite.name, a, b)
    return {EntrantName(each.model, each.provenance): frozenset(each.task_hashes) for each in found}


def _tasks(boards: Boards, suite: Suite, entrant: EntrantName) -> frozenset[str]:
    return frozenset(result.task_hash for result in boards.results(suite, entrant))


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


def _is_overlap(shared: SharedSuite, others: Sequence[SharedSuite]) -> bool:
    """Whether the two meet in this suite only because it shares tasks with one that they ran."""

    def coverage(each: SharedSuite) -> tuple[int, int]:
        return len(each.task_hashes), -each.suite.task_count

    return len(shared.task_hashes) < shared.suite.task_count and any(
        other.suite.conditions_hash == shared.suite.conditions_hash
        and shared.task_hashes <= other.task_hashes
        and coverage(other) > coverage(shared)
        for other in others
    )


def _by_judge(boards: Boards, shared: SharedSuite, judge: str) -> _JudgedFigures:
    """A judge may have worked on only some of the suites that two models share, and in only one of its two ways."""
    scored = rated = None
    if shared.track.judged:
        with suppress(NotFound):
            scored = _scored_figures(boards, shared, judge)
    if shared.track.rated and judge != NO_JUDGE:
        with suppress(NotFound):
            voting = boards.runtime.client(VotingClient)
            rated = voting.compare_by_judge(shared.suite.name, judge, shared.a.model, shared.b.model)
    return _JudgedFigures(scored, rated)


def _compare_on(boards: Boards, shared: SharedSuite, judged: _JudgedFigures, *, blind_pass: bool) -> SuiteComparison:
    """The first measure gives the verdict, so the chosen judge's figures come first and people's votes last."""
    suite, a, b = shared.suite, shared.a, shared.b
    parts = [part for part in judged if part]
    if shared.track.score and not judged.scored:
        parts.append(_scored_figures(boards, shared, None))
    if shared.track.rated:
        parts.append(boards.runtime.client(VotingClient).compare(suite.name, a.model, b.model, blind_pass=blind_pass))
    measures = [measure for part in parts for measure in part.measures]
    notes = [note for part in parts for note in part.notes]
    if a.provenance != b.provenance:
        notes.insert(0, f"A is {a.provenance} and B is {b.provenance}, so their conditions may have differed.")
    return SuiteComparison(
        suite=suite.name,
        track=suite.track,
        task_count=suite.task_count,
        shared_tasks=len(shared.task_hashes),
        provenance_a=a.provenance,
        provenance_b=b.provenance,
        judge=parts[0].judge,
        verdict=measures[0].verdict if measures else "cannot_tell",
        measures=measures,
        notes=notes,
    )


def _scored_figures(boards: Boards, shared: SharedSuite, wanted_judge: str | None) -> SuiteFigures:
    suite, rules = shared.suite, boards.rules(shared.suite.track)
    judge = boards.judge(suite, wanted_judge)
    first, second = (
        rules.counted([result for result in boards.results(suite, entrant) if result.task_hash in shared.task_hashes])
        for entrant in (shared.a, shared.b)
    )
    samples = boards.samples(suite, [*first, *second], judge)
    figures = rules.compare(suite, samples[: len(first)], samples[len(first) :], judge)
    others = [each.name for each in rules.judges(boards.tasks(suite)) if each != judge]
    notes = [f"--judge chooses another judge: {', '.join(others)}."] if others else []
    return figures.model_copy(update={"notes": figures.notes + notes})
