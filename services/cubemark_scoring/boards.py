"""The leaderboards of every scored track. A row is stored until its entrant has a new result."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar, get_args

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.summaries import Summaries, SummaryId
from cubemark_schema.base import content_hash
from cubemark_schema.boards import NO_JUDGE, BoardPart, Facets, JudgeName, ScoredBoard, ScoredRow, ScoredSample
from cubemark_schema.errors import BadInput, NotFound, Unavailable
from cubemark_schema.paging import Paging
from cubemark_schema.suites import Suite, Task
from cubemark_schema.tracks import Track, track_named
from cubemark_scoring.board_rules import BoardRules, PlacedTask, Tasks
from cubemark_scoring.store import EntrantName, ResultStore, StoredResult
from cubemark_scoring.submissions.store import Submissions
from cubemark_scoring.track_parts import scoring_part
from cubemark_tracks.scored_board import ranked, score_row, slices_of
from cubemark_tracks.sources import RUNS, choose_source

CACHED_SUITES = 32

ValueT = TypeVar("ValueT")
Revisions = Mapping[EntrantName, int]


@dataclass
class _SuiteCache:
    tasks: Tasks = field(default_factory=dict)
    slices: list[Facets] = field(default_factory=list)
    lock: threading.RLock = field(default_factory=threading.RLock)
    """If several requests need the same figures at once, only one computes them."""


class _Place(NamedTuple):
    """What an entrant's row has that depends on the other rows."""

    entrant: EntrantName
    rank: int | None
    on_frontier: bool


class Boards:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.store = ResultStore(runtime.database)
        self.summaries = Summaries(runtime.database, "cubemark_scoring")
        self.rules: Callable[[str], BoardRules] = cache(
            lambda track: scoring_part(track).boards(runtime, track_named(track))
        )
        self._generation = runtime.client(GenerationClient)
        self._caches = lru_cache(CACHED_SUITES)(lambda _name, _fingerprint: _SuiteCache())

    def suite(self, name: str, track: Track | None = None) -> Suite:
        """The suite is fetched every time, so that making it private takes effect at once."""
        suite = self._generation.describe(name)
        if track and suite.track != track.name:
            raise NotFound(f"{name} is a {suite.track} suite. Name a {track.name} suite.")
        if not track_named(suite.track).score:
            raise NotFound(f"{name} is a {suite.track} suite, which is rated by votes and has no scores.")
        return suite

    def tasks(self, suite: Suite) -> Tasks:
        cached = self._cache(suite)
        with cached.lock:
            if not cached.tasks:
                found = self._generation.suite(suite.name)
                if found.suite.fingerprint != suite.fingerprint:
                    raise Unavailable(f"{suite.name} has just changed. Try again.")
                rules = self.rules(suite.track)
                cached.tasks = place_tasks(rules, found.tasks)
                cached.slices = slices_of([each.place.facets for each in cached.tasks.values()], rules.track.breakdowns)
            return cached.tasks

    def task(self, suite: Suite, task_id: str) -> PlacedTask:
        if found := next((each for each in self.tasks(suite).values() if each.task.id == task_id), None):
            return found
        noun = track_named(suite.track).task_noun
        raise NotFound(f"{suite.name} has no {noun} {task_id[:120]!r}. /api/v1/suites/{suite.name}/tasks lists them.")

    def judge(self, suite: Suite, wanted: str | None) -> JudgeName | None:
        """Find a judge by its id or name. The default is the judge that has scored most of the suite's samples."""
        rules = self.rules(suite.track)
        if wanted and not rules.track.judged:
            raise BadInput(f"{suite.name} is a {suite.track} suite, which has no judge. Leave the judge out.")
        judges = rules.judges(self.tasks(suite)) if rules.track.judged else []
        found = next((judge for judge in judges if not wanted or wanted in (judge.id, judge.name)), None)
        if wanted and wanted != NO_JUDGE and not found:
            known = ", ".join(judge.name for judge in judges) or "none"
            raise NotFound(f"No judge {wanted[:80]!r} has scored {suite.name}. Those that have: {known}.")
        return found

    def entrants(self, suite: Suite) -> list[EntrantName]:
        """The entrants with a result under the suite's conditions, though perhaps on none of its tasks."""
        return sorted(self.store.revisions(suite.conditions_hash))

    def results(self, suite: Suite, entrant: EntrantName) -> list[StoredResult]:
        """An entrant's results, in the order of the suite's tasks. They come from its runs, or from one submission."""
        found = self._in_order(suite, self.store.of_entrant(suite.conditions_hash, entrant))
        source = choose_source(suite.name, ((each.source, each.finished_at) for each in found))
        return [each for each in found if each.source == source]

    def results_of_model(self, suite: Suite, model: str | None) -> list[StoredResult]:
        """One model's results, or every model's, in the order of the suite's tasks."""
        entrants = [entrant for entrant in self.entrants(suite) if model in (None, entrant.model)]
        results = [result for entrant in entrants for result in self.results(suite, entrant)]
        if model and not results:
            raise NotFound(f"{model[:80]!r} has no results on {suite.name}. Its leaderboard lists those that do.")
        return self._in_order(suite, results)

    def results_of_task(self, suite: Suite, task: PlacedTask) -> list[StoredResult]:
        return self._of_tasks(suite, [task.task.hash])

    def page_of_results(self, suite: Suite, model: str | None, paging: Paging) -> tuple[list[StoredResult], bool]:
        """A part of `results_of_model`, and whether more follow. Everyone's are read only for the page's tasks."""
        if model:
            results = self.results_of_model(suite, model)
            return results[paging.offset : paging.end], paging.end < len(results)
        counts = self._counts(suite)
        wanted, skipped, total = [], 0, 0
        for task_hash in self.tasks(suite):
            first, total = total, total + counts.get(task_hash, 0)
            if total <= paging.offset:
                skipped = total
            elif first < min(total, paging.end):
                wanted.append(task_hash)
        return self._of_tasks(suite, wanted)[paging.offset - skipped : paging.end - skipped], paging.end < total

    def of_entrants(
        self, suite: Suite, name: str, shape: Any, compute: Callable[[EntrantName], ValueT], revisions: Revisions
    ) -> dict[EntrantName, ValueT]:
        """A stored summary for each of these entrants. Read `revisions` first: a later result is then never missed."""
        wanted = {
            entrant: SummaryId(
                f"{suite.conditions_hash}/{entrant.provenance}/{entrant.model}",
                f"{suite.name} {name}",
                f"{suite.fingerprint} {revision}",
            )
            for entrant, revision in revisions.items()
        }
        with self._cache(suite).lock:
            return self.summaries.get_many(wanted, shape, compute)

    def of_suite(
        self, suite: Suite, name: str, shape: Any, compute: Callable[[], ValueT], revisions: Revisions | None = None
    ) -> ValueT:
        """A stored summary of every entrant's results."""
        known = self.store.revisions(suite.conditions_hash) if revisions is None else revisions
        version = content_hash([suite.fingerprint, repr(sorted((*entrant, at) for entrant, at in known.items()))])
        with self._cache(suite).lock:
            return self.summaries.get(SummaryId(suite.conditions_hash, f"{suite.name} {name}", version), shape, compute)

    def samples(self, suite: Suite, results: Sequence[StoredResult], judge: JudgeName | None) -> list[ScoredSample]:
        return scored_samples(self.rules(suite.track), self.tasks(suite), results, judge)

    def board(self, suite: Suite, judge: JudgeName | None, part: BoardPart) -> ScoredBoard:
        """Only the rows that `part` asks for are read. Their ranks are those on the whole board."""
        rules, tasks = self.rules(suite.track), self.tasks(suite)
        revisions = self.store.revisions(suite.conditions_hash)
        places = [
            place
            for place in self._ranking(suite, judge, revisions)
            if part.provenance in (None, place.entrant.provenance)
            and part.model in (None, place.entrant.model)
            and (place.rank or not part.ranked)
        ]
        shown = places[part.offset :][: part.limit]
        rows = self._rows(suite, judge, {entrant: revisions[entrant] for entrant, *_ in shown})
        sources = {entrant.model: source for entrant, source in self._sources(suite, revisions).items()}
        submitted = Submissions(self.runtime.database).standing(suite.name, suite.conditions_hash, sources)
        common = suite.model_dump(include={"track", "description", "fingerprint", "private", "demo", "task_count"}) | {
            "suite": suite.name,
            "score_name": rules.score_name(judge),
            "judge": judge,
            "judges": rules.judges(tasks),
            "rows": [
                row.model_copy(update={"rank": rank, "on_frontier": on_frontier})
                for entrant, rank, on_frontier in shown
                if (row := rows[entrant])
            ],
            "entrant_count": len(places),
            "submitted": [entry for entry in submitted if part.provenance in (None, entry.provenance)],
        }
        return rules.board(common, tasks)

    def update_summaries(self, suite: Suite) -> None:
        """Store what the suite's pages show by default, if it is missing or out of date."""
        if revisions := self.store.revisions(suite.conditions_hash):
            self._ranking(suite, self.judge(suite, None), revisions)
            self._counts(suite)
            scoring_part(suite.track).summarise(self, suite)

    def _cache(self, suite: Suite) -> _SuiteCache:
        return self._caches(suite.name, suite.fingerprint)

    def _counts(self, suite: Suite) -> dict[str, int]:
        """How many results each task has."""

        def count() -> dict[str, int]:
            return self.store.count_by_task(suite.conditions_hash, self._sources(suite))

        return self.of_suite(suite, "counts", dict[str, int], count)

    def _ranking(self, suite: Suite, judge: JudgeName | None, revisions: Revisions) -> list[_Place]:
        def rank() -> list[_Place]:
            rows = ranked(filter(None, self._rows(suite, judge, revisions).values()))
            return [_Place(EntrantName(row.model, row.provenance), row.rank, row.on_frontier) for row in rows]

        return self.of_suite(suite, f"ranking {judge_key(judge)}", list[_Place], rank, revisions) if revisions else []

    def _rows(self, suite: Suite, judge: JudgeName | None, revisions: Revisions) -> dict[EntrantName, ScoredRow | None]:
        """Each entrant's row before ranking, or None if it has no result on the suite's tasks."""
        [shape] = get_args(resolve_name(track_named(suite.track).board_shape).model_fields["rows"].annotation)
        name = f"row {judge_key(judge)}"
        return self.of_entrants(suite, name, shape | None, lambda entrant: self._row(suite, entrant, judge), revisions)

    def _sources(self, suite: Suite, revisions: Revisions | None = None) -> dict[EntrantName, str]:
        """The source of each rescored entrant's results on a suite. Every other entrant has only runs."""

        def source_of(entrant: EntrantName) -> str | None:
            return next((result.source for result in self.results(suite, entrant)), None)

        known = self.store.revisions(suite.conditions_hash) if revisions is None else revisions
        rescored = {entrant: revision for entrant, revision in known.items() if entrant.provenance == "rescored"}
        found = self.of_entrants(suite, "source", str | None, source_of, rescored)
        return {entrant: source for entrant, source in found.items() if source is not None}

    def _of_tasks(self, suite: Suite, task_hashes: Sequence[str]) -> list[StoredResult]:
        sources, found = self._sources(suite), self.store.of_tasks(suite.conditions_hash, task_hashes)
        return self._in_order(suite, [each for each in found if each.source == sources.get(each.entrant, RUNS)])

    def _row(self, suite: Suite, entrant: EntrantName, judge: JudgeName | None) -> ScoredRow | None:
        rules, tasks = self.rules(suite.track), self.tasks(suite)
        if not (results := self.results(suite, entrant)):
            return None
        results = list(rules.counted(results))
        row = score_row(self.samples(suite, results, judge), len(tasks), self._cache(suite).slices)
        return rules.extend_row(row, tasks, results, judge)

    def _in_order(self, suite: Suite, results: Sequence[StoredResult]) -> list[StoredResult]:
        positions = {task_hash: position for position, task_hash in enumerate(self.tasks(suite))}
        return sorted((each for each in results if each.task_hash in positions), key=lambda r: positions[r.task_hash])


def judge_key(judge: JudgeName | None) -> str:
    return judge.id if judge else NO_JUDGE


def place_tasks(rules: BoardRules, tasks: Sequence[Task]) -> Tasks:
    places = [rules.place(task) for task in tasks]
    if not any(place.counted for place in places):
        places = [replace(place, counted=True) for place in places]
    return {
        task.hash: PlacedTask(task.model_copy(update={"prompt": ""}), place)
        for task, place in zip(tasks, places, strict=True)
    }


def scored_samples(
    rules: BoardRules, tasks: Tasks, results: Sequence[StoredResult], judge: JudgeName | None
) -> list[ScoredSample]:
    samples = []
    for result, figures in zip(results, rules.figures(tasks, results, judge), strict=True):
        placed = tasks[result.task_hash]
        samples.append(
            ScoredSample(
                task_id=placed.task.id,
                task_hash=result.task_hash,
                model=result.entrant.model,
                provenance=result.entrant.provenance,
                repeat=result.repeat,
                outcome=result.outcome,
                cost_usd=result.cost_usd,
                score=figures.pop("score"),
                measures=figures,
                **vars(placed.place),
            )
        )
    return samples
