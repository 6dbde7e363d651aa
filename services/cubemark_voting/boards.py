"""Keeping boards fresh without making a request wait for a long fit.

A small board takes milliseconds, so the request that finds it out of date fits it. A large one is served from the
stored fit, while a job makes the next. That job repeats for as long as it finds something new.
"""

import time
from collections.abc import Callable
from functools import lru_cache

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.votes import RefitRequested
from cubemark_schema.errors import NotFound, Unavailable
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.fits import Fits, Present
from cubemark_voting.fitting import Fit, Fitter
from cubemark_voting.records import Entry
from cubemark_voting.statistics import Statistics
from cubemark_voting.store import Store

TRACK = "voxel"
LARGE_VOTES = 2000
FIRST_FIT_VOTES = 100_000
"""Up to this, a request makes a large board's first fit itself, having nothing else to serve."""
MIN_REST_SECONDS = 3
REST_PER_FIT_SECOND = 9
"""So that fitting takes at most a tenth of a core, which the all-in-one server shares with its requests."""

_Key = tuple[str, str]


class Boards:
    def __init__(self, runtime: Runtime, clock: Callable[[], float] = time.time) -> None:
        self._generation = runtime.client(GenerationClient)
        self._fits = Fits(runtime, clock)
        self._fitter = Fitter(runtime.database, clock)
        self._store = Store(runtime.database)
        self._clock = clock
        self._entries_at = lru_cache(maxsize=32)(lambda conditions, _revision: self._store.entries(conditions))
        self._latest: dict[_Key, Fit] = {}
        self._stored_at: dict[_Key, float | None] = {}
        self._large: set[_Key] = set()

    def suite(self, name: str) -> SuiteWithTasks:
        # Asked first, since another track's tasks may run to megabytes.
        if (track := self._generation.describe(name).track) != TRACK:
            raise NotFound(f"{name} is a {track} suite, which has no arena. Name a {TRACK} suite.")
        return self._generation.suite(name)

    def statistics(self, suite: SuiteWithTasks, *, current: bool = False) -> Statistics:
        """With `current`, wait for a fit of every vote, however many there are."""
        present = self._fits.present(suite)
        fit, large = self._known_fit(suite, present), self._is_large(suite)
        if fit is None or fit.inputs != present.inputs:
            if current or not large or (fit is None and not self._fits.has_votes(suite, FIRST_FIT_VOTES)):
                fit = self._fit(suite, present, save=large)
            elif (present.requested_until or 0) < self._clock():
                self._fits.request(suite, replacing=present.requested_until)
        if fit is None:
            raise Unavailable(f"The ratings of {suite.suite.name} are being worked out. Try again shortly.", 10)
        board = fit.board
        if fit.inputs.position < present.inputs.position:
            pending = self._fits.votes_since(suite, fit.inputs.position)
            board = board.model_copy(update={"vote_count": board.vote_count + pending, "pending_votes": pending})
        return Statistics(suite, self.entries(suite, present), fit, board, large)

    def entries(self, suite: SuiteWithTasks, present: Present) -> list[Entry]:
        """Those of the suite's present tasks."""
        tasks = {task.hash for task in suite.tasks}
        entries = self._entries_at(suite.suite.conditions_hash, present.inputs.revision)
        return [entry for entry in entries if entry.slot.task_hash in tasks]

    def refit(self, request: RefitRequested) -> None:
        """The job. One whose request has been replaced does nothing, so a suite never has two chains of them."""
        suite = self.suite(request.suite)
        present = self._fits.present(suite)
        if present.requested_until != request.until:
            return
        known = self._known_fit(suite, present)
        if known and known.inputs == present.inputs:
            self._fits.end_requests(suite, replacing=request.until)
        else:
            rest = max(MIN_REST_SECONDS, REST_PER_FIT_SECOND * self._fit(suite, present, save=True).seconds)
            self._fits.request(suite, replacing=request.until, delay=rest)

    def _known_fit(self, suite: SuiteWithTasks, present: Present) -> Fit | None:
        if present.fitted_at != self._stored_at.get(_key(suite)):
            if stored := self._fits.load(suite):
                self._latest[_key(suite)] = stored
            self._stored_at[_key(suite)] = present.fitted_at
        return self._latest.get(_key(suite))

    def _fit(self, suite: SuiteWithTasks, present: Present, *, save: bool) -> Fit:
        fit = self._fitter.fit(suite, present.inputs)
        if save:
            self._fits.save(suite, fit)
            self._stored_at[_key(suite)] = fit.fitted_at
        self._latest[_key(suite)] = fit
        return fit

    def _is_large(self, suite: SuiteWithTasks) -> bool:
        if _key(suite) not in self._large and self._fits.has_votes(suite, LARGE_VOTES):
            self._large.add(_key(suite))
        return _key(suite) in self._large


def _key(suite: SuiteWithTasks) -> _Key:
    return suite.suite.name, suite.suite.conditions_hash
