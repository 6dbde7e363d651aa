"""Serving boards that are fresh, without making a request wait for a long fit.

A small board takes milliseconds, so the request that finds it out of date fits it. A large board is served from its
stored snapshot, while a job makes the next. That job repeats for as long as it finds something new.
"""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.archives import source_of
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.rulings import Ruling, VoterReport
from cubemark_schema.arena.votes import ArenaSuite, RefitRequested
from cubemark_schema.errors import NotFound, Unavailable
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_schema.tracks import TRACKS
from cubemark_voting.entries import ArenaEntry, EntryStore, withdrawn_ids
from cubemark_voting.log.pools import pool_of
from cubemark_voting.log.reading import CachedVotes, count_votes_since, has_votes
from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rating.pairing import count_pairs
from cubemark_voting.rulings import Rulings
from cubemark_voting.snapshots import BoardState, Snapshot, SnapshotMaker, SnapshotStore

LARGE_VOTES = 2000
INLINE_FIT_VOTES = 100_000
"""Up to this many votes, a request fits a large board itself if it has no snapshot, or none since the last ruling."""
MIN_REST_SECONDS = 3
REST_PER_FIT_SECOND = 9
"""Fitting then takes at most a tenth of a core, which the all-in-one server shares with its requests."""

_Key = tuple[str, str]


class Board(NamedTuple):
    """A suite's entries and its latest snapshot. Every figure that is reported of people's votes comes from here."""

    suite: SuiteWithTasks
    entries: list[ArenaEntry]
    """The entries on the suite's present tasks."""
    snapshot: Snapshot
    leaderboard: RatedLeaderboard
    """The snapshot's leaderboard, with a `vote_count` that includes the votes cast since."""
    large: bool

    def can_show_name(self, model: str, build_id: str | None, blind_votes: int) -> bool:
        """Whether a build has had enough blind votes to be shown with its model's name. A failure always can be."""
        return build_id is None or self.snapshot.build_votes.get(model, {}).get(build_id, 0) >= blind_votes


class _PresentEntries(NamedTuple):
    version: tuple[str, int, int]
    entries: list[ArenaEntry]
    entrant_count: int
    pair_count: int


class RatedBoards:
    def __init__(self, runtime: Runtime, clock: Callable[[], float] = time.time) -> None:
        self._generation = runtime.client(GenerationClient)
        self._database = runtime.database
        self._snapshots = SnapshotStore(runtime, clock)
        self._maker = SnapshotMaker(runtime.database, clock)
        self._clock = clock
        self._entries: dict[str, _PresentEntries] = {}
        self._latest: dict[_Key, Snapshot] = {}
        self._stored_at: dict[_Key, float | None] = {}
        self._large: set[_Key] = set()

    def suite(self, name: str) -> SuiteWithTasks:
        # The track is checked first, since another track's tasks may run to megabytes.
        check_rated(self._generation.describe(name))
        return self._generation.suite(name)

    def get(self, suite: SuiteWithTasks, *, current: bool = False) -> Board:
        """With `current`, wait for a fit of every vote, however many there are."""
        state = self._snapshots.state(suite)
        snapshot, large = self._latest_snapshot(suite, state), self._is_large(suite)
        if snapshot is None or snapshot.inputs != state.inputs:
            urgent = snapshot is None or snapshot.inputs.ruling_count < state.inputs.ruling_count
            if current or not large or (urgent and not has_votes(self._database, suite, INLINE_FIT_VOTES)):
                snapshot = self._make_snapshot(suite, state, save=large)
            elif (state.requested_until or 0) < self._clock():
                self._snapshots.request_refit(suite, replacing=state.requested_until)
        if snapshot is None:
            raise Unavailable(f"The ratings of {suite.suite.name} are being worked out. Try again shortly.", 10)
        leaderboard = snapshot.board
        if snapshot.inputs.is_behind(state.inputs):
            leaderboard = leaderboard.model_copy(update={"up_to_date": False})
        if snapshot.inputs.last_vote_id < state.inputs.last_vote_id:
            pending = count_votes_since(self._database, suite, snapshot.inputs.last_vote_id)
            counts = {"vote_count": leaderboard.vote_count + pending, "pending_votes": pending}
            leaderboard = leaderboard.model_copy(update=counts)
        return Board(suite, self.entries(suite), snapshot, leaderboard, large)

    def entries(self, suite: SuiteWithTasks) -> list[ArenaEntry]:
        """The entries on the suite's present tasks."""
        return self._present_entries(suite.suite, lambda: suite).entries

    def describe(self, suite: Suite) -> ArenaSuite:
        """A suite's tasks may be large, so they are fetched only when its entries have changed."""
        present = self._present_entries(suite, lambda: self._generation.suite(suite.name))
        return ArenaSuite(
            **suite.model_dump(include={"name", "track", "description", "demo", "task_count"}),
            entrant_count=present.entrant_count,
            pair_count=present.pair_count,
        )

    def refit(self, request: RefitRequested) -> None:
        """Run the refit job. A job whose request has been replaced does nothing, so a suite has one chain of jobs."""
        suite = self.suite(request.suite)
        state = self._snapshots.state(suite)
        if state.requested_until != request.until:
            return
        latest = self._latest_snapshot(suite, state)
        if latest and latest.inputs == state.inputs:
            self._snapshots.clear_request(suite, replacing=request.until)
        else:
            rest = max(MIN_REST_SECONDS, REST_PER_FIT_SECOND * self._make_snapshot(suite, state, save=True).seconds)
            self._snapshots.request_refit(suite, replacing=request.until, delay=rest)

    def _present_entries(self, suite: Suite, with_tasks: Callable[[], SuiteWithTasks]) -> _PresentEntries:
        revision, ruling_count = self._snapshots.entries_version(suite)
        version = suite.fingerprint, revision, ruling_count
        if not revision:
            return _PresentEntries(version, [], 0, 0)
        if suite.name not in self._entries or self._entries[suite.name].version != version:
            found, exclusions = with_tasks(), Rulings(self._database).exclusions()
            tasks, stored = {task.hash for task in found.tasks}, EntryStore(self._database)
            entries = [entry for entry in stored.entries(found, exclusions.archives) if entry.task_hash in tasks]
            pairs = count_pairs(entry for entry in entries if entry.slot.model not in exclusions.models)
            self._entries[suite.name] = _PresentEntries(version, entries, len({e.slot.model for e in entries}), pairs)
        return self._entries[suite.name]

    def _latest_snapshot(self, suite: SuiteWithTasks, state: BoardState) -> Snapshot | None:
        if state.stored_at != self._stored_at.get(_key(suite)):
            if stored := self._snapshots.load(suite):
                self._latest[_key(suite)] = stored
            self._stored_at[_key(suite)] = state.stored_at
        return self._latest.get(_key(suite))

    def _make_snapshot(self, suite: SuiteWithTasks, state: BoardState, *, save: bool) -> Snapshot:
        snapshot = self._maker.make(suite, state.inputs)
        if save:
            self._snapshots.save(suite, snapshot)
            self._stored_at[_key(suite)] = snapshot.fitted_at
        self._latest[_key(suite)] = snapshot
        return snapshot

    def _is_large(self, suite: SuiteWithTasks) -> bool:
        if _key(suite) not in self._large and has_votes(self._database, suite, LARGE_VOTES):
            self._large.add(_key(suite))
        return _key(suite) in self._large


def check_rated(suite: Suite) -> None:
    if not TRACKS[suite.track].rated:
        rated = " or ".join(name for name, track in TRACKS.items() if track.rated)
        raise NotFound(f"{suite.name} is a {suite.track} suite, which has no arena. Name a {rated} suite.")


def counted_votes(runtime: Runtime, board: Board) -> VoteLog:
    """Read exactly the votes that a board's snapshot counted, as the anonymised export gives them.

    A block count beside a model's name would give away a build that is still blind, so such counts are left unknown.
    """
    suite, inputs = board.suite.suite, board.snapshot.inputs
    cached = CachedVotes(runtime.database, pool_of(suite.name, suite.conditions_hash), suite.name)
    cached.read_until(inputs.last_vote_id)
    contenders = EntryStore(runtime.database).contenders(suite.conditions_hash)
    for number, each in contenders.items():
        if not board.can_show_name(each.side.model, each.side.build_id, runtime.settings.blind_votes):
            contenders[number] = each._replace(side=each.side.model_copy(update={"block_count": 0}))
    exclusions = Rulings(runtime.database).exclusions(inputs.ruling_count)
    withdrawn = withdrawn_ids(contenders, EntryStore(runtime.database).entries(board.suite), exclusions.archives)
    stored = cached.on_board(contenders, board.snapshot.prompts, withdrawn)
    return cached.vote_log(contenders, stored & ~cached.excluded(exclusions) & ~cached.repeats)


def voter_report(board: Board, in_force: Sequence[Ruling]) -> VoterReport:
    """A voter who has been excluded since the snapshot is listed only among the rulings."""
    excluded = {(ruling.kind, ruling.subject) for ruling in in_force}
    return VoterReport(
        suite=board.leaderboard.suite,
        vote_count=board.leaderboard.vote_count,
        excluded_votes=board.leaderboard.excluded_votes,
        suspects=[suspect for suspect in board.snapshot.suspects if (suspect.kind, suspect.id) not in excluded],
        busiest=[each for each in board.snapshot.busiest if (each.kind, each.id) not in excluded],
        archives=sorted({source for each in board.entries if (source := source_of(each.slot.model, each.provenance))}),
        rulings=list(in_force),
    )


def _key(suite: SuiteWithTasks) -> _Key:
    return suite.suite.name, suite.suite.conditions_hash
