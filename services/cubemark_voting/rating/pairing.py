"""Choosing the next two builds to show: a table made at each refit, and draws from it in constant time."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, islice, product
from random import Random
from typing import NamedTuple

import numpy as np

from cubemark_voting.entries import ArenaEntry
from cubemark_voting.rating.bradley_terry import PRIOR_PRECISION, expected_score
from cubemark_voting.rating.log import Floats, Integers
from cubemark_voting.rating.ratings import FittedVotes

UNIFORM_SHARE = 0.2
"""Keeps every pair possible, and the arena moving even if voters skip the pair that it most wants."""

_TRIES_FOR_A_SHARED_TASK = 8
_TRIES_FOR_A_NEW_PAIR = 12
_PAIRS_SEARCHED = 128

PairIds = tuple[int, int]
"""The ids of two contenders, the lower first."""


def pair_ids(one: int, other: int) -> PairIds:
    return (one, other) if one < other else (other, one)


class Draw(NamedTuple):
    task_hash: str
    left_id: int
    right_id: int
    probability: float
    """The chance that these two models were drawn."""

    @property
    def pair(self) -> PairIds:
        return pair_ids(self.left_id, self.right_id)


class PairTable(NamedTuple):
    """Plain data, which survives JSON: `PairTable(*json.loads(json.dumps(table)))`. Models are numbered from 0."""

    builds: list[dict[str, list[int]]]
    """Each model's contenders, by task."""
    task_weights: list[list[float]]
    """How much each model wants votes on each of its tasks, in that order."""
    first: list[int]
    second: list[int]
    """With `first`, the pairs that share a task. The first has the less certain rating."""
    chances: list[float]


def pair_table(entries: Iterable[ArenaEntry], votes: FittedVotes) -> PairTable:
    """`entries` are those that may be shown: leave out retired models and tasks."""
    builds: dict[str, dict[str, list[int]]] = {}
    for entry in sorted(entries, key=lambda entry: entry.slot):
        if entry.contender_id is not None:
            builds.setdefault(entry.slot.model, {}).setdefault(entry.slot.task_hash, []).append(entry.contender_id)
    tasks = sorted({task for own in builds.values() for task in own})
    has = np.array([[task in own for task in tasks] for own in builds.values()], dtype=float)
    first, second = np.nonzero(np.triu(has @ has.T, k=1)) if builds else ((), ())
    if not len(first):
        return PairTable([], [], [], [], [])

    strengths, covariance = beliefs(list(builds), votes)
    variances = np.diag(covariance)
    first, second = np.where(variances[first] >= variances[second], [first, second], [second, first])
    worth = variance_removed(first, second, strengths, covariance)
    chances = (1 - UNIFORM_SHARE) * worth / worth.sum() + UNIFORM_SHARE / len(worth)
    # Favouring a model's least-voted tasks keeps one prompt from deciding its rating.
    voted = _weight_by_slot(votes)
    task_weights = [[(1 + voted.get((model, task), 0)) ** -2.0 for task in own] for model, own in builds.items()]
    return PairTable(list(builds.values()), task_weights, first.tolist(), second.tolist(), chances.tolist())


class PairSampler:
    """Draws two models, then a task that both have built, then one build of each, then their sides."""

    def __init__(self, table: PairTable) -> None:
        self.pair_count = len(table.chances)
        """With none, nothing can be drawn."""
        self._table = table
        self._pairs = _AliasTable(table.chances)
        self._tasks = [
            (list(own), _AliasTable(each)) for own, each in zip(table.builds, table.task_weights, strict=True)
        ]

    def draw(self, random: Random) -> Draw:
        table, pair = self._table, self._pairs.sample(random)
        first, second = table.first[pair], table.second[pair]
        task = self._shared_task(first, second, random)
        one, other = random.choice(table.builds[first][task]), random.choice(table.builds[second][task])
        return _with_random_sides(Draw(task, one, other, table.chances[pair]), random)

    def draw_unseen(self, random: Random, seen: Set[PairIds]) -> Draw:
        """Draw a pair that is not in `seen`, unless all are. It prefers builds that are in no pair of `seen`.

        The time that this takes grows with the size of `seen`, and not with the number of pairs.
        """
        known, best = set(chain.from_iterable(seen)), None

        def familiarity(draw: Draw) -> int:
            return (draw.left_id in known) + (draw.right_id in known) + (draw.pair in seen)

        drawn = (self.draw(random) for _ in range(_TRIES_FOR_A_NEW_PAIR))
        unseen = (draw for draw in self._every_pair(random) if draw.pair not in seen)
        for draw in chain(drawn, islice(unseen, _PAIRS_SEARCHED)):
            if best is None or familiarity(draw) < familiarity(best):
                best = draw
                if not familiarity(best):
                    break
        assert best
        return _with_random_sides(best, random)

    def _every_pair(self, random: Random) -> Iterator[Draw]:
        """The search starts at two models that are drawn as usual."""
        table, start = self._table, self._pairs.sample(random)
        for pair in chain(range(start, self.pair_count), range(start)):
            own, rivals = table.builds[table.first[pair]], table.builds[table.second[pair]]
            for task in own:
                for one, other in product(own[task], rivals.get(task, ())):
                    yield Draw(task, one, other, table.chances[pair])

    def _shared_task(self, first: int, second: int, random: Random) -> str:
        (tasks, weights), rivals = self._tasks[first], self._table.builds[second]
        for _ in range(_TRIES_FOR_A_SHARED_TASK):
            if (task := tasks[weights.sample(random)]) in rivals:
                return task
        return random.choice([task for task in tasks if task in rivals])


def _with_random_sides(draw: Draw, random: Random) -> Draw:
    return draw if random.random() < 0.5 else draw._replace(left_id=draw.right_id, right_id=draw.left_id)


def count_pairs(entries: Iterable[ArenaEntry]) -> int:
    """How many pairs of builds are of one task and by two models."""
    built = [entry.slot for entry in entries if entry.contender_id is not None]
    by_task = Counter(slot.task_hash for slot in built)
    by_task_and_model = Counter((slot.task_hash, slot.model) for slot in built)
    all_pairs = sum(math.comb(count, 2) for count in by_task.values())
    return all_pairs - sum(math.comb(count, 2) for count in by_task_and_model.values())


class _AliasTable:
    """A weighted choice in constant time, by Walker's alias method."""

    def __init__(self, weights: Sequence[float]) -> None:
        total = sum(weights)
        self._keep = [weight * len(weights) / total for weight in weights]
        self._alias = list(range(len(weights)))
        light = [index for index, keep in enumerate(self._keep) if keep < 1]
        heavy = [index for index, keep in enumerate(self._keep) if keep >= 1]
        while light and heavy:
            index, donor = light.pop(), heavy[-1]
            self._alias[index] = donor
            self._keep[donor] -= 1 - self._keep[index]
            if self._keep[donor] < 1:
                light.append(heavy.pop())

    def sample(self, random: Random) -> int:
        index = random.randrange(len(self._keep))
        return index if random.random() < self._keep[index] else self._alias[index]


def beliefs(models: Sequence[str], votes: FittedVotes) -> tuple[Floats, Floats]:
    """These models' strengths, and their covariance about their mean. One that has no vote has the prior's."""
    numbers = {model: number for number, model in enumerate(votes.log.models)}
    known = [place for place, model in enumerate(models) if model in numbers]
    sources = [numbers[models[place]] for place in known]
    strengths, covariance = np.zeros(len(models)), np.eye(len(models)) / PRIOR_PRECISION
    strengths[known] = votes.fit.strengths[sources]
    covariance[np.ix_(known, known)] = np.linalg.inv(votes.fit.hessian)[np.ix_(sources, sources)]
    covariance -= covariance.mean(axis=0)
    return strengths, covariance - covariance.mean(axis=1, keepdims=True)


def variance_removed(a: Integers, b: Integers, strengths: Floats, covariance: Floats) -> Floats:
    """What one more vote on each pair would take off the sum of all models' variances."""

    def along_pairs(matrix: Floats) -> Floats:
        return matrix[a, a] + matrix[b, b] - 2 * matrix[a, b]

    expected = expected_score(strengths[a] - strengths[b])
    information = expected * (1 - expected)
    return information * along_pairs(covariance @ covariance) / (1 + information * along_pairs(covariance))


def _weight_by_slot(votes: FittedVotes) -> dict[tuple[str, str], float]:
    """The weight of each model's votes on each task."""
    log = votes.log
    totals: dict[tuple[str, str], float] = {}
    for block in votes.prompts.blocks(log.left, log.right, len(log.models)) if votes.prompts else ():
        weight = votes.comparisons.weight[block.rows]
        for label, row in zip(block.labels.tolist(), block.sums(weight, weight).tolist(), strict=True):
            totals |= {(model, log.prompts[label]): total for model, total in zip(log.models, row, strict=True)}
    return totals
