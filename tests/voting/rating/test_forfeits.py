from itertools import combinations, product
from random import Random
from typing import NamedTuple

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cubemark_voting.entries import ArenaEntry, Slot
from cubemark_voting.rating.forfeits import forfeit_ratings
from cubemark_voting.rating.log import CHOICES, VoteLog
from cubemark_voting.rating.ratings import fit_votes, rank


class VoteCount(NamedTuple):
    left: Slot
    right: Slot
    choice: str
    votes: int


def fitted(votes):
    tasks = sorted({vote.left.task_hash for vote in votes})
    rows = [
        (*map("ABCD".index, (a.model, b.model)), CHOICES.index(choice), tasks.index(a.task_hash), a.repeat, b.repeat)
        for a, b, choice, _ in votes
    ]
    columns = np.array(rows, dtype=int).reshape(-1, 6).repeat([vote.votes for vote in votes], axis=0).T
    return fit_votes(VoteLog("ABCD", *columns[:3], tasks, columns[3], left_repeat=columns[4], right_repeat=columns[5]))


def world(slots, failed, votes):
    """The entries and votes that there would be if these slots had failed, and so had never been shown."""
    entries = [ArenaEntry(slot, "demo", "invalid" if slot in failed else "succeeded", 1, None, None) for slot in slots]
    return entries, fitted([vote for vote in votes if vote.left not in failed and vote.right not in failed])


def plain_ratings(votes):
    return {row.model: row for row in rank(votes).rows}


def rivals(slots):
    return [(a, b) for a, b in combinations(slots, 2) if a.task_hash == b.task_hash and a.model != b.model]


def test_dodging_the_prompts_that_it_would_lose_raises_a_models_rating_but_never_its_forfeit_rating():
    gains, forfeit_gains = [], []
    for random in map(Random, range(30)):
        slots = [Slot(f"task {task}", model, 0) for task, model in product(range(10), "ABCD")]
        hard = {slot for slot in slots if slot.model == "A" and slot.task_hash < "task 3"}
        votes = []
        for left, right in random.choices(rivals(slots), k=400):
            left_wins = random.random() < (0.05 if left in hard else 0.5)
            votes.append(VoteCount(left, right, "left" if left_wins else "right", 1))
        trying, dodging = world(slots, set(), votes), world(slots, hard, votes)

        gains.append(plain_ratings(dodging[1])["A"].rating - plain_ratings(trying[1])["A"].rating)
        forfeit_gains.append(forfeit_ratings(*dodging)["A"].rating - forfeit_ratings(*trying)["A"].rating)

    assert min(gains) > 20
    assert max(forfeit_gains) <= 0


@settings(max_examples=25)
@given(st.integers(0, 2**32).map(Random), st.sampled_from([0.2, 0.6, 1]))
def test_one_more_failure_never_raises_a_model_or_its_lead_over_any_other(random, share_voted):
    slots = [Slot(*place) for place in product("xyz", "ABCD", range(2)) if random.random() < 0.7]
    votes = [
        VoteCount(left, right, random.choice(["left", "right", "tie", "both_bad"]), random.choice([1, 2, 50]))
        for left, right in rivals(slots) * 2
        if random.random() < share_voted
    ]
    failed = {slot for slot in slots if random.random() < 0.25}
    before = forfeit_ratings(*world(slots, failed, votes))

    for slot in slots:
        after = forfeit_ratings(*world(slots, failed | {slot}, votes))
        change = {model: after[model].rating - before[model].rating for model in before}
        assert change.get(slot.model, -float("inf")) <= min([0, *change.values()]) + 1e-3


def test_each_prompt_is_one_game_however_many_votes_it_has():
    slots = {(task, model): Slot(task, model, 0) for task, model in product("vwxyz", "AB")}
    votes = [
        VoteCount(slots["v", "A"], slots["v", "B"], "left", 900),
        VoteCount(slots["w", "B"], slots["w", "A"], "right", 1),
    ]
    failed = {slots["x", "A"], slots["y", "A"], slots["y", "B"]}

    forfeits = forfeit_ratings(*world(slots.values(), failed, votes))

    games = rank(fit_votes(VoteLog.of(("A", "B", choice) for choice in ("left", "left", "right", "tie")))).rows[0]
    assert forfeits["A"].rating == games.rating
    assert forfeits["A"].lower <= games.lower


def test_each_pair_of_repeats_plays_an_equal_share_of_the_game():
    first, second, rival = Slot("x", "A", 0), Slot("x", "A", 1), Slot("x", "B", 0)
    votes = [VoteCount(first, rival, "left", 50), VoteCount(rival, second, "left", 1)]
    unfilled = VoteCount(Slot("x", "A", 7), rival, "left", 9)

    assert forfeit_ratings(*world([first, second, rival], set(), [*votes, unfilled]))["A"].rating == 1000
