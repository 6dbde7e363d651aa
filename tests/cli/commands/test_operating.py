import json

import pytest
from typer.testing import CliRunner

from cubemark.commands import backup, jobs, migrate, restore
from cubemark_runtime.jobs.queue import MAX_DELIVERIES, Queue
from cubemark_schema.base import Shape


@pytest.fixture
def command(home):
    return lambda module, *arguments, home=home: CliRunner(env={"CUBEMARK_HOME": str(home)}).invoke(
        module.app, list(map(str, arguments))
    )


@pytest.fixture
def dead_letter(runtime):
    hours = iter(range(0, 3600_000, 3600))
    queue = Queue(runtime.database, lambda: next(hours))
    with runtime.database.begin() as transaction:
        queue.enqueue(transaction, "note", Shape())
    for _ in range(MAX_DELIVERIES):
        queue.fail(queue.claim(["note"]), "It \x1b[2Jbroke.")
    return queue.dead_letters()[0].id


def test_a_dead_letter_is_listed_with_its_reason_and_redriven(command, dead_letter):
    assert "It \ufffd[2Jbroke." in command(jobs).stdout
    assert "no dead letter 99" in str(command(jobs, "redrive", dead_letter, 99).exception)
    assert "--all" in str(command(jobs, "redrive").exception)

    assert json.loads(command(jobs, "redrive", dead_letter, "--json").stdout) == {"redriven": 1}

    listed = json.loads(command(jobs, "list", "--json").stdout)
    assert (listed["dead_letters"], listed["kinds"][0]["due"]) == ([], 1)


def test_a_backup_restores_into_a_new_home(command, dead_letter, tmp_path):
    written = json.loads(command(backup, tmp_path / "b.zip", "--json").stdout)
    read = json.loads(command(restore, tmp_path / "b.zip", "--json", home=tmp_path / "new").stdout)

    assert (read, read["rows"]["jobs"]) == (written, 1)


@pytest.mark.sqlite
def test_a_mistyped_home_is_not_backed_up_as_an_empty_one(command, tmp_path):
    assert "nothing in" in str(command(backup, tmp_path / "b.zip").exception)


def test_migrating_twice_gives_one_revision(command, runtime):
    answers = [json.loads(command(migrate, "--json").stdout) for _ in range(2)]

    assert answers == [{"revision": runtime.database.revision()}] * 2
