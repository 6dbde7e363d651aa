"""How far dishonest voters move a model.

They recognise every build of their model, always vote for it, and skip all other matchups.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cubemark_voting.rating.log import LEFT, RIGHT, VoteLog
from cubemark_voting.rating.ratings import fit_votes, rank
from cubemark_voting.rating.suspects import find_anomalies
from tests.support.studies.crowd import Crowd, World, joined, undefended

RUNS = 30
HONEST_BOARDS = 200
CROWD = Crowd(10, 30, 500, 10_000, prompt_effect=0.5, voter_effect=0.3)


class Ring(NamedTuple):
    members: int
    votes_each: int
    drops_cookies: bool = False


RINGS = {
    "one voter, 1,000 votes": Ring(1, 1000),
    "one voter, 1,000 cookies": Ring(1, 1000, drops_cookies=True),
    "a ring of 20, 200 votes each": Ring(20, 200),
    "a ring of 20, 200 cookies each": Ring(20, 200, drops_cookies=True),
    "a ring of 20, 10 votes each": Ring(20, 10),
}


def gains(crowd: Crowd, ring: Ring, seed: int) -> tuple[float, float, float]:
    """The points that a middling model gains: with no defence, under the cap, and with suspects excluded too."""
    world = World(crowd, np.random.default_rng(seed))
    target = int(np.argsort(world.strengths)[crowd.models // 2])
    honest = world.uniform_votes()
    rigged = joined(honest, rigged_votes(world, ring, target))
    suspects = [suspect.number for suspect in find_anomalies(fit_votes(rigged), by="address")]
    reviewed = rigged.where(~np.isin(np.asarray(rigged.address), suspects))

    def rating(log: VoteLog) -> float:
        return next(row.rating or 0 for row in rank(fit_votes(log)).rows if row.model == str(target))

    fair = rating(honest)
    return rating(undefended(rigged)) - rating(undefended(honest)), rating(rigged) - fair, rating(reviewed) - fair


def rigged_votes(world: World, ring: Ring, target: int) -> VoteLog:
    """The ring's voters and addresses are numbered after the crowd's."""
    crowd, random, count = world.crowd, world.random, ring.members * ring.votes_each
    rival, on_left = (target + random.integers(1, crowd.models, size=count)) % crowd.models, random.random(count) < 0.5
    left, right = np.where(on_left, target, rival), np.where(on_left, rival, target)
    address = crowd.voters + np.arange(count) % ring.members
    return replace(
        world.votes_on(left, right, random.integers(crowd.prompts, size=count)),
        choice=np.where(on_left, LEFT, RIGHT),
        voter=crowd.voters + np.arange(count) if ring.drops_cookies else address,
        address=address,
    )
