"""Where the latest fit of each large board is kept, and asking for the next."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Connection, Executable, func, select, update
from sqlmodel import col

from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.votes import RefitRequested
from cubemark_schema.base import content_hash
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.fitting import Fit, Inputs
from cubemark_voting.log.order import last_vote
from cubemark_voting.log.pools import pool_of
from cubemark_voting.tables import ContenderRow, FitRow, RevisionRow, RulingRow, VoteRow

REFIT = "voxel.refit"
REQUEST_SECONDS = 120
"""After this, a refit that has not come is asked for again."""


class Present(NamedTuple):
    inputs: Inputs
    fitted_at: float | None
    """Of the stored fit."""
    requested_until: float | None


class Fits:
    def __init__(self, runtime: Runtime, clock: Callable[[], float]) -> None:
        self._database = runtime.database
        self._queue = runtime.queue
        self._clock = clock

    def present(self, suite: SuiteWithTasks) -> Present:
        """One query, whose cost does not grow with the log."""
        query = _present_query(**_key(suite), conditions_hash=suite.suite.conditions_hash)
        with self._database.connect() as connection:
            position, revision, rulings, fitted_at, requested_until = connection.execute(query).one()
        definition = content_hash([suite.suite.model_dump(exclude={"conditions"}), [task.id for task in suite.tasks]])
        return Present(Inputs(position, revision or 0, rulings, definition), fitted_at, requested_until)

    def has_votes(self, suite: SuiteWithTasks, count: int) -> bool:
        """Whether the suite's pool has at least so many."""
        query = select(col(VoteRow.id)).filter_by(pool=_key(suite)["pool"]).order_by(col(VoteRow.id))
        with self._database.connect() as connection:
            return connection.scalar(query.offset(count - 1).limit(1)) is not None

    def votes_since(self, suite: SuiteWithTasks, position: int) -> int:
        """How many of the board's votes a fit that read up to `position` has not seen."""
        kind = (col(ContenderRow.task_hash), col(VoteRow.suite))
        query = (
            select(*kind, func.count())
            .join_from(VoteRow, ContenderRow, col(VoteRow.left_id) == ContenderRow.id)
            .where(col(VoteRow.pool) == _key(suite)["pool"], col(VoteRow.id) > position)
            .group_by(*kind)
        )
        tasks = {task.hash for task in suite.tasks}
        with self._database.connect() as connection:
            counts = connection.execute(query).all()
        return sum(count for task, cast_in, count in counts if task in tasks or cast_in == suite.suite.name)

    def load(self, suite: SuiteWithTasks) -> Fit | None:
        with self._database.connect() as connection:
            content = connection.scalar(select(col(FitRow.content)).filter_by(**_key(suite)))
        return Fit.unpack(content) if content else None

    def save(self, suite: SuiteWithTasks, fit: Fit) -> None:
        """If this replaces a later fit, the next reader finds the board behind and asks for another."""
        values = {"fitted_at": fit.fitted_at, "content": fit.pack()}
        row = self._database.insert(FitRow).values(**_key(suite), **values)
        with self._database.begin(alone=False) as transaction:
            transaction.execute(row.on_conflict_do_update(index_elements=["suite", "pool"], set_=values))

    def request(self, suite: SuiteWithTasks, replacing: float | None, delay: float = 0) -> None:
        """Ask for a refit, if `requested_until` is still `replacing`: of many who ask at once, one is heard."""
        until = self._clock() + delay + REQUEST_SECONDS
        with self._database.begin() as transaction:
            transaction.execute(self._database.insert(FitRow).values(**_key(suite)).on_conflict_do_nothing())
            if _replace_request(transaction, suite, replacing or 0, until):
                self._queue.enqueue(transaction, REFIT, RefitRequested(suite=suite.suite.name, until=until), delay)

    def end_requests(self, suite: SuiteWithTasks, replacing: float) -> None:
        with self._database.begin() as transaction:
            _replace_request(transaction, suite, replacing, 0)


def _key(suite: SuiteWithTasks) -> dict[str, str]:
    return {"suite": suite.suite.name, "pool": pool_of(suite.suite.name, suite.suite.conditions_hash)}


@lru_cache(maxsize=256)
def _present_query(suite: str, pool: str, conditions_hash: str) -> Executable:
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
