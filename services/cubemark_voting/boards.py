"""Serving boards that are fresh, without making a request wait for a long fit.

A small board takes milliseconds, so the request that finds it out of date fits it, and stores the fit. A large
board is served from its last snapshot, while a job makes the next. That job repeats while it finds something new.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.summaries import Summaries, SummaryId
from cubemark_schema.arena.archives import source_of
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.rulings import Ruling, VoterReport
from cubemark_schema.arena.votes import ArenaSuite, RefitRequested
from cubemark_schema.errors import NotFound, Unavailable
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_schema.tracks import TRACKS
from cubemark_voting.entries import ArenaEntry, EntryStore, withdrawn_ids
from cubemark_voting.log.pools import suite_pool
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
    read_entries: Callable[[], "PresentEntries"]
    """Called only by those who need them, since a suite may have many thousands."""
    snapshot: Snapshot
    leaderboard: RatedLeaderboard
    """The snapshot's leaderboard, with a `vote_count` that includes the votes cast since."""
    large: bool

    @property
    def entries(self) -> list[ArenaEntry]:
        return self.read_entries().entries

    def can_show_name(self, model: str, build_id: str | None, blind_votes: int) -> bool:
        """Whether a build has had enough blind votes to be shown with its model's name. A failure always can be."""
        return build_id is None or self.snapshot.build_votes.get(model, {}).get(build_id, 0) >= blind_votes


class PresentEntries(NamedTuple):
    """The entries on a suite's present tasks."""

    version: str
    entries: list[ArenaEntry]
    by_task: dict[str, list[ArenaEntry]]
    by_model: dict[str, list[ArenaEntry]]


class RatedBoards:
    def __init__(self, runtime: Runtime, clock: Callable[[], float] = time.time) -> None:
        self._generation = runtime.client(GenerationClient)
        self._database = runtime.database
        self._snapshots = SnapshotStore(runtime, clock)
        self._maker = SnapshotMaker(runtime.database, clock)
        self._summaries = Summaries(runtime.database, "cubemark_voting")
        self._clock = clock
        self._entries: dict[str, PresentEntries] = {}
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
        return Board(suite, partial(self._present_entries, suite), snapshot, leaderboard, large)

    def entries(self, suite: SuiteWithTasks) -> list[ArenaEntry]:
        """The entries on the suite's present tasks."""
        return self._present_entries(suite).entries

    def describe(self, suite: Suite) -> ArenaSuite:
        """The counts are stored, so the suite's tasks and entries are read only when the entries have changed."""

        def count() -> tuple[int, int]:
            present = self._present_entries(self._generation.suite(suite.name))
            retired = Rulings(self._database).exclusions().models
            in_play = (entry for entry in present.entries if entry.slot.model not in retired)
            return len(present.by_model), count_pairs(in_play)

        version = self._entries_version(suite)
        entrants, pairs = (
            self._summaries.get(_summary_id(suite, "counts", version), tuple[int, int], count) if version else (0, 0)
        )
        return ArenaSuite(
            **suite.model_dump(include={"name", "track", "description", "demo", "task_count"}),
            entrant_count=entrants,
            pair_count=pairs,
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

    def _entries_version(self, suite: Suite) -> str:
        """Empty if nothing has ever been entered under the suite's conditions."""
        revision, ruling_count = self._snapshots.entries_version(suite)
        return f"{suite.fingerprint} {revision} {ruling_count}" if revision else ""

    def _present_entries(self, suite: SuiteWithTasks) -> PresentEntries:
        name, version = suite.suite.name, self._entries_version(suite.suite)
        if name not in self._entries or self._entries[name].version != version:
            present = PresentEntries(version, [], {task.hash: [] for task in suite.tasks}, {})
            for entry in EntryStore(self._database).entries(suite, Rulings(self._database).exclusions().archives):
                if entry.task_hash in present.by_task:
                    present.entries.append(entry)
                    present.by_task[entry.task_hash].append(entry)
                    present.by_model.setdefault(entry.slot.model, []).append(entry)
            self._entries[name] = present
        return self._entries[name]

    def _latest_snapshot(self, suite: SuiteWithTasks, state: BoardState) -> Snapshot | None:
        if state.stored_at != self._stored_at.get(_key(suite)):
            if stored := self._snapshots.load(suite):
                self._latest[_key(suite)] = stored
            self._stored_at[_key(suite)] = state.stored_at
        return self._latest.get(_key(suite))

    def _make_snapshot(self, suite: SuiteWithTasks, state: BoardState, *, save: bool) -> Snapshot:
        make = partial(self._maker.make, suite, state.inputs)
        if save:
            self._snapshots.save(suite, snapshot := make())
            self._stored_at[_key(suite)] = snapshot.fitted_at
        elif state.inputs.entry_revision:
            snapshot = self._summaries.get(_summary_id(suite.suite, "snapshot", repr(state.inputs)), Snapshot, make)
        else:
            snapshot = make()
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
    cached = CachedVotes(runtime.database, suite_pool(suite), suite.name)
    cached.read_until(inputs.last_vote_id)
    store = EntryStore(runtime.database)
    contenders = store.contenders(suite.conditions_hash)
    for number, each in contenders.items():
        if not board.can_show_name(each.side.model, each.side.build_id, runtime.settings.blind_votes):
            contenders[number] = each._replace(side=each.side.model_copy(update={"block_count": 0}))
    exclusions = Rulings(runtime.database).exclusions(inputs.ruling_count)
    withdrawn = withdrawn_ids(contenders, store.entries(board.suite, exclusions.archives))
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


def _summary_id(suite: Suite, name: str, version: str) -> SummaryId:
    return SummaryId(f"arena/{suite.conditions_hash}", f"{suite.name} {name}", version)


def _key(suite: SuiteWithTasks) -> _Key:
    return suite.suite.name, suite.suite.conditions_hash
