from collections import Counter
from itertools import product
from random import Random

import pytest

from cubemark_voting.pairing import PairSampler, count_build_pairs, pair_chances
from cubemark_voting.records import Entry, Slot, VoteCount

SLOTS = [Slot(*place) for place in product("xy", "ABC", range(2))]
ENTRIES = [Entry(slot, "demo", "succeeded", 1, None, number) for number, slot in enumerate(SLOTS)]


def draws(votes, count=6000):
    sampler, random = PairSampler(ENTRIES, votes), Random(3)
    return [sampler.draw(random) for _ in range(count)]


def votes_on(task, left, right, choice, count):
    return VoteCount(Slot(task, left, 0), Slot(task, right, 0), choice, count)


def test_every_pair_of_builds_of_one_task_by_two_models_is_shown_on_either_side_and_no_other():
    shown = Counter((SLOTS[draw.left_id], SLOTS[draw.right_id]) for draw in draws([]))

    assert len(shown) == 2 * count_build_pairs(ENTRIES) == 48
    assert all(left.task_hash == right.task_hash and left.model != right.model for left, right in shown)
    assert max(shown.values()) < 2 * min(shown.values())


def test_the_stated_probability_is_how_often_the_pair_is_drawn():
    votes = [votes_on("x", "A", "B", "tie", 2), votes_on("x", "C", "A", "left", 4), votes_on("x", "B", "C", "tie", 30)]

    drawn = Counter(
        (frozenset({SLOTS[draw.left_id].model, SLOTS[draw.right_id].model}), draw.probability) for draw in draws(votes)
    )

    assert [pair for (pair, _), _ in drawn.most_common()] == [set("AB"), set("AC"), set("BC")]
    for (_, probability), count in drawn.items():
        assert count / 6000 == pytest.approx(probability, abs=0.02)


def test_unseen_pairs_come_first_and_every_pair_stays_possible():
    assert pair_chances([(0, 0), (1, 1), (0, 0), (500, 1000)]) == pytest.approx([0.475, 0.025, 0.475, 0.025])


def test_a_close_pair_is_drawn_more_than_a_settled_one():
    # The win rates, with one imagined win and loss, are 0.5 and 0.9: deviations of 0.5 and 0.3.
    assert pair_chances([(4, 8), (8, 8)]) == pytest.approx([0.9 * 5 / 8 + 0.05, 0.9 * 3 / 8 + 0.05])


def test_a_pairs_least_voted_task_is_favoured():
    votes = [votes_on("x", left, right, "left", 2) for left, right in ("AB", "CA", "BC")]

    assert Counter(draw.task_hash for draw in draws(votes))["y"] / 6000 == pytest.approx(0.9, abs=0.02)
