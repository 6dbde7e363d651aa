"""How many of an arena's votes it takes to place a new model."""

from collections.abc import Iterator
from random import Random

import numpy as np

from benchmarks.evidence.crowd import Crowd, World, joined, true_ratings
from benchmarks.measure import Result
from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rating.pairing import PairSampler, pair_table
from cubemark_voting.rating.ratings import FittedVotes, fit_votes, rank

RUNS = 30
PLACED_POINTS = 75
"""A model is placed once its interval reaches no further than this either way."""
VOTES_PER_REFIT = 20
VOTES_PER_OLD_MODEL = 300


def run() -> Iterator[Result]:
    for models in (6, 12, 30):
        crowd = Crowd(models, 40, 500, VOTES_PER_OLD_MODEL * models, prompt_effect=0.5, voter_effect=0.3)
        (ours, our_error), (uniform, uniform_error) = (
            np.mean([votes_to_place(crowd, seed, adaptive) for seed in range(RUNS)], axis=0)
            for adaptive in (True, False)
        )
        detail = f"{ours:.0f} votes against {uniform:.0f}; then off by {our_error:.0f} and {uniform_error:.0f} points"
        yield Result(f"placing a new model among {models}", ours / uniform, 0.5, "× uniform pairing", detail)


def votes_to_place(crowd: Crowd, seed: int, adaptive: bool) -> tuple[int, float]:
    """All votes cast, on any pair, until the last model is placed, and how far its rating then is from the truth."""
    world, random, new = World(crowd, np.random.default_rng(seed)), Random(seed), crowd.models - 1
    votes = fit_votes(world.uniform_votes(models=new))
    while True:
        more = _sampled(world, votes, random) if adaptive else world.uniform_votes(VOTES_PER_REFIT)
        votes = fit_votes(joined(votes.log, more))
        for row in rank(votes).rows:
            if row.model == str(new) and row.upper and row.rating and row.upper - row.rating <= PLACED_POINTS:
                return len(votes.log) - crowd.votes, abs(row.rating - true_ratings(world.expected_scores())[new])


def _sampled(world: World, votes: FittedVotes, random: Random) -> VoteLog:
    sampler = PairSampler(pair_table(world.entries(), votes))
    draws = [sampler.draw(random) for _ in range(VOTES_PER_REFIT)]
    (left, right), (prompt, _) = np.divmod(np.transpose([(d.left_id, d.right_id) for d in draws]), world.crowd.prompts)
    return world.votes_on(left, right, prompt)
