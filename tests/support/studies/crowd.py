"""A simulated arena."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cubemark_voting.entries import ArenaEntry, Slot
from cubemark_voting.rating.log import LEFT, RIGHT, TIE, Floats, Integers, VoteLog

POINTS_PER_LOGIT = 400 / np.log(10)


@dataclass(frozen=True)
class Crowd:
    """Effects are standard deviations, in logits."""

    models: int
    prompts: int
    voters: int
    votes: int
    prompt_effect: float = 0
    """How much better or worse than usual a model's build of one prompt is."""
    voter_effect: float = 0
    """How much more or less than others a voter likes a model."""
    inequality: float = 1
    """Of the logarithm of how much each voter votes."""
    tie_share: float = 0.15
    """Between equals."""


class World:
    """One draw of strengths, builds and tastes. Model and prompt k are named str(k)."""

    def __init__(self, crowd: Crowd, random: Generator) -> None:
        self.crowd, self.random = crowd, random
        self.strengths = random.normal(size=crowd.models)
        self.builds = random.normal(scale=crowd.prompt_effect, size=(crowd.models, crowd.prompts))
        self._tastes = crowd.voter_effect * random.standard_normal((crowd.models, crowd.voters), dtype=np.float32)
        self._activity = random.lognormal(sigma=crowd.inequality, size=crowd.voters)

    def uniform_votes(self, count: int | None = None, models: int | None = None) -> VoteLog:
        """On pairs drawn evenly from the first few models, or from all."""
        count, models = count or self.crowd.votes, models or self.crowd.models
        left = self.random.integers(models, size=count)
        right = (left + self.random.integers(1, models, size=count)) % models
        return self.votes_on(left, right, self.random.integers(self.crowd.prompts, size=count))

    def votes_on(self, left: Integers, right: Integers, prompt: Integers) -> VoteLog:
        crowd, random = self.crowd, self.random
        voter = random.choice(crowd.voters, size=len(left), p=self._activity / self._activity.sum())
        lead = self.strengths[left] + self.builds[left, prompt] + self._tastes[left, voter]
        lead -= self.strengths[right] + self.builds[right, prompt] + self._tastes[right, voter]
        expected, luck = 1 / (1 + np.exp(-lead)), random.random(len(left))
        # Ties take equally from wins and losses, so the expected score stays as it is.
        tied = np.abs(luck - expected) < crowd.tie_share * np.minimum(expected, 1 - expected)
        return VoteLog(
            models=[str(model) for model in range(crowd.models)],
            left=left,
            right=right,
            choice=np.where(tied, TIE, np.where(luck < expected, LEFT, RIGHT)),
            prompts=[str(number) for number in range(crowd.prompts)],
            prompt=prompt,
            voter=voter,
            address=voter,
        )

    def entries(self, failed: NDArray[np.bool_] | None = None) -> list[ArenaEntry]:
        """A contender's id is model × prompts + prompt."""
        failed = np.zeros(self.builds.shape, dtype=bool) if failed is None else failed
        return [
            ArenaEntry(Slot(str(prompt), str(model), 0), "demo", "invalid", 1, None, None)
            if fails
            else ArenaEntry(Slot(str(prompt), str(model), 0), "demo", "succeeded", 1, None, number)
            for number, ((model, prompt), fails) in enumerate(np.ndenumerate(failed))
        ]

    def expected_scores(self) -> Floats:
        """Of each model against each other, over all the prompts and voters that there could be."""
        nodes, weights = np.polynomial.hermite_e.hermegauss(24)
        noise = nodes * np.sqrt(2) * np.hypot(self.crowd.prompt_effect, self.crowd.voter_effect)
        leads = np.subtract.outer(self.strengths, self.strengths)[..., None] + noise
        scores: Floats = (weights / weights.sum() / (1 + np.exp(-leads))).sum(axis=-1)
        return scores


def true_ratings(scores: Floats) -> Floats:
    """What endless votes on all pairs would give, by Zermelo's iteration, which the product does not use."""
    rivals = 1 - np.eye(len(scores))
    worth = np.ones(len(scores))
    for _ in range(300):
        worth = (rivals * scores).sum(axis=1) / (rivals / np.add.outer(worth, worth)).sum(axis=1)
    ratings: Floats = 1000 + POINTS_PER_LOGIT * (np.log(worth) - np.log(worth).mean())
    return ratings


def joined(log: VoteLog, more: VoteLog) -> VoteLog:
    pairs = {field.name: (getattr(log, field.name), getattr(more, field.name)) for field in fields(log)}
    columns: dict[str, Any] = {name: np.concatenate(two) for name, two in pairs.items() if type(two[0]) is np.ndarray}
    return replace(log, **columns)


def undefended(log: VoteLog) -> VoteLog:
    """With nothing known of who voted or on what, every vote weighs 1 and is taken as independent."""
    return replace(log, voter=None, address=None, prompt=None)
