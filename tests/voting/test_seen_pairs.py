from random import Random

import pytest

from cubemark_voting.app import create_app
from cubemark_voting.routes import LAST_VOTE_COOKIE, VOTER_COOKIE

MATCHUP = "/api/v1/arena/matchup"


@pytest.fixture
def six_pairs(arena):
    arena.enter(["ash", "birch", "cedar"], ["tower", "bridge"])
    return arena


def pair_in(matchup):
    return frozenset(matchup[side]["url"] for side in ("left", "right"))


def test_a_voter_gets_every_pair_once_and_is_then_told_so(six_pairs):
    matchups = []
    for _ in range(7):
        matchups.append(six_pairs.matchup())
        assert six_pairs.vote(matchups[-1], "left").json["seen_before"] == matchups[-1]["seen_all"]

    board = six_pairs.leaderboard()
    assert len({pair_in(matchup) for matchup in matchups[:6]}) == 6
    assert not pair_in(matchups[0]) & pair_in(matchups[1])
    assert [matchup["seen_all"] for matchup in matchups] == [False] * 6 + [True]
    assert (board.vote_count, board.repeat_votes, [row.votes for row in board.rows]) == (7, 1, [4, 4, 4])
    assert len(six_pairs.voter.get("/api/v1/arena/votes.csv").text.splitlines()) == 1 + 6
    assert not six_pairs.visitor().get(MATCHUP).json["seen_all"]


def test_tokens_saved_up_for_one_pair_move_the_ratings_once(arena):
    arena.enter(["ash", "birch"], ["tower"])
    first, *saved = (arena.matchup() for _ in range(5))
    arena.vote(first, "left")
    rows = arena.leaderboard().rows

    answers = [arena.vote(matchup, "right") for matchup in saved]

    assert {(answer.status_code, answer.json["seen_before"]) for answer in answers} == {(201, True)}
    assert arena.leaderboard().rows == rows
    assert [arena.vote(matchup, "tie").json["seen_before"] for matchup in (first, saved[0])] == [False, True]


@pytest.mark.parametrize("cookies", [(VOTER_COOKIE, LAST_VOTE_COOKIE), (VOTER_COOKIE,)])
def test_pairs_stay_seen_on_another_replica_and_without_the_second_cookie(six_pairs, cookies):
    replica = create_app(six_pairs.runtime, lambda: six_pairs.now, Random(2))
    dealer = six_pairs.visitor(app=replica if LAST_VOTE_COOKIE in cookies else None)
    six_pairs.matchup()
    dealt = set()

    for _ in range(6):
        for cookie in filter(None, map(six_pairs.voter.get_cookie, cookies)):
            dealer.set_cookie(cookie.key, cookie.value)
        dealt.add(pair_in(matchup := dealer.get(MATCHUP).json))
        six_pairs.vote(matchup, "tie")

    assert len(dealt) == 6


def test_a_matchup_that_is_fetched_ahead_shares_nothing_with_the_one_on_show(six_pairs):
    shown = six_pairs.matchup()

    ahead = [six_pairs.voter.get(MATCHUP, query_string={"after": shown["token"]}).json for _ in range(10)]

    assert not any(pair_in(matchup) & pair_in(shown) for matchup in ahead)
