import math
from collections import Counter
from dataclasses import replace

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_voting.rating.bradley_terry import Comparisons, fit
from cubemark_voting.rating.log import LEFT, LEFT_SCORES, RIGHT, VoteLog
from cubemark_voting.rating.ratings import fit_votes, rank, rank_at_equal_size
from tests.support.studies.crowd import Crowd, World

POINTS = 400 / math.log(10)
MIRRORED = {"left": "right", "right": "left", "tie": "tie", "both_bad": "both_bad"}

kinds_of_vote = st.tuples(st.sampled_from("ABCDEF"), st.sampled_from("ABCDEF"), st.sampled_from(list(MIRRORED))).filter(
    lambda vote: vote[0] != vote[1]
)


def rate(tally):
    return rank(fit_votes(VoteLog.of(Counter(tally).elements())))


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
    assert best.both_bad_rate == 2 / 11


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
    log, counts = VoteLog.of(tally), np.array(list(tally.values()), dtype=float)
    scores = LEFT_SCORES[log.choice]

    strengths = fit(Comparisons(len(log.models), log.left, log.right, scores, counts)).strengths

    chances = 1 / (1 + np.exp(strengths[log.right] - strengths[log.left]))
    for model in range(len(log.models)):
        side = (log.left == model).astype(int) - (log.right == model)
        surplus, curvature = side * counts @ (scores - chances), abs(side) * counts @ (chances * (1 - chances))
        assert surplus == pytest.approx(0.25 * strengths[model], abs=1e-5 * (1 + curvature))


def test_neither_order_nor_numbering_nor_integer_width_changes_a_capped_and_clustered_board():
    random = np.random.default_rng(1)
    log = World(Crowd(100, 9, 40, 20_000, 0.5, 0.5), random).uniform_votes()
    other = replace(
        log,
        models=log.models[::-1],
        left=(99 - log.left).astype(np.int8),
        right=(99 - log.right).astype(np.uint8),
        choice=log.choice.astype(np.int8),
        voter=(3 * (40 - log.voter)).astype(np.uint8),
    ).where(random.permutation(len(log)))

    assert fit_votes(log).comparisons.weight.min() < 0.5
    assert rank(fit_votes(other)) == rank(fit_votes(log))


def test_a_log_with_no_votes_has_no_rows():
    log = World(Crowd(3, 2, 2, 5), np.random.default_rng(0)).uniform_votes()

    assert rank(fit_votes(log.where(slice(0)))).rows == []


def test_controlling_for_size_takes_away_a_lead_that_is_only_size():
    random = np.random.default_rng(2)
    left = random.integers(3, size=20_000)
    right = (left + random.integers(1, 3, size=20_000)) % 3
    ours, theirs = (np.array([4, 1, 1])[side] * random.integers(100, 2000, size=20_000) for side in (left, right))
    left_wins = random.logistic(size=20_000) < 1.5 * (ours - theirs) / (ours + theirs)
    log = VoteLog(["big", "x", "y"], left, right, np.where(left_wins, LEFT, RIGHT), voter=np.arange(20_000) // 9)
    votes = fit_votes(replace(log, left_blocks=ours, right_blocks=theirs))

    ratings, doubling = rank_at_equal_size(votes)

    assert rank(votes).rows[0].lower > 1060
    assert [row.rating for row in ratings.rows] == pytest.approx([1000] * 3, abs=8)
    assert doubling.lower < POINTS * 1.5 / 3 < doubling.upper < doubling.lower + 12
    assert rank_at_equal_size(fit_votes(log)) is None


def test_a_rank_is_the_range_that_the_intervals_allow():
    rows = rate({("A", "B", "left"): 50, ("A", "B", "right"): 50, ("A", "C", "left"): 95, ("A", "C", "right"): 5}).rows

    assert {row.model: (row.best_rank, row.worst_rank) for row in rows} == {"A": (1, 2), "B": (1, 2), "C": (3, 3)}


def test_groups_that_never_met_are_rated_apart():
    large, small = {("X", "Y", "left"): 3, ("Y", "Z", "left"): 2}, {("A", "B", "left"): 90}

    together = rate(small | large)

    assert together.group_count == 2
    assert together.rows == rate(large).rows + [row.model_copy(update={"group": 2}) for row in rate(small).rows]
