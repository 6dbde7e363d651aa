from sqlalchemy import text

from cubemark_runtime.storage import summaries as module
from cubemark_runtime.storage.summaries import DoNotStore, Summaries, SummaryId
from tests.support.back_ends import on_back_ends

everywhere = on_back_ends("embedded", "postgres")
WANTED = SummaryId("subject", "sum", "1")


def get(runtime, compute, summary=WANTED):
    return Summaries(runtime.database, "cubemark_scoring").get(summary, int, compute)


def execute(runtime, statement):
    with runtime.database.begin() as transaction:
        transaction.execute(text(statement))


@everywhere
def test_a_summary_is_kept_until_its_version_or_the_code_changes(runtime, monkeypatch):
    assert [get(runtime, lambda: 1), get(runtime, lambda: 2)] == [1, 1]
    assert get(runtime, lambda: 3, WANTED._replace(version="2")) == 3

    monkeypatch.setattr(module, "_source_hash", lambda _: "another")

    assert get(runtime, lambda: 4, WANTED._replace(version="2")) == 4


def test_a_summary_that_cannot_be_read_is_made_again(runtime):
    get(runtime, lambda: 1)
    execute(runtime, "UPDATE summaries SET content = '{'")

    assert [get(runtime, lambda: 2), get(runtime, lambda: 3)] == [2, 2]


@everywhere
def test_a_summary_whose_subject_changed_while_it_was_made_is_not_kept(runtime):
    def overtaken():
        execute(runtime, "DELETE FROM summaries")
        get(runtime, lambda: 2)
        return 1

    assert [get(runtime, overtaken), get(runtime, lambda: 3)] == [1, 2]


def test_a_passing_value_is_used_once(runtime):
    def unstored():
        raise DoNotStore(1)

    assert [get(runtime, unstored), get(runtime, lambda: 2)] == [1, 2]
