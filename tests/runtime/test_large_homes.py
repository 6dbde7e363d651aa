"""Lists and boards read stored summaries and not samples, and a stored summary never differs from a fresh one."""

import re
import time
from contextlib import contextmanager

import pytest
from sqlalchemy import event, text
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark.summarising import update_summaries
from cubemark_runtime.storage.backups import back_up, restore
from cubemark_schema.samples import SampleFinished
from cubemark_scoring.store import ResultStore
from tests.support.back_ends import on_back_ends
from tests.support.grid_labs import run_models, write_grid_suite
from tests.support.teams import work

LISTS = ["runs", "leaderboards/grid?suite=small", "results/mistakes?suite=small&model=mock/copy"]
COPIER = "(SELECT id FROM models WHERE label = 'mock/copy')"
ITS_SAMPLES = f"(SELECT id FROM samples WHERE model_id = {COPIER})"
LOST_REQUEST = (
    "INSERT INTO unanswered_requests (id, subject, held_until, recorded_at, detail, billed, charged_usd) "
    f"SELECT id, id, {{until}}, 0, 'Lost.', true, 1 FROM samples WHERE model_id = {COPIER}"
)


@pytest.fixture
def site(platform, tmp_path):
    run_models(platform, write_grid_suite(tmp_path, private=False), "mock/good", "mock/copy", limit=6)
    work(platform)
    update_summaries(platform.runtime)
    return Client(platform)


def read(site):
    return [site.get(f"/api/v1/{path}").json for path in LISTS]


def execute(platform, statement):
    with platform.runtime.database.begin() as transaction:
        transaction.execute(text(statement))


@contextmanager
def queries_of(platform):
    statements, engine = [], platform.runtime.database.engine

    def record(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(engine, "before_cursor_execute", record)
    yield statements
    event.remove(engine, "before_cursor_execute", record)


@on_back_ends("embedded", "postgres")
def test_after_each_kind_of_change_what_is_stored_equals_what_is_worked_out_afresh(platform, site, tmp_path):
    def running(**options):
        return lambda: (run_models(platform, tmp_path / "small.yaml", "mock/copy", **options), work(platform))

    changes = [
        running(),
        running(repeats=2, limit=2),
        f"UPDATE attempts SET cost_usd = 2 WHERE sample_id IN {ITS_SAMPLES}",
        LOST_REQUEST.format(until=0),
        "DELETE FROM unanswered_requests",
        "DELETE FROM attempts",
        "UPDATE scored_results SET cost_usd = 3",
        "DELETE FROM scored_results WHERE model = 'mock/good' OR repeat = 1",
        f"UPDATE samples SET outcome = NULL, result = NULL WHERE model_id = {COPIER}",
        "DELETE FROM run_samples WHERE position = 0",
        lambda: (write_grid_suite(tmp_path, lengths=(0, 1), source="other", private=False), running(limit=2)()),
    ]
    before = read(site)
    for change in changes:
        execute(platform, change) if isinstance(change, str) else change()
        stored = read(site)
        execute(platform, "DELETE FROM summaries")

        assert before != stored == read(site), change
        before = stored


@pytest.mark.slow
def test_a_request_whose_process_died_joins_a_listed_runs_bill_when_its_hold_lapses(platform, site, monkeypatch):
    later = time.time() + 1000
    execute(platform, LOST_REQUEST.format(until=later))
    in_flight = read(site)[0]["runs"]
    monkeypatch.setattr(time, "time", lambda: later + 1)

    assert sum(run["lost_calls"] for run in in_flight) == 0
    assert sum(run["lost_calls"] for run in read(site)[0]["runs"]) == 6


def test_after_a_start_lists_read_no_sample_and_make_no_more_queries_for_more_entrants(platform, site, tmp_path):
    def queries():
        update_summaries(platform.runtime)
        platform.app("scoring").extensions["boards"].__init__(platform.runtime)
        with queries_of(platform) as statements:
            assert all(site.get(path).status_code == 200 for path in ("/runs", "/leaderboard?suite=small"))
        return statements

    few = queries()
    run_models(platform, tmp_path / "small.yaml", "mock/copy", fresh=True)
    work(platform)
    for number in range(3):
        add_entrant(platform, f"test/{number}")
    many = queries()

    assert len(many) == len(few), [each[:90] for each in many if many.count(each) != few.count(each)]
    assert not [each for each in many if re.search(r"\b(samples|run_samples|attempts|scored_results)\b", each)]


@pytest.mark.slow
def test_a_restored_backup_keeps_its_summaries(platform, site, tmp_path):
    contents = back_up(platform.runtime, tmp_path / "backup.zip")
    with Platform({"CUBEMARK_HOME": str(tmp_path / "other")}) as other:
        assert restore(other.runtime, tmp_path / "backup.zip") == contents
        with other.runtime.database.connect() as connection:
            assert connection.scalar(text("SELECT count(*) FROM summaries")) == contents.rows["summaries"] > 0


def add_entrant(platform, model):
    store = ResultStore(platform.runtime.database)
    [conditions] = store.conditions_of("mock/copy")
    for result in store.of_entrant(conditions, next(e for e in store.revisions(conditions) if e.model == "mock/copy")):
        fields = {name: getattr(result, name) for name in ("task_hash", "repeat", "outcome", "cost_usd", "result")}
        fixed = {"sample_id": model, "track": "grid", "failure": None, "attempts": 1, "finished_at": 1}
        store.enter(SampleFinished(**fields, **fixed, conditions_hash=conditions, model=model, provenance="official"))


def test_pages_of_a_list_or_a_board_add_up_to_the_whole(platform, site, tmp_path):
    run_models(platform, tmp_path / "small.yaml", "mock/copy")
    work(platform)
    for number in range(3):
        add_entrant(platform, f"test/{number}")

    for path, field, count, size in [("results/samples", "samples", 42, 8), ("leaderboards/grid", "rows", 5, 2)]:
        whole = site.get(f"/api/v1/{path}?suite=small").json[field]
        pages = [site.get(f"/api/v1/{path}?suite=small&limit={size}&offset={at}").json for at in range(0, count, size)]

        assert len(whole) == count
        assert [item for page in pages for item in page[field]] == whole
    ranked = site.get("/api/v1/leaderboards/grid?suite=small&ranked=true&limit=1").json
    own = site.get("/api/v1/leaderboards/grid?suite=small&model=test/1").json["rows"]
    assert (ranked["entrant_count"], ranked["rows"][0]["model"]) == (3, "test/0")
    assert own == [row for row in whole if row["model"] == "test/1"]


@pytest.mark.slow
def test_a_long_leaderboard_is_shown_a_page_at_a_time(platform, site, monkeypatch):
    monkeypatch.setattr("cubemark_web.pages.leaderboard.ROWS_PER_PAGE", 1)
    first, second, beyond = (site.get(f"/leaderboard?suite=small&offset={offset}") for offset in range(3))

    assert ("mock/good" in first.text, "mock/copy" in first.text, "offset=1" in first.text) == (True, False, True)
    assert ("mock/copy" in second.text, "2–2 of 2 entrants" in second.text) == (True, True)
    assert ("No model is ranked" in second.text, beyond.status_code) == (False, 404)
