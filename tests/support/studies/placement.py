"""How many of an arena's votes it takes to place a new model."""

from random import Random

import numpy as np

from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rating.pairing import PairSampler, pair_table
from cubemark_voting.rating.ratings import FittedVotes, fit_votes, rank
from tests.support.studies.crowd import Crowd, World, joined, true_ratings

RUNS = 30
PLACED_POINTS = 75
"""A model is placed once its interval reaches no further than this either way."""
VOTES_PER_REFIT = 20
VOTES_PER_OLD_MODEL = 300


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
