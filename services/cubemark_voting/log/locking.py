"""The lock that tells a reader how far the vote log is complete.

PostgreSQL gives a row its id when it is inserted, and shows it when it is committed, so a reader may see vote 8 while
vote 7 is still to come. Writers therefore share a lock, which a reader takes for itself for just long enough to read
the last id. SQLite has one writer at a time, and needs no lock.
"""

from sqlalchemy import Connection, ScalarSelect, func, select
from sqlmodel import col

from cubemark_runtime.storage.database import Database
from cubemark_voting.tables import VoteRow

_LOCK = "hashtext('cubemark votes')"
# Neither a writer that has vanished, nor a reader that waits for one, may hold up the other writers for long.
_SHARED_LOCK = (
    f"SELECT set_config('idle_in_transaction_session_timeout', '10s', true), pg_advisory_xact_lock_shared({_LOCK})"
)
_EXCLUSIVE_LOCK = (
    "SELECT set_config('lock_timeout', '2s', true), set_config('idle_in_transaction_session_timeout', '2s', true), "
    f"pg_advisory_xact_lock({_LOCK})"
)


def take_writer_lock(transaction: Connection) -> None:
    """Whatever appends to the log calls this first."""
    if transaction.dialect.name == "postgresql":
        transaction.exec_driver_sql(_SHARED_LOCK)


def last_vote(pool: str) -> ScalarSelect[int]:
    """The highest id that can be seen in a pool, or 0."""
    return select(func.coalesce(func.max(col(VoteRow.id)), 0)).where(col(VoteRow.pool) == pool).scalar_subquery()


def last_committed_vote(database: Database, pool: str) -> int:
    """The id of a pool's last vote, below which no other will ever appear."""
    if database.engine.dialect.name != "postgresql":
        with database.connect() as connection:
            return connection.execute(select(last_vote(pool))).scalar_one()
    with database.begin(alone=False) as transaction:
        transaction.exec_driver_sql(_EXCLUSIVE_LOCK)
        return transaction.execute(select(last_vote(pool))).scalar_one()
