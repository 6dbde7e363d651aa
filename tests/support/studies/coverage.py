"""How often a 95% interval holds the true rating."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from cubemark_voting.rating.forfeits import forfeit_ratings
from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rating.ratings import fit_votes, rank
from tests.support.studies.crowd import Crowd, World, true_ratings, undefended

RUNS = 300
MAX_FAILURE_RATE = 0.3

PLAIN = {
    "independent votes, few": Crowd(8, 30, 20, 60),
    "independent votes": Crowd(8, 30, 100, 2000),
    "one voter, 6 prompts alike": Crowd(5, 6, 1, 200),
    "one voter, 6 prompts": Crowd(5, 6, 1, 200, prompt_effect=0.7),
    "one voter, 3 prompts": Crowd(5, 3, 1, 200, prompt_effect=0.7),
    "5 voters": Crowd(6, 15, 5, 600, prompt_effect=0.7, voter_effect=0.5),
    "a class of 25": Crowd(6, 15, 25, 1000, prompt_effect=0.7, voter_effect=0.5),
    "voter effects alone": Crowd(8, 30, 40, 4000, voter_effect=0.7),
    "a crowd": Crowd(20, 40, 1000, 20_000, prompt_effect=0.7, voter_effect=0.5),
}
WITH_FORFEITS = {
    "one voter, 6 prompts": PLAIN["one voter, 6 prompts"],
    "a class of 25": PLAIN["a class of 25"],
    "voter effects alone": PLAIN["voter effects alone"],
    "a crowd": PLAIN["a crowd"],
    "half of the games unvoted": Crowd(8, 30, 50, 600, prompt_effect=0.7, voter_effect=0.5),
}
SPARSE = Crowd(16, 30, 50, 400, prompt_effect=0.7, voter_effect=0.5)
"""Here the forfeit rating is biased, and its interval errs on the wide side."""


def plain_coverage(crowd: Crowd, runs: int = RUNS, clustered: bool = True) -> tuple[float, float]:
    """The share of intervals that hold the truth, and their median half-width."""
    intervals = []
    for world in _worlds(crowd, runs):
        log, truth = world.uniform_votes(), true_ratings(world.expected_scores())
        rows = rank(fit_votes(log if clustered else undefended(log))).rows
        intervals += [(row.lower, truth[int(row.model)], row.upper) for row in rows]
    return _summary(intervals)


def forfeit_coverage(crowd: Crowd, runs: int = RUNS) -> tuple[float, float]:
    intervals = []
    for world in _worlds(crowd, runs):
        fails = world.random.uniform(0, MAX_FAILURE_RATE, size=crowd.models)
        failed = world.random.random(world.builds.shape) < fails[:, None]
        builds = 1 - fails
        scores = (
            np.outer(builds, builds) * world.expected_scores() + np.outer(builds, fails) + np.outer(fails, fails) / 2
        )
        truth = true_ratings(scores)
        found = forfeit_ratings(world.entries(failed), fit_votes(_shown(world.uniform_votes(), failed)))
        intervals += [(each.lower, truth[int(model)], each.upper) for model, each in found.items()]
    return _summary(intervals)


def _shown(log: VoteLog, failed: NDArray[np.bool_]) -> VoteLog:
    return log.where(~failed[log.left, log.prompt] & ~failed[log.right, log.prompt])


def _worlds(crowd: Crowd, runs: int) -> Iterator[World]:
    return (World(crowd, np.random.default_rng(seed)) for seed in range(runs))


def _summary(intervals: Iterable[tuple[float | None, float, float | None]]) -> tuple[float, float]:
    lower, truth, upper = np.array(intervals, dtype=float).T
    return float(np.mean((lower <= truth) & (truth <= upper))), float(np.median(upper - lower) / 2)
