from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cubemark.platform import Platform
from cubemark_runtime.jobs.queue import Queue
from cubemark_runtime.jobs.worker import Worker
from cubemark_schema.arena.votes import LOAD_TEST_SUITE
from cubemark_voting import boards, comparison
from cubemark_voting.arena import FRESH_SECONDS
from cubemark_voting.jobs import handlers
from cubemark_voting.log import reading
from cubemark_voting.log.locking import last_committed_vote, take_writer_lock
from cubemark_voting.log.reading import Numbering
from load import crowd
from tests.support.back_ends import wait_for

TASTE = ["ash", "birch"]


@pytest.fixture
def large(arena, monkeypatch):
    """A board that counts as large, with a stored fit of 3 votes."""
    monkeypatch.setattr(boards, "LARGE_VOTES", 3)
    monkeypatch.setattr(reading, "BATCH_ROWS", 2)
    arena.enter(TASTE, ["tower", "bridge"])
    arena.vote_by_taste(TASTE, 3)
    boards.RatedBoards(arena.runtime, lambda: arena.now).get(arena.generation.suites["town"])
    arena.worker = Worker(Queue(arena.runtime.database, lambda: arena.now), handlers(arena.runtime, lambda: arena.now))
    return arena


def later(arena, seconds=FRESH_SECONDS):
    arena.now += seconds
    return arena.leaderboard()


def test_a_large_board_counts_new_votes_at_once_and_leaves_rating_them_to_one_job(large):
    first = later(large)
    large.vote_by_taste(TASTE, 4)

    behind = [later(large) for _ in range(3)][-1]

    assert (behind.vote_count, behind.pending_votes, behind.fitted_at) == (7, 4, first.fitted_at)
    assert behind.rows == first.rows
    assert large.sql("SELECT kind FROM jobs") == [("voxel.refit",)]
    assert large.worker.work_once()
    fresh = later(large)
    assert (fresh.vote_count, fresh.pending_votes, fresh.rows[0].wins) == (7, 0, 7)
    assert fresh.fitted_at > first.fitted_at


def test_refits_go_on_unasked_until_nothing_is_new_and_end_where_one_fit_would(large):
    large.vote_by_taste(TASTE, 1)
    later(large)
    large.worker.work_once()
    for number in range(5):
        large.cast(large.visitor(f"192.0.2.{number % 2}"), "right")

    rounds = 0
    while large.sql("SELECT id FROM jobs"):
        large.now += 1000
        rounds += large.worker.work_once()

    assert rounds == 2
    by_steps = later(large)
    large.sql("DELETE FROM fits RETURNING suite")
    large.restart()
    assert large.visitor().get("/api/v1/leaderboards/voxel").json["rows"] == by_steps.model_dump(mode="json")["rows"]


def test_a_command_gets_a_current_board_with_no_worker(large):
    large.vote_by_taste(TASTE, 2)

    board = boards.RatedBoards(large.runtime).get(large.generation.suites["town"], current=True).leaderboard

    assert (board.pending_votes, board.rows[0].wins) == (0, 5)


def test_a_very_large_board_that_has_no_fit_says_to_come_back(large, monkeypatch):
    monkeypatch.setattr(boards, "INLINE_FIT_VOTES", 3)
    large.sql("DELETE FROM fits RETURNING suite")
    large.restart()

    waiting = large.visitor().get("/api/v1/leaderboards/voxel")
    large.worker.work_once()

    assert (waiting.status_code, waiting.headers["Retry-After"]) == (503, "10")
    assert large.visitor().get("/api/v1/leaderboards/voxel").json["vote_count"] == 3


def test_load_test_votes_reach_no_other_board_even_with_the_same_builds(arena):
    arena.define(LOAD_TEST_SUITE, ["tower", "bridge"])
    arena.enter(TASTE, ["tower"])

    arena.vote_by_taste(TASTE, 4, LOAD_TEST_SUITE)
    arena.vote_by_taste(TASTE, 1, "town")

    assert [arena.leaderboard(suite).vote_count for suite in (LOAD_TEST_SUITE, "town")] == [4, 1]
    assert [suite["name"] for suite in arena.voter.get("/api/v1/arena/suites").json["suites"]] == ["town"]


def test_an_id_keeps_its_number_as_more_come():
    random, numbering = np.random.default_rng(1), Numbering()
    batches = [random.choice(random.integers(2**60, size=5).tolist() + list(range(9)), 20) for _ in range(6)]

    numbers = np.concatenate([numbering.number(batch) for batch in batches])

    assert (numbering.ids[numbers] == np.concatenate(batches)).all()
    assert len(numbering.ids) == len(np.unique(batches))


@pytest.mark.slow
def test_a_vote_that_commits_after_a_later_one_is_not_passed_over(home, postgres):
    append = (
        "INSERT INTO votes (matchup, pool, suite, voter, address, left_id, right_id, choice, probability, served_at, "
        "cast_at) VALUES (%s, 'pool', 'town', 1, 1, 1, 2, 'left', 1, 0, 0)"
    )
    with Platform({"CUBEMARK_HOME": str(home), **postgres.fresh()}) as platform, ThreadPoolExecutor(1) as pool:
        database = platform.runtime.database
        crowd.add_entrants(platform.runtime, boards.RatedBoards(platform.runtime).suite("voxel-64"), 2)
        with database.begin(alone=False) as slow:
            take_writer_lock(slow)
            slow.exec_driver_sql(append, ("first",))
            with database.begin(alone=False) as quick:
                take_writer_lock(quick)
                quick.exec_driver_sql(append, ("second",))

            position = pool.submit(last_committed_vote, database, "pool")

            wait_for(
                lambda: position.done() or slow.exec_driver_sql("SELECT 1 FROM pg_locks WHERE NOT granted").first()
            )
            assert not position.done()
        [votes] = reading.read_batches(database, "pool", "town", 0, position.result())
    assert votes["id"].tolist() == [1, 2]


def test_a_ruling_shows_on_a_large_board_at_once(large):
    [(voter,)] = large.sql("SELECT voter FROM votes WHERE id = 1")
    before = later(large)
    ruling = {"kind": "voter", "subject": f"{voter:015x}"}

    large.voter.post("/api/v1/arena/rulings", json=ruling, headers=large.admin)
    excluded = large.leaderboard()
    large.voter.post("/api/v1/arena/rulings", json=ruling | {"barred": False}, headers=large.admin)

    assert (excluded.excluded_votes, excluded.rows[0].wins, excluded.up_to_date) == (2, 1, True)
    assert large.leaderboard().rows == before.rows


def test_a_very_large_board_says_that_it_lags_behind_a_ruling(large, monkeypatch):
    monkeypatch.setattr(boards, "INLINE_FIT_VOTES", 3)
    large.rule("model", "ash")

    lagging = later(large)
    large.worker.work_once()

    assert (lagging.up_to_date, lagging.pending_votes, lagging.rows[0].retired) == (False, 0, False)
    assert (later(large).up_to_date, later(large).rows[0].retired) == (True, True)


def test_a_visitor_cannot_have_a_huge_board_refitted_for_a_comparison(large, monkeypatch):
    board = boards.RatedBoards(large.runtime).get(large.generation.suites["town"])
    [usual] = comparison.compare_entrants(large.runtime, board, *TASTE, blind_pass=False).measures
    monkeypatch.setattr(comparison, "MAX_VOTES_FOR_VISITORS", 2)

    refused = comparison.compare_entrants(large.runtime, board, *TASTE, blind_pass=False)

    assert (refused.measures, "too many votes" in refused.notes[0]) == ([], True)
    assert comparison.compare_entrants(large.runtime, board, *TASTE, blind_pass=True).measures == [usual]
