"""Choosing the next two builds to show."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations
from random import Random
from typing import NamedTuple

from cubemark_voting.ratings import LEFT_SCORE
from cubemark_voting.records import Entry, VoteCount

UNIFORM_SHARE = 0.1
"""Keeps every pair possible, and the arena moving even if voters skip the pair that it most wants."""

Pair = tuple[str, str]


class Draw(NamedTuple):
    task_hash: str
    left_id: int
    right_id: int
    probability: float
    """The chance that these two models were drawn."""


class PairSampler:
    """Draws two models, then a task that both have built, then one build of each, then their sides."""

    def __init__(self, entries: Iterable[Entry], votes: Iterable[VoteCount]) -> None:
        self._builds: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for entry in entries:
            if entry.contender_id is not None:
                self._builds[entry.slot.model].setdefault(entry.slot.task_hash, []).append(entry.contender_id)
        self.pairs = [
            (first, second)
            for first, second in combinations(sorted(self._builds), 2)
            if not self._builds[first].keys().isdisjoint(self._builds[second])
        ]

        self._votes: dict[Pair, Counter[str]] = defaultdict(Counter)
        points: dict[Pair, float] = defaultdict(float)
        for vote in votes:
            left, right, score = vote.left.model, vote.right.model, LEFT_SCORE[vote.choice]
            pair, score = ((left, right), score) if left < right else ((right, left), 1 - score)
            self._votes[pair][vote.left.task_hash] += vote.votes
            points[pair] += vote.votes * score
        self._chances = pair_chances([(points[pair], self._votes[pair].total()) for pair in self.pairs])
        self._cumulative = list(accumulate(self._chances))

    def draw(self, random: Random) -> Draw:
        [number] = random.choices(range(len(self.pairs)), cum_weights=self._cumulative)
        pair = self.pairs[number]
        first, second = (self._builds[model] for model in pair)
        tasks = [task for task in first if task in second]
        # Favouring the pair's least-voted tasks keeps one prompt from deciding it.
        votes = [self._votes[pair][task] for task in tasks]
        fewest = min(votes)
        [task] = random.choices(tasks, [(1 + count - fewest) ** -2 for count in votes])
        left_id, right_id = random.sample([random.choice(first[task]), random.choice(second[task])], 2)
        return Draw(task, left_id, right_id, self._chances[number])


def pair_chances(records: Sequence[tuple[float, int]]) -> list[float]:
    """How often to draw each pair, given the points of its first model and its number of votes.

    Pairs with no vote come first. After that, a pair is worth what one more vote would take off the standard error of
    its win rate.
    """
    worth = [float(votes == 0) for _, votes in records]
    if not any(worth):
        worth = [_error_removed_by_next_vote(points, votes) for points, votes in records]
    total = sum(worth)
    return [(1 - UNIFORM_SHARE) * value / total + UNIFORM_SHARE / len(records) for value in worth]


def count_build_pairs(entries: Iterable[Entry]) -> int:
    """How many pairs of builds are of one task and by two models."""
    built = [entry.slot for entry in entries if entry.contender_id is not None]
    by_task = Counter(slot.task_hash for slot in built)
    by_task_and_model = Counter((slot.task_hash, slot.model) for slot in built)
    all_pairs = sum(math.comb(count, 2) for count in by_task.values())
    return all_pairs - sum(math.comb(count, 2) for count in by_task_and_model.values())


def _error_removed_by_next_vote(points: float, votes: int) -> float:
    # One imagined win and one loss, or a pair that stands 1-0 would look settled.
    win_rate = (points + 1) / (votes + 2)
    variance = win_rate * (1 - win_rate)
    return math.sqrt(variance / votes) - math.sqrt(variance / (votes + 1))
