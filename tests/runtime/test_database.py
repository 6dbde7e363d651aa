import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import BigInteger, Integer, func, insert, select, update
from sqlmodel import SQLModel

from cubemark.platform import Platform
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.tables import JobRow
from cubemark_schema.errors import CubemarkError, Unavailable
from tests.support.back_ends import Postgres, on_back_ends
from tests.support.needs import ROOT
from tests.support.processes import environment

everywhere = on_back_ends("embedded", "postgres")


def add_job(database, **values):
    with database.begin() as transaction:
        transaction.execute(insert(JobRow).values({"kind": "note", "payload": {}, "schema_version": 1} | values))


@everywhere
def test_the_migrations_make_the_tables_that_the_code_declares(runtime):
    for path in ROOT.glob("s*/cubemark_*/**/tables.py"):
        import_module(".".join(path.relative_to(ROOT).with_suffix("").parts[1:]))

    def differs(context, _stored_column, _declared_column, stored, declared):
        if context.dialect.name == "postgresql" and isinstance(declared, Integer):
            return not isinstance(stored, BigInteger)  # A migration writes an `int` column as `database.INT64`.
        return None

    with runtime.database.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": differs})
        assert compare_metadata(context, SQLModel.metadata) == []


@everywhere
def test_a_home_from_a_newer_release_is_refused_with_the_cure(runtime):
    with runtime.database.begin() as transaction:
        transaction.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with Platform(runtime.environ) as again, pytest.raises(CubemarkError, match="Upgrade Cubemark"):
        again.runtime.ping_database()


@on_back_ends("postgres")
def test_a_service_on_its_own_starts_on_the_tables_of_a_newer_release(runtime):
    with runtime.database.begin() as transaction:
        transaction.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    older = Runtime(runtime.environ, None, "voting")

    assert older.database.revision() == "9999"
    older.close()


@everywhere
def test_transactions_that_read_and_then_write_lose_no_update(runtime):
    add_job(runtime.database)

    def count(database):
        with database.begin() as transaction:
            transaction.execute(update(JobRow).values(deliveries=transaction.scalar(select(JobRow.deliveries)) + 1))

    with Platform(runtime.environ) as replica, ThreadPoolExecutor(8) as pool:
        list(pool.map(count, [runtime.database, replica.runtime.database] * 20))

    with runtime.database.connect() as connection:
        assert connection.scalar(select(JobRow.deliveries)) == 40


@on_back_ends("postgres")
def test_replicas_that_start_together_migrate_once(home, back_ends):
    environ = environment(home, **back_ends)
    command = [sys.executable, "-m", "cubemark_runtime", "migrate"]
    replicas = [subprocess.Popen(command, env=environ, cwd=home.parent, stderr=subprocess.PIPE) for _ in range(3)]

    lines = [json.loads(replica.communicate()[1]) for replica in replicas]

    assert [line["event"] for line in lines] == ["the tables are up to date"] * 3


@everywhere
def test_a_reader_sees_one_moment(runtime):
    with runtime.database.connect() as connection:
        before = connection.scalar(select(func.count(JobRow.id)))
        add_job(runtime.database)

        assert connection.scalar(select(func.count(JobRow.id))) == before


@everywhere
@pytest.mark.parametrize("text", ["a\0b", "\ufdd0", "\ufdd00\0\ufdd01", "%s \\0 \U0001f9ca"])
def test_any_text_and_wide_numbers_come_back_as_they_went_in(runtime, text):
    values = {"id": 2**40, "kind": text, "payload": {text: text}, "deliveries": 2**62, "due_at": 1798185600.123456}
    add_job(runtime.database, **values)

    with runtime.database.connect() as connection:
        row = connection.execute(select(JobRow).where(JobRow.kind == text)).one()._asdict()
        total = connection.scalar(select(func.sum(JobRow.deliveries)))
    assert ({name: row[name] for name in values}, type(total)) == (values, int)


@pytest.mark.slow
def test_a_write_outwaits_a_crash_of_postgres_while_readiness_fails_at_once(home):
    with Postgres() as postgres, Platform({"CUBEMARK_HOME": str(home), **postgres.fresh()}) as platform:
        database = platform.runtime.database
        postgres.stop()
        with pytest.raises(Unavailable):
            database.ping()
        restart = threading.Timer(0.5, postgres.start)
        restart.start()

        add_job(database)

        restart.join()
        assert [counts.kind for counts in platform.runtime.queue.counts()] == ["note"]


@pytest.mark.sqlite
def test_a_damaged_database_is_named_and_left_alone(home):
    home.mkdir()
    (home / "cubemark.db").write_text("not a database" * 100)

    with Platform({"CUBEMARK_HOME": str(home)}) as platform, pytest.raises(CubemarkError, match=r"cubemark\.db"):
        platform.runtime.ping_database()

    assert (home / "cubemark.db").read_text() == "not a database" * 100


@everywhere
@pytest.mark.parametrize("bad", [None, 2])
def test_waiting_writes_share_a_commit_and_one_that_raises_fails_alone(runtime, bad):
    database, under_way, transactions = runtime.database, threading.Event(), {}

    def add(number, transaction):
        transaction.execute(insert(JobRow).values(kind=str(number), payload={}, schema_version=1))
        transactions[number] = transaction
        under_way.set()
        while number == 0 and len(database._groups._gathered) < 3:
            time.sleep(0.001)
        if number == bad:
            raise KeyError
        return number

    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(database.in_group, partial(add, 0))]
        under_way.wait()
        writes += [pool.submit(database.in_group, partial(add, number)) for number in (1, 2, 3)]

    kept = [number for number in range(4) if number != bad]
    assert [write.result() for write in writes if not isinstance(write.exception(), KeyError)] == kept
    assert len(set(transactions.values())) == (4 if bad else 2)
    with database.connect() as connection:
        assert sorted(map(int, connection.scalars(select(JobRow.kind)))) == kept
