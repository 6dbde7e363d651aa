import math
from collections import Counter

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_voting.ratings import rate

POINTS = 400 / math.log(10)
MIRRORED = {"left": "right", "right": "left", "tie": "tie", "both_bad": "both_bad"}

kinds_of_vote = st.tuples(st.sampled_from("ABCDEF"), st.sampled_from("ABCDEF"), st.sampled_from(list(MIRRORED))).filter(
    lambda vote: vote[0] != vote[1]
)


def test_the_worked_example_is_reproduced():
    wins = {"AB": 2, "BA": 3, "AD": 1, "DA": 4, "BC": 5, "CB": 3, "CD": 1, "DC": 3}
    tally = {(*pair, "left"): count for pair, count in wins.items()} | {("A", "C", "tie"): 2, ("D", "B", "both_bad"): 2}

    result = rate(tally)

    assert [(row.model, round(row.rating, 2), round(row.upper - row.rating, 2)) for row in result.rows] == [
        ("D", 1108.81, 140.40),
        ("B", 1026.18, 125.24),
        ("C", 936.34, 127.80),
        ("A", 928.66, 133.66),
    ]
    best = result.rows[0]
    assert (result.vote_count, best.votes, best.wins, best.losses, best.ties, best.both_bad) == (26, 11, 7, 2, 0, 2)


@given(st.dictionaries(kinds_of_vote, st.integers(1, 5), min_size=1, max_size=12))
def test_ratings_agree_with_choix(tally):
    # choix knows no ties, so a win is entered twice and a tie once each way. That doubles its loss, as alpha assumes.
    games = []
    for (left, right, choice), count in tally.items():
        pair = "ABCDEF".index(left), "ABCDEF".index(right)
        games += count * {"left": [pair] * 2, "right": [pair[::-1]] * 2}.get(choice, [pair, pair[::-1]])
    strengths = dict(zip("ABCDEF", choix.opt_pairwise(6, games, alpha=0.25, tol=1e-9), strict=True))

    for row in rate(tally).rows:
        assert row.rating == pytest.approx(1000 + POINTS * strengths[row.model], abs=0.01)


@given(st.lists(kinds_of_vote, max_size=60), st.randoms())
def test_neither_the_order_nor_the_sides_of_votes_change_a_digit(votes, random):
    others = [random.choice([vote, (vote[1], vote[0], MIRRORED[vote[2]])]) for vote in random.sample(votes, len(votes))]

    assert rate(Counter(others)) == rate(Counter(votes))


@given(st.dictionaries(kinds_of_vote, st.sampled_from([1, 3, 1000, 10**6, 10**8]), min_size=1))
def test_lopsided_records_settle_where_expected_and_actual_scores_balance(tally):
    rows = {row.model: row for row in rate(tally).rows}

    for model, row in rows.items():
        expected = curvature = 0
        for (left, right, _), count in tally.items():
            if model in (left, right):
                chance = 1 / (1 + 10 ** ((rows[right if model == left else left].rating - row.rating) / 400))
                expected, curvature = expected + count * chance, curvature + count * chance * (1 - chance)
        surplus = row.wins + (row.ties + row.both_bad) / 2 - expected
        assert surplus == pytest.approx(0.25 * (row.rating - 1000) / POINTS, abs=1e-5 * (1 + curvature))
        assert row.lower <= row.rating <= row.upper


@pytest.mark.parametrize("vote_count", [40, 200, 1000])
def test_intervals_cover_the_true_rating_about_95_times_in_100(vote_count):
    random, covered = np.random.default_rng(7), []
    for _ in range(200):
        strengths = random.normal(size=8)
        left = random.integers(8, size=vote_count)
        right = (left + random.integers(1, 8, size=vote_count)) % 8
        left_wins = random.random(vote_count) < 1 / (1 + np.exp(strengths[right] - strengths[left]))
        votes = zip(map(str, left), map(str, right), np.where(left_wins, "left", "right").tolist(), strict=True)
        truth = 1000 + POINTS * (strengths - strengths.mean())
        covered += [row.lower <= truth[int(row.model)] <= row.upper for row in rate(Counter(votes)).rows]

    assert 0.92 <= np.mean(covered) <= 0.98


def test_a_rank_is_the_range_that_the_intervals_allow():
    rows = rate({("A", "B", "left"): 50, ("A", "B", "right"): 50, ("A", "C", "left"): 95, ("A", "C", "right"): 5}).rows

    assert {row.model: (row.best_rank, row.worst_rank) for row in rows} == {"A": (1, 2), "B": (1, 2), "C": (3, 3)}


def test_groups_that_never_met_are_rated_apart():
    large, small = {("X", "Y", "left"): 3, ("Y", "Z", "left"): 2}, {("A", "B", "left"): 90}

    together = rate(small | large)

    assert together.group_count == 2
    assert together.rows == rate(large).rows + [row.model_copy(update={"group": 2}) for row in rate(small).rows]
