import json
from collections import Counter
from dataclasses import replace
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

from cubemark_voting.entries import ArenaEntry, Slot
from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rating.pairing import UNIFORM_SHARE, PairSampler, PairTable, count_pairs, pair_table
from cubemark_voting.rating.ratings import fit_votes
from tests.support.studies.crowd import Crowd
from tests.support.studies.placement import votes_to_place

SLOTS = [Slot(*place) for place in product("xy", "ABC", range(2))]


def entries(slots):
    return [ArenaEntry(slot, "demo", "succeeded", 1, None, number) for number, slot in enumerate(slots)]


def table(votes, slots=SLOTS):
    """Every vote is on the task x."""
    log = replace(VoteLog.of(votes), prompts=["x"], prompt=np.zeros(len(votes), dtype=int))
    return pair_table(entries(slots), fit_votes(log))


def draws(votes, slots=SLOTS, count=6000):
    sampler, random = PairSampler(PairTable(*json.loads(json.dumps(table(votes, slots))))), Random(3)
    return [sampler.draw(random) for _ in range(count)]


def chances(votes):
    return {
        "".join(sorted(SLOTS[draw.left_id].model + SLOTS[draw.right_id].model)): draw.probability
        for draw in draws(votes, count=200)
    }


def test_every_pair_of_builds_of_one_task_by_two_models_is_shown_on_either_side_and_no_other():
    shown = Counter((SLOTS[draw.left_id], SLOTS[draw.right_id]) for draw in draws([]))

    assert len(shown) == 2 * count_pairs(entries(SLOTS)) == 48
    assert all(left.task_hash == right.task_hash and left.model != right.model for left, right in shown)
    assert max(shown.values()) < 2 * min(shown.values())


def test_the_stated_probability_is_how_often_the_pair_is_drawn():
    votes = [("A", "B", "tie")] * 2 + [("C", "A", "left")] * 4 + [("B", "C", "tie")] * 30

    drawn = Counter(
        (frozenset({SLOTS[draw.left_id].model, SLOTS[draw.right_id].model}), draw.probability) for draw in draws(votes)
    )

    assert len(drawn) == 3
    for (_, probability), count in drawn.items():
        assert count / 6000 == pytest.approx(probability, abs=0.02)


def test_a_newcomer_comes_first_and_every_pair_stays_possible():
    least = UNIFORM_SHARE / 3

    assert chances([("A", "B", "tie")] * 500) == pytest.approx(
        {"AB": least, "AC": (1 - least) / 2, "BC": (1 - least) / 2}, abs=0.01
    )


def test_a_models_least_voted_task_is_favoured():
    votes = [(left, right, "tie") for left, right in ("AB", "CA", "BC")]

    assert Counter(draw.task_hash for draw in draws(votes))["y"] / 6000 == pytest.approx(0.9, abs=0.02)


def test_two_models_with_one_task_in_common_meet_on_it():
    slots = [Slot(f"{model}{task}", model, 0) for model, task in product("AB", range(50))] + SLOTS[:3:2]

    assert {draw.task_hash for draw in draws([], slots, count=50)} == {"x"}


@pytest.mark.parametrize("slots", [[], SLOTS[:2], [Slot("x", "A", 0), Slot("y", "B", 0)]])
def test_without_a_task_in_common_there_is_no_pair(slots):
    assert PairSampler(table([], slots)).pair_count == 0


@pytest.mark.slow
def test_a_new_model_is_placed_in_under_half_the_votes_of_uniform_pairing():
    crowd = Crowd(8, 30, 300, 2400, prompt_effect=0.5)

    ours, uniform = (sum(votes_to_place(crowd, seed, each)[0] for seed in range(8)) for each in (True, False))

    assert ours < uniform / 2


@pytest.mark.parametrize("seed", range(5))
def test_every_pair_is_drawn_once_before_any_is_drawn_again(seed):
    random, seen = Random(seed), set()
    slots = [Slot(*place) for place in product("vwxyz", "ABCDEF", range(2)) if random.random() < 0.6]
    sampler = PairSampler(table([("A", "B", "left")] * 30, slots))
    every = {
        (one, other)
        for one, other in combinations(range(len(slots)), 2)
        if slots[one].task_hash == slots[other].task_hash and slots[one].model != slots[other].model
    }

    for _ in every:
        seen.add(sampler.draw_unseen(random, seen).pair)

    assert seen == every
    assert sampler.draw_unseen(random, seen).pair in every
