from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from cubemark.platform import Platform
from cubemark_schema.errors import CubemarkError
from tests.support.needs import ROOT


def test_the_migrations_make_the_tables_that_the_code_declares(runtime):
    for path in ROOT.glob("s*/cubemark_*/tables.py"):
        import_module(f"{path.parent.name}.tables")

    with runtime.database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_home_from_a_newer_release_is_refused_with_the_cure(runtime, home):
    with runtime.database.begin() as transaction:
        transaction.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with Platform({"CUBEMARK_HOME": str(home)}) as again, pytest.raises(CubemarkError, match="Upgrade Cubemark"):
        again.runtime.ping_database()


@pytest.mark.sqlite
def test_a_damaged_database_is_named_and_left_alone(home):
    home.mkdir()
    (home / "cubemark.db").write_text("not a database" * 100)

    with Platform({"CUBEMARK_HOME": str(home)}) as platform, pytest.raises(CubemarkError, match=r"cubemark\.db"):
        platform.runtime.ping_database()

    assert (home / "cubemark.db").read_text() == "not a database" * 100
