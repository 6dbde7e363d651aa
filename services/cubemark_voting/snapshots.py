"""Snapshots of a suite's vote counts and fitted ratings: computing them, and storing the latest for every replica."""

import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection, Executable, func, select, update
from sqlmodel import col

from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.database import Database
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.arena.rulings import Finding, Suspect, VoterActivity
from cubemark_schema.arena.votes import RefitRequested
from cubemark_schema.base import content_hash
from cubemark_schema.suites import Suite, SuiteWithTasks
from cubemark_voting.breakdowns import Breakdowns, break_down
from cubemark_voting.entries import Contender, EntryStore, withdrawn_ids
from cubemark_voting.leaderboard import rated_board
from cubemark_voting.log.locking import last_committed_vote, last_vote
from cubemark_voting.log.pools import suite_pool
from cubemark_voting.log.reading import CachedVotes, Numbering
from cubemark_voting.rating.clusters import Clusters
from cubemark_voting.rating.pairing import PairTable, pair_table
from cubemark_voting.rating.ratings import FittedVotes, fit_votes
from cubemark_voting.rating.suspects import find_anomalies
from cubemark_voting.rulings import Rulings
from cubemark_voting.tables import FitRow, RevisionRow, RulingRow
from cubemark_voting.tokens import id_text

REFIT_JOB = "voxel.refit"
"""It serves every rated track. The name is the released one, which queued jobs carry."""
REFIT_TIMEOUT_SECONDS = 120
"""A refit that has not been done in this time is requested again."""
MAX_SUSPECTS = 200
"""A snapshot lists at most this many voters, and as many addresses."""
MAX_BUSIEST = 50
VERSION = 2
"""Raise it when snapshots gain a field, so that the stored ones are made again."""

_Kind = Literal["voter", "address"]


class SnapshotInputs(NamedTuple):
    """A snapshot is current for as long as these stay the same."""

    last_vote_id: int
    entry_revision: int
    ruling_count: int
    suite_hash: str

    def is_behind(self, other: "SnapshotInputs") -> bool:
        counters = zip(self[:-1], other[:-1], strict=True)
        return self.suite_hash != other.suite_hash or any(own < theirs for own, theirs in counters)


class Snapshot(BaseModel):
    """A suite's vote counts and fitted ratings. Its size does not grow with the number of votes."""

    inputs: SnapshotInputs
    fitted_at: float
    seconds: float
    """How long the arithmetic took."""
    board: RatedLeaderboard
    pairs: PairTable
    prompts: dict[str, str]
    """The text of each task that `pairs` may draw, by its hash."""
    breakdowns: Breakdowns
    build_votes: dict[str, dict[str, int]]
    """The number of counted votes, by model and then by build or scene."""
    suspects: list[Suspect]
    busiest: list[VoterActivity] = Field(default_factory=list)


class BoardState(NamedTuple):
    """What the database says of a suite's board now."""

    inputs: SnapshotInputs
    stored_at: float | None
    """When the stored snapshot was computed."""
    requested_until: float | None
    """When the outstanding request for a refit times out."""


class SnapshotMaker:
    """Computes snapshots. It keeps each suite's votes in memory, and reads only the new ones each time."""

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database = database
        self._entries = EntryStore(database)
        self._rulings = Rulings(database)
        self._clock = clock
        self._votes: dict[tuple[str, str], CachedVotes] = {}
        self._lock = threading.Lock()

    def make(self, suite: SuiteWithTasks, inputs: SnapshotInputs) -> Snapshot:
        """The snapshot is at least as new as `inputs`."""
        name = suite.suite.name
        pool = suite_pool(suite.suite)
        with self._lock:
            if (pool, name) not in self._votes:
                self._votes[pool, name] = CachedVotes(self._database, pool, name)
            fitted_at, last_id = self._clock(), last_committed_vote(self._database, pool)
            self._votes[pool, name].read_until(last_id)
            return self._compute(suite, self._votes[pool, name], inputs._replace(last_vote_id=last_id), fitted_at)

    def _compute(
        self, suite: SuiteWithTasks, cached: CachedVotes, inputs: SnapshotInputs, fitted_at: float
    ) -> Snapshot:
        started, conditions_hash = time.monotonic(), suite.suite.conditions_hash
        prompts = {task.hash: task.prompt for task in suite.tasks}
        exclusions = self._rulings.exclusions(inputs.ruling_count)
        standing = self._entries.entries(suite, exclusions.archives)
        contenders = self._entries.contenders(conditions_hash)
        stored = cached.on_board(contenders, prompts, withdrawn_ids(contenders, standing))
        excluded = stored & cached.excluded(exclusions)
        counted = stored & ~excluded & ~cached.repeats
        votes = fit_votes(cached.vote_log(contenders, counted))

        by_contender = cached.votes_by_contender(counted)
        tasks = prompts.keys() | {contenders[number].slot.task_hash for number in by_contender}
        entries = [each for each in standing if each.task_hash in tasks]
        drawable = [
            entry for entry in entries if entry.slot.task_hash in prompts and entry.slot.model not in exclusions.models
        ]
        counts = {
            "vote_count": int(stored.sum()),
            "excluded_votes": int(excluded.sum()),
            "repeat_votes": int(stored.sum() - excluded.sum() - counted.sum()),
            "imported_votes": cached.count_imported(stored),
        }
        board = rated_board(suite, entries, votes, exclusions.models)
        return Snapshot.model_construct(
            inputs=inputs,
            fitted_at=fitted_at,
            board=board.model_copy(update={**counts, "fitted_at": datetime.fromtimestamp(fitted_at, UTC)}),
            pairs=pair_table(drawable, votes),
            prompts=prompts,
            breakdowns=break_down(votes),
            build_votes=_votes_by_build(by_contender, contenders),
            suspects=[*_suspects(votes, "voter", cached.voters), *_suspects(votes, "address", cached.addresses)],
            busiest=[*_busiest(votes, "voter", cached.voters), *_busiest(votes, "address", cached.addresses)],
            seconds=time.monotonic() - started,
        )


class SnapshotStore:
    """Holds the latest snapshot of each large board, and queues the job that makes the next."""

    def __init__(self, runtime: Runtime, clock: Callable[[], float]) -> None:
        self._database = runtime.database
        self._queue = runtime.queue
        self._clock = clock

    def state(self, suite: SuiteWithTasks) -> BoardState:
        """This is one query, whose cost does not grow with the number of votes."""
        query = _state_query(**_key(suite), conditions_hash=suite.suite.conditions_hash)
        with self._database.connect() as connection:
            last_id, revision, rulings, stored_at, requested_until = connection.execute(query).one()
        suite_hash = content_hash(
            [VERSION, suite.suite.model_dump(exclude={"conditions"}), [task.id for task in suite.tasks]]
        )
        return BoardState(SnapshotInputs(last_id, revision or 0, rulings, suite_hash), stored_at, requested_until)

    def entries_version(self, suite: Suite) -> tuple[int, int]:
        """The revision of the suite's entries and the number of rulings, which need none of its tasks."""
        query = _state_query(suite.name, suite_pool(suite), suite.conditions_hash)
        with self._database.connect() as connection:
            _, revision, rulings, *_ = connection.execute(query).one()
        return revision or 0, rulings

    def load(self, suite: SuiteWithTasks) -> Snapshot | None:
        """None if there is no snapshot, or if another release stored it in another shape."""
        with self._database.connect() as connection:
            content = connection.scalar(select(col(FitRow.content)).filter_by(**_key(suite)))
        try:
            return Snapshot.model_validate_json(zlib.decompress(content)) if content else None
        except ValidationError:
            return None

    def save(self, suite: SuiteWithTasks, snapshot: Snapshot) -> None:
        """If this replaces a later snapshot, the next reader finds the board out of date and requests a refit."""
        values = {"fitted_at": snapshot.fitted_at, "content": zlib.compress(snapshot.model_dump_json().encode(), 1)}
        row = self._database.insert(FitRow).values(**_key(suite), **values)
        with self._database.begin(alone=False) as transaction:
            transaction.execute(row.on_conflict_do_update(index_elements=["suite", "pool"], set_=values))

    def request_refit(self, suite: SuiteWithTasks, replacing: float | None, delay: float = 0) -> None:
        """Queue a refit if `requested_until` is still `replacing`. If several processes ask at once, one is queued."""
        until = self._clock() + delay + REFIT_TIMEOUT_SECONDS
        with self._database.begin() as transaction:
            transaction.execute(self._database.insert(FitRow).values(**_key(suite)).on_conflict_do_nothing())
            if _replace_request(transaction, suite, replacing or 0, until):
                self._queue.enqueue(transaction, REFIT_JOB, RefitRequested(suite=suite.suite.name, until=until), delay)

    def clear_request(self, suite: SuiteWithTasks, replacing: float) -> None:
        with self._database.begin() as transaction:
            _replace_request(transaction, suite, replacing, 0)


def _key(suite: SuiteWithTasks) -> dict[str, str]:
    return {"suite": suite.suite.name, "pool": suite_pool(suite.suite)}


@lru_cache(maxsize=256)
def _state_query(suite: str, pool: str, conditions_hash: str) -> Executable:
    values = (
        select(col(RevisionRow.revision)).filter_by(conditions_hash=conditions_hash).scalar_subquery(),
        select(func.count()).select_from(RulingRow).scalar_subquery(),
        select(col(FitRow.fitted_at)).filter_by(suite=suite, pool=pool).scalar_subquery(),
        select(col(FitRow.requested_until)).filter_by(suite=suite, pool=pool).scalar_subquery(),
    )
    return select(last_vote(pool), *values)


def _replace_request(transaction: Connection, suite: SuiteWithTasks, old: float, new: float) -> bool:
    change = update(FitRow).filter_by(**_key(suite), requested_until=old).values(requested_until=new)
    return transaction.execute(change).rowcount > 0


def _votes_by_build(votes: Mapping[int, int], contenders: Mapping[int, Contender]) -> dict[str, dict[str, int]]:
    builds: dict[str, dict[str, int]] = defaultdict(dict)
    for number, count in votes.items():
        side = contenders[number].side
        builds[side.model][side.build_id] = builds[side.model].get(side.build_id, 0) + count
    return dict(builds)


def _suspects(votes: FittedVotes, kind: _Kind, numbering: Numbering) -> Iterator[Suspect]:
    findings: dict[int, list[Finding]] = {}
    for found in find_anomalies(votes, kind):
        if found.number in findings or len(findings) < MAX_SUSPECTS:
            findings.setdefault(found.number, []).append(Finding.model_validate(found, from_attributes=True))
    for number, own in findings.items():
        yield Suspect(**dict(_activity(votes, kind, numbering, number)), findings=own)


def _busiest(votes: FittedVotes, kind: _Kind, numbering: Numbering) -> list[VoterActivity]:
    sizes = _clusters(votes, kind).sizes
    numbers = np.argsort(-sizes, kind="stable")[:MAX_BUSIEST].tolist()
    return [_activity(votes, kind, numbering, number) for number in numbers if sizes[number]]


def _activity(votes: FittedVotes, kind: _Kind, numbering: Numbering, number: int) -> VoterActivity:
    assert votes.log.voter is not None
    assert votes.log.address is not None
    rows = _clusters(votes, kind).rows(number)
    return VoterActivity(
        kind=kind,
        id=id_text(int(numbering.ids[number])),
        votes=len(rows),
        voters=len(np.unique(votes.log.voter[rows])),
        addresses=len(np.unique(votes.log.address[rows])),
    )


def _clusters(votes: FittedVotes, kind: _Kind) -> Clusters:
    clusters = votes.voters if kind == "voter" else votes.addresses
    assert clusters
    return clusters
