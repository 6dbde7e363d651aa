import pytest

from cubemark_voting import boards

PROMPTS = ["tower", "bridge"]


def test_votes_rank_the_entrants_whatever_their_block_counts(arena):
    arena.enter(["ash"], PROMPTS, blocks=90_000, cost_usd=0.5)
    arena.enter(["birch"], PROMPTS, cost_usd=0.25)
    arena.enter(["cedar"], PROMPTS, blocks=10)
    arena.enter(["mock/good"], PROMPTS, provenance="demo", cost_usd=0)

    arena.vote_by_taste(["cedar", "birch", "ash", "mock/good"], times=60)

    board = arena.leaderboard()
    assert board.vote_count == 60
    assert [(row.model, row.provenance, row.cost_per_task_usd, row.on_frontier) for row in board.rows] == [
        ("cedar", "official", None, False),
        ("birch", "official", 0.25, True),
        ("ash", "official", 0.5, False),
        ("mock/good", "demo", 0, True),
    ]
    assert sorted(board.rows, key=lambda row: -row.forfeit_rating) == board.rows


def test_entrants_without_votes_are_listed_with_their_failures(arena):
    arena.define("town", ["tower", "bridge", "well", "mill"])
    arena.deliver(
        arena.sample("ash", "tower", cost_usd=1),
        arena.sample("ash", "tower", repeat=1, attempts=3, cost_usd=2),
        arena.sample("ash", "bridge", "cut_off", cost_usd=4),
        arena.sample("ash", "well", "refused", cost_usd=1),
        arena.sample("birch", "tower", "invalid", cost_usd=1),
        arena.sample("birch", "bridge", "empty"),
    )

    ash, birch = arena.leaderboard().rows

    assert (ash.samples, ash.coverage, ash.failure_rate, ash.first_attempt_pass_rate) == (4, 0.75, 0.5, 0.25)
    assert ash.outcomes == {"succeeded": 2, "invalid": 0, "cut_off": 1, "refused": 1, "empty": 0, "context_overflow": 0}
    assert (ash.cost_per_task_usd, birch.cost_per_task_usd, birch.failure_rate) == (2, None, 1)
    assert {(row.rating, row.forfeit_rating, row.best_rank, row.on_frontier) for row in (ash, birch)} == {
        (None, None, None, False)
    }


def test_the_latest_sample_stands_however_jobs_arrive(arena):
    older, newer = arena.sample("ash", "tower"), arena.sample("ash", "tower", "refused")

    arena.deliver(newer, older, newer, older)

    assert (arena.rows()["ash"].samples, arena.rows()["ash"].failure_rate) == (1, 1)
    assert arena.sql("SELECT * FROM jobs") == []


def test_a_rescored_sample_with_the_same_build_is_one_contender(arena):
    first = arena.sample("ash", "tower")

    arena.deliver(first, arena.sample("ash", "tower", sample_id=first.sample_id, result=first.result, attempts=2))

    assert arena.rows()["ash"].first_attempt_pass_rate == 0
    assert arena.sql("SELECT count(*) FROM contenders") == [(1,)]


def test_a_replaced_build_leaves_the_arena_and_keeps_its_votes(arena):
    arena.enter(["ash", "birch"], ["tower"])
    arena.vote_by_taste(["ash", "birch"], times=3)
    arena.voter = arena.visitor()
    shown_before = arena.matchup()
    fresh = arena.sample("birch", "tower")

    arena.deliver(fresh)

    assert arena.vote(shown_before, "tie").json["left"]["build_id"] == arena.build_on(shown_before, "left")
    assert fresh.result["build_id"] in {arena.build_on(arena.matchup(), side) for side in ("left", "right") * 5}
    assert (arena.rows()["birch"].losses, arena.rows()["birch"].ties) == (3, 1)


def test_different_conditions_never_share_a_board(arena):
    arena.define("city", PROMPTS, grid=256)
    arena.enter(["ash", "birch"], PROMPTS)
    arena.enter(["ash", "cedar"], PROMPTS, grid=256)

    arena.vote_by_taste(["ash", "birch"], times=4, suite="town")

    assert {model: row.votes for model, row in arena.rows("town").items()} == {"ash": 4, "birch": 4}
    assert {model: row.votes for model, row in arena.rows("city").items()} == {"ash": 0, "cedar": 0}


def test_changing_a_suites_conditions_starts_a_new_board_and_loses_nothing(arena):
    arena.enter(["ash", "birch"], PROMPTS)
    arena.vote_by_taste(["ash", "birch"], times=4)

    arena.define("town", PROMPTS, grid=256)
    changed = arena.leaderboard()
    arena.define("town", PROMPTS)

    assert (changed.vote_count, changed.rows) == (0, [])
    assert arena.leaderboard().vote_count == 4


def test_adding_or_retiring_a_prompt_keeps_every_vote(arena):
    arena.enter(["ash", "birch"], ["tower"])
    arena.vote_by_taste(["ash", "birch"], times=5)
    before = arena.rows()["ash"]

    arena.define("town", ["bridge", "well"])
    arena.define("same-conditions", ["well"])
    arena.define("same-prompt", ["tower"])

    after = arena.rows("town")["ash"]
    assert (after.rating, after.forfeit_rating, after.votes) == (before.rating, before.forfeit_rating, 5)
    assert (after.coverage, after.failure_rate) == (0, None)
    assert arena.voter.get("/api/v1/arena/matchup?suite=town").json["code"] == "no_pair"
    assert [arena.leaderboard(suite).vote_count for suite in ("same-conditions", "same-prompt")] == [0, 5]


def test_unlinked_groups_have_their_own_ranks_and_frontiers(arena):
    arena.enter(["ash", "birch"], ["tower"], cost_usd=1)
    arena.enter(["cedar", "elm"], ["bridge"], cost_usd=2)

    arena.vote_by_taste(["ash", "birch", "elm", "cedar"], times=30)

    board = arena.leaderboard()
    assert board.group_count == 2
    assert [(row.model, row.group, row.on_frontier) for row in board.rows] == [
        ("ash", 1, True),
        ("birch", 1, False),
        ("elm", 2, True),
        ("cedar", 2, False),
    ]
    assert [board.rows[2].best_rank, board.rows[3].worst_rank] == [1, 2]


@pytest.mark.parametrize(("busy_at", "at_once"), [(1, 1), (100, 2)])
def test_only_a_busy_board_lags_and_by_less_than_ten_seconds(arena, monkeypatch, busy_at, at_once):
    monkeypatch.setattr(boards, "LARGE_VOTES", busy_at)
    arena.enter(["ash", "birch"], PROMPTS)
    arena.vote(arena.matchup(), "left")
    arena.leaderboard()

    arena.vote(arena.matchup(), "left")

    assert arena.leaderboard().vote_count == at_once
    arena.now += 9
    assert arena.leaderboard().vote_count == 2
