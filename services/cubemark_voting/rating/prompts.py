"""Which prompts still tell models apart."""

from typing import Literal, NamedTuple

import numpy as np

from cubemark_voting.rating.log import BOTH_BAD, TIE, Floats
from cubemark_voting.rating.ratings import FittedVotes

SeparationVerdict = Literal["separates", "flat", "undecided"]

FLAT_SPREAD = 0.1
"""A prompt is flat if models' scores on it are typically closer than this to an even ½."""
MIN_VOTES = 20

_Z_FLAT = 1.645
_Z_SEPARATES = 3
"""Higher, since noise in a sum of squares has a long upper tail."""


class Separation(NamedTuple):
    prompt: str
    """As in `VoteLog.prompts`."""
    votes: int
    tie_rate: float
    both_bad_rate: float
    spread: float
    """The root mean square distance of models' scores from ½, less the part that chance explains. From 0 to ½."""
    verdict: SeparationVerdict
    """`flat` if the spread is surely below FLAT_SPREAD, or else `separates` if it is surely above 0."""


def prompt_separation(votes: FittedVotes) -> list[Separation]:
    """Each prompt that has votes, least separating first."""
    if votes.prompts is None:
        return []
    log, found = votes.log, []
    for block in votes.prompts.blocks(log.left, log.right, len(log.models)):
        weight = votes.comparisons.weight[block.rows]
        lead = weight * (votes.comparisons.score[block.rows] - 0.5)
        tables = block.sums(weight, weight), block.sums(lead, -lead), block.sums(lead**2, lead**2)
        for label, mass, leads, squares in zip(block.labels.tolist(), *tables, strict=True):
            choices = log.choice[votes.prompts.rows(label)]
            spread, verdict = _spread_and_verdict(mass[mass > 0], leads[mass > 0], squares[mass > 0])
            ties, both_bad = (float(np.mean(choices == choice)) for choice in (TIE, BOTH_BAD))
            verdict = verdict if len(choices) >= MIN_VOTES else "undecided"
            found.append(Separation(log.prompts[label], len(choices), ties, both_bad, round(spread, 4), verdict))
    return sorted(found, key=lambda each: (each.spread, each.prompt))


def _spread_and_verdict(mass: Floats, leads: Floats, squares: Floats) -> tuple[float, SeparationVerdict]:
    """From each model's sums of w, of w (y - ½) and of its square."""
    signal = np.sum((leads**2 - squares) / mass)
    # One imagined decisive vote, or a few ties would look free of noise.
    noise = (squares + 0.25) / (mass + 1)

    def deviation(true_signal: float) -> float:
        # Every vote is in two models' sums, which matters most when there are only two.
        overlap = len(mass) / max(len(mass) - 1, 1)
        return float(np.sqrt(overlap * (2 * np.sum(noise**2) + 4 * noise.mean() * true_signal)))

    spread, limit = float(np.sqrt(max(signal, 0) / mass.sum())), FLAT_SPREAD**2 * float(mass.sum())
    if signal < limit - _Z_FLAT * deviation(limit):
        return spread, "flat"
    return spread, "separates" if signal > _Z_SEPARATES * deviation(0) else "undecided"
