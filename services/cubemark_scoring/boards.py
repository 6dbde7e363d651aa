"""The leaderboards of every scored track. A row is worked out again only when its entrant has a new result."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import Provenance
from cubemark_schema.boards import NO_JUDGE, Facets, JudgeName, ScoredBoard, ScoredRow, ScoredSample
from cubemark_schema.errors import BadInput, NotFound, Unavailable
from cubemark_schema.suites import Suite, Task
from cubemark_schema.tracks import Track, track_named
from cubemark_scoring.board_rules import BoardRules, PlacedTask, Tasks
from cubemark_scoring.store import EntrantName, Store, StoredResult
from cubemark_scoring.submissions.store import Submissions
from cubemark_scoring.track_parts import scoring_part
from cubemark_tracks.scored_board import ranked, score_row, slices_of
from cubemark_tracks.sources import RUNS, choose_source

CACHED_SUITES = 32


@dataclass
class _SuiteCache:
    tasks: Tasks = field(default_factory=dict)
    slices: list[Facets] = field(default_factory=list)
    rows: dict[tuple[EntrantName, JudgeName | None], tuple[int, ScoredRow | None]] = field(default_factory=dict)
    """Each with the revision that it was worked out at. None if the entrant has no result on these tasks."""
    sources: dict[EntrantName, tuple[int, str | None]] = field(default_factory=dict)
    """Where each rescored entrant's results come from, with the revision that this was worked out at."""
    lock: threading.RLock = field(default_factory=threading.RLock)
    """If many ask at once, only one computes."""


class Boards:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.store = Store(runtime.database)
        self.rules: Callable[[str], BoardRules] = cache(
            lambda track: scoring_part(track).boards(runtime, track_named(track))
        )
        self._generation = runtime.client(GenerationClient)
        self._cache: Callable[[Suite], _SuiteCache] = lambda suite: self._caches(suite.name, suite.fingerprint)
        self._caches = lru_cache(CACHED_SUITES)(lambda _name, _fingerprint: _SuiteCache())

    def suite(self, name: str, track: Track | None = None) -> Suite:
        """Fetched every time, so that a suite that turns private does so at once."""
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
        """By its id or name. By default, the one that has scored most of the suite's samples."""
        rules = self.rules(suite.track)
        if wanted and not rules.track.judged:
            raise BadInput(f"{suite.name} is a {suite.track} suite, which has no judge. Leave the judge out.")
        judges = rules.judges(self.tasks(suite))
        found = next((judge for judge in judges if not wanted or wanted in (judge.id, judge.name)), None)
        if wanted and wanted != NO_JUDGE and not found:
            known = ", ".join(judge.name for judge in judges) or "none"
            raise NotFound(f"No judge {wanted[:80]!r} has scored {suite.name}. Those that have: {known}.")
        return found

    def entrants(self, suite: Suite) -> list[EntrantName]:
        """Those with a result under the suite's conditions, though perhaps on none of its tasks."""
        return sorted(self.store.revisions(suite.conditions_hash))

    def results(self, suite: Suite, entrant: EntrantName) -> list[StoredResult]:
        """In the order of the suite's tasks. They come from the entrant's runs, or from one submission."""
        found = self._in_order(suite, self.store.of_entrant(suite.conditions_hash, entrant))
        source = choose_source(suite.name, ((each.source, each.finished_at) for each in found))
        return [each for each in found if each.source == source]

    def results_of_model(self, suite: Suite, model: str | None) -> list[StoredResult]:
        """One model's, or everyone's, in the order of the suite's tasks."""
        entrants = [entrant for entrant in self.entrants(suite) if model in (None, entrant.model)]
        results = [result for entrant in entrants for result in self.results(suite, entrant)]
        if model and not results:
            raise NotFound(f"{model[:80]!r} has no results on {suite.name}. Its leaderboard lists those that do.")
        return self._in_order(suite, results)

    def results_of_task(self, suite: Suite, task: PlacedTask) -> list[StoredResult]:
        sources, found = self._sources(suite), self.store.of_task(suite.conditions_hash, task.task.hash)
        return [each for each in found if each.source == sources.get(each.entrant, RUNS)]

    def samples(self, suite: Suite, results: Sequence[StoredResult], judge: JudgeName | None) -> list[ScoredSample]:
        return scored_samples(self.rules(suite.track), self.tasks(suite), results, judge)

    def board(self, suite: Suite, judge: JudgeName | None = None, provenance: Provenance | None = None) -> ScoredBoard:
        """With a `provenance`, only those entrants are listed. Their ranks stay the same."""
        rules, tasks = self.rules(suite.track), self.tasks(suite)
        rows = ranked(self._rows(suite, judge))
        sources = {entrant.model: source for entrant, source in self._sources(suite).items()}
        submitted = Submissions(self.runtime.database).standing(suite.name, suite.conditions_hash, sources)
        common = suite.model_dump(include={"track", "description", "fingerprint", "private", "demo", "task_count"}) | {
            "suite": suite.name,
            "score_name": rules.score_name(judge),
            "judge": judge,
            "judges": rules.judges(tasks),
            "rows": [row for row in rows if provenance in (None, row.provenance)],
            "submitted": [entry for entry in submitted if provenance in (None, entry.provenance)],
        }
        return rules.board(common, tasks)

    def _rows(self, suite: Suite, judge: JudgeName | None) -> list[ScoredRow]:
        cached, rows = self._cache(suite), []
        with cached.lock:
            # Revisions are read before results: a result that lands in between costs a computation, and is not lost.
            for entrant, revision in self.store.revisions(suite.conditions_hash).items():
                known_at, row = cached.rows.get((entrant, judge), (None, None))
                if known_at != revision:
                    row = self._row(suite, entrant, judge)
                    cached.rows[entrant, judge] = revision, row
                rows += [row] if row else []
        return rows

    def _sources(self, suite: Suite) -> dict[EntrantName, str]:
        """The source of each rescored entrant's results on a suite. Every other entrant has only runs."""
        cached = self._cache(suite)
        with cached.lock:
            for entrant, revision in self.store.revisions(suite.conditions_hash).items():
                if entrant.provenance == "rescored" and cached.sources.get(entrant, (None, None))[0] != revision:
                    cached.sources[entrant] = revision, next((r.source for r in self.results(suite, entrant)), None)
            return {entrant: source for entrant, (_, source) in cached.sources.items() if source is not None}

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
