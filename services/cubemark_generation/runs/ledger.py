"""The durable record of samples: who is working on one, what was paid for, and how it ended."""

import secrets
import time
from collections import Counter, deque
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from sqlalchemy import ColumnElement, Connection, Update, bindparam, delete, insert
from sqlalchemy import select as select_columns
from sqlmodel import col, func, select, update

from cubemark_generation.runs.probe_records import abilities_of, findings, probes_of
from cubemark_generation.tables import AttemptRow, ModelRow, SampleRow
from cubemark_generation.tracks.base import SampleVerdict
from cubemark_runtime.jobs.queue import LEASE_SECONDS
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.budgets import record_failure
from cubemark_runtime.spending.scheduler import Claim, TakenOver
from cubemark_schema.base import JsonObject
from cubemark_schema.models import FailedTry, ModelSpec, Prompt, Reply
from cubemark_schema.samples import OVERFLOW, SampleFinished
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.totals import total_usd
from cubemark_schema.tracks import track_named

LAPSED_SIGHTINGS = 7
"""How often a lapsed hold is seen before it is taken. The sightings span more than one of its holder's heartbeats, so a
holder that was only paused, as when a laptop sleeps or the database is locked, renews it first."""
MOST_CLAIMED_AHEAD = 64

# Built once: they run for every sample, and building a statement takes longer than running it.
_THE_SAMPLE = col(SampleRow.id) == bindparam("sample")
_ITS_ATTEMPTS = col(AttemptRow.sample_id) == bindparam("sample")
_SAMPLE = select_columns(SampleRow, col(ModelRow.label), col(ModelRow.provenance)).join(ModelRow).where(_THE_SAMPLE)
_CHANGE_SAMPLE = update(SampleRow).where(_THE_SAMPLE)
_FREE = col(SampleRow.outcome).is_(None) & (col(SampleRow.held_until) == 0)
_THE_SAMPLES = col(SampleRow.id).in_(bindparam("samples", expanding=True))
_CHANGE_FREE = update(SampleRow).where(_THE_SAMPLES, _FREE).returning(col(SampleRow.id))
_REPLIES = select(AttemptRow.reply).where(_ITS_ATTEMPTS).order_by(col(AttemptRow.number))
_COSTS = select(AttemptRow.cost_usd).where(_ITS_ATTEMPTS)
_ITS_REPLY = select(AttemptRow.reply).where(_ITS_ATTEMPTS, col(AttemptRow.number) == bindparam("number"))
_ATTEMPT_COUNT = select(func.count()).where(_ITS_ATTEMPTS).scalar_subquery()
_HOLD = select(SampleRow.holder, _ATTEMPT_COUNT).where(_THE_SAMPLE)
_ADD_ATTEMPT = insert(AttemptRow)


class Ledger:
    """One process's access to samples. Its hold on a sample lapses soon after the process dies."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._queue = runtime.queue
        self._holder = secrets.token_hex(8)
        self._sightings: Counter[tuple[str, float]] = Counter()
        self._claimed_ahead: set[str] = set()
        self._finishes: deque[float] = deque(maxlen=MOST_CLAIMED_AHEAD)

    def claim(self, sample_id: str, following: Iterable[str] = ()) -> Claim:
        """While samples finish quickly, about a second's worth of the `following` are claimed in the same commit."""
        if sample_id in self._claimed_ahead:
            self._claimed_ahead.remove(sample_id)
            return "claimed"
        pace = sum(time.monotonic() - moment < 1 for moment in self._finishes.copy())
        state, ahead = self._database.in_group(partial(self._claim, sample_id, list(islice(following, pace))))
        self._claimed_ahead.update(ahead)
        return state

    def check_held(self, transaction: Connection, sample_id: str, number: int) -> None:
        """Raise unless this process is still the one to buy a sample's reply of this number."""
        holder, attempts = transaction.execute(_HOLD, {"sample": sample_id}).one()
        if holder != self._holder or attempts != number - 1:
            raise TakenOver

    def is_free_for(self, transaction: Connection, sample_id: str, number: int) -> bool:
        """Whether a sample that was let go still lacks its reply of this number, and nobody else is buying that."""
        row = transaction.execute(_SAMPLE, {"sample": sample_id}).one()
        attempts = transaction.execute(_HOLD, {"sample": sample_id}).one()[1]
        return row.outcome is None and not row.held_until and attempts == number - 1

    def hold_until(self, moment: float) -> None:
        """Renew the hold on every sample that this process has, or end it with 0."""
        with self._database.begin() as transaction:
            transaction.execute(self._own().values(held_until=moment))

    def let_go(self, sample_id: str) -> None:
        with self._database.begin() as transaction:
            transaction.execute(self._own().where(col(SampleRow.id) == sample_id).values(holder=None, held_until=0))

    def paid_replies(self, sample_id: str) -> list[Reply]:
        with self._database.connect() as connection:
            return [Reply.model_validate(reply) for reply in connection.scalars(_REPLIES, {"sample": sample_id})]

    def abilities(self, sample_id: str) -> Abilities:
        with self._database.read() as session:
            sample = session.get_one(SampleRow, sample_id)
            spec = ModelSpec.model_validate(session.get_one(ModelRow, sample.model_id).spec)
            return abilities_of(spec, findings(probes_of(session, sample.model_id, sample.draw)))

    def result(self, sample_id: str) -> JsonObject | None:
        with self._database.read() as session:
            return session.get_one(SampleRow, sample_id).result

    def keep(
        self,
        sample_id: str,
        number: int,
        budget_id: str,
        prompt: Prompt,
        reply: Reply,
        transaction: Connection,
        charged_usd: float,
    ) -> Reply:
        """Store a reply, even if the hold on its sample has lapsed. Returns the reply that stands under its number.

        That is another one if a second process bought it while this one was paused. The first to be stored stands.
        """
        document = reply.model_dump(mode="json")
        if (stored := transaction.scalar(_ITS_REPLY, {"sample": sample_id, "number": number})) is None:
            attempt = {
                "sample_id": sample_id,
                "number": number,
                "batch_id": budget_id,
                "usage": document["usage"],
                "cost_usd": reply.cost_usd,
                "charged_usd": charged_usd,
                "seconds": reply.seconds,
                "answered_at": time.time(),
                "prompt": prompt.model_dump(mode="json"),
                "reply": document,
            }
            transaction.execute(_ADD_ATTEMPT, attempt)
            return reply
        # An equal reply is this one, from a commit that reported an error and still happened.
        if stored != document:
            _write_off(transaction, sample_id, "Another process had stored a reply first.", reply.cost_usd, charged_usd)
        return Reply.model_validate(stored)

    def set_cost(self, sample_id: str, usd: float) -> None:
        """Record a cost that was given afterwards. The last reply takes it all, so that no replay ends any sooner."""
        with self._database.write() as session:
            attempts = session.exec(select(AttemptRow).filter_by(sample_id=sample_id)).all()
            for attempt in attempts:
                attempt.cost_usd = usd if attempt.number == len(attempts) else 0
                attempt.reply = attempt.reply | {"cost_usd": attempt.cost_usd}

    def forget(self, sample_id: str) -> None:
        """Set aside the replies of a pending sample, so that it is asked again from the start."""
        with self._database.begin() as transaction:
            if transaction.execute(_SAMPLE, {"sample": sample_id}).one().outcome is None:
                _set_aside(transaction, col(AttemptRow.sample_id) == sample_id)

    def mark(self, sample_id: str, number: int, failure: str | None, error: str | None) -> None:
        """Record what was wrong with an attempt."""
        attempt = update(AttemptRow).where(col(AttemptRow.sample_id) == sample_id, col(AttemptRow.number) == number)
        self._database.in_group(lambda transaction: transaction.execute(attempt.values(failure=failure, error=error)))

    def finish(self, sample_id: str, track: str, verdict: SampleVerdict, attempts: int, *, redo: bool) -> bool:
        """Store a verdict and, in the same transaction, the job that tells the track's leaderboard.

        Returns False if another process got there first. To `redo` is to replace the verdict that is there.
        """
        self._finishes.append(time.monotonic())
        return self._database.in_group(partial(self._finish, sample_id, track, verdict, attempts, redo))

    def _claim(self, sample_id: str, following: list[str], transaction: Connection) -> tuple[Claim, Sequence[str]]:
        row = transaction.execute(_SAMPLE, {"sample": sample_id}).one()
        if row.outcome is not None:
            return "done", []
        if row.held_until and row.holder != self._holder and not self._has_lapsed(sample_id, row.held_until):
            return "held", []
        hold = {"holder": self._holder, "held_until": time.time() + LEASE_SECONDS}
        transaction.execute(_CHANGE_SAMPLE, {"sample": sample_id, **hold})
        return "claimed", transaction.scalars(_CHANGE_FREE, {"samples": following, **hold}).all() if following else []

    def _finish(
        self, sample_id: str, track: str, verdict: SampleVerdict, attempts: int, redo: bool, transaction: Connection
    ) -> bool:
        row = transaction.execute(_SAMPLE, {"sample": sample_id}).one()
        if row.outcome is not None and not redo:
            return False
        result = verdict.result.model_dump(mode="json") if verdict.result else None
        # The latest sample stands on a leaderboard. A rescored one replaces itself, but not a fresher draw.
        finished_at = row.finished_at + 0.001 if row.finished_at else time.time()
        ending = {"outcome": verdict.outcome, "failure": verdict.failure, "result": result, "finished_at": finished_at}
        transaction.execute(_CHANGE_SAMPLE, {"sample": sample_id, "holder": None, "held_until": 0, **ending})
        if verdict.outcome == OVERFLOW:
            # Too small a context window is the set-up's fault, so it is never scored.
            return True
        news = SampleFinished(
            sample_id=row.id,
            track=track,
            conditions_hash=row.conditions_hash,
            task_hash=row.task_hash,
            model=row.label,
            provenance=row.provenance,
            repeat=row.repeat,
            outcome=verdict.outcome,
            failure=verdict.failure,
            attempts=attempts,
            result=result,
            cost_usd=total_usd(transaction.scalars(_COSTS, {"sample": sample_id}).all()),
            finished_at=datetime.fromtimestamp(finished_at, UTC),
        )
        for kind in track_named(track).sample_jobs.values():
            self._queue.enqueue(transaction, kind, news)
        return True

    def _own(self) -> Update:
        return update(SampleRow).where(col(SampleRow.holder) == self._holder)

    def _has_lapsed(self, sample_id: str, held_until: float) -> bool:
        if held_until <= time.time():
            self._sightings[sample_id, held_until] += 1
        return self._sightings[sample_id, held_until] >= LAPSED_SIGHTINGS


def reopen_overflows(transaction: Connection, sample_ids: Collection[str]) -> None:
    """Make samples that overflowed a context window pending again. Their replies up to the overflow are kept."""
    for sample_id in sample_ids:
        overflowed = update(SampleRow).where(col(SampleRow.id) == sample_id, col(SampleRow.outcome) == OVERFLOW)
        if transaction.execute(overflowed.values(outcome=None, failure=None, result=None, finished_at=None)).rowcount:
            _set_aside(transaction, col(AttemptRow.sample_id) == sample_id, col(AttemptRow.failure) == OVERFLOW)


def _set_aside(transaction: Connection, *which: ColumnElement[bool]) -> None:
    """Take attempts out of a conversation. What they cost stays on the bill."""
    kept = map(col, (AttemptRow.sample_id, AttemptRow.error, AttemptRow.cost_usd, AttemptRow.charged_usd))
    for row in transaction.execute(delete(AttemptRow).where(*which).returning(*kept)).all():
        _write_off(
            transaction, row.sample_id, row.error or "The request was turned away.", row.cost_usd, row.charged_usd
        )


def _write_off(transaction: Connection, sample_id: str, why: str, cost_usd: float | None, charged_usd: float) -> None:
    most_usd = None if cost_usd is None and not charged_usd else charged_usd
    record_failure(transaction, sample_id, FailedTry(detail=why, billed=cost_usd != 0, cost_usd=cost_usd), most_usd)
