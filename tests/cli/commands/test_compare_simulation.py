"""How often a verdict is given when the truth is known. With -s, the rates in docs/compare.md are printed."""

import numpy as np
import pytest

from cubemark_tracks.paired import Pair, paired_measure
from cubemark_voting.blind_pass.passes import compare_wins
from cubemark_voting.rating.differences import rating_difference
from cubemark_voting.rating.log import VoteLog
from cubemark_voting.rating.ratings import fit_votes

pytestmark = pytest.mark.slow

TRIALS = 600


def chance(logit):
    return 1 / (1 + np.exp(-logit))


def grid(random, size, lead):
    """Strata of two trajectories, on each of which a model has a good or a bad day."""
    hardness = random.normal(size=(size, 1))

    a, b = (random.random((size, 4)) < chance(skill - hardness + random.normal(size=(size, 1))) for skill in (lead, 0))
    pairs = [Pair(float(a[at]), float(b[at]), at[0], str(at[0] // 2)) for at in np.ndindex(a.shape)]
    return paired_measure("exact match", "share", pairs, "trajectories")


def scene(random, size, lead):
    hardness = random.normal(size=size)
    a, b = (chance(skill - hardness + random.normal(size=size)) * (random.random(size) > 0.1) for skill in (lead, 0))
    return paired_measure("score", "score", list(map(Pair, a.tolist(), b.tolist(), range(size))), "cases")


def blind_pass(random, size, lead):
    return compare_wins(
        random.choice(["a", "b", "tie"], size, p=[0.8 * chance(lead), 0.8 * chance(-lead), 0.2]).tolist()
    )


def arena(random, size, lead):
    """Four models, each with one build of a prompt, which is better or worse than its usual."""
    quality = np.array([lead, 0, 0.5, -0.5]) + random.normal(scale=0.7, size=(size, 4))
    prompt, left = random.integers(size, size=600), random.integers(4, size=600)
    right = (left + random.integers(1, 4, size=600)) % 4
    choice = (random.random(600) > chance(quality[prompt, left] - quality[prompt, right])).astype(int)
    log = VoteLog(list("abcd"), left, right, choice, list(map(str, range(size))), prompt, random.integers(60, size=600))
    return rating_difference(fit_votes(log), "a", "b")


def verdicts(track, size, lead, trials):
    random = np.random.default_rng(size)
    return [track(random, size, lead) for _ in range(trials)]


@pytest.mark.parametrize(
    ("track", "size"),
    [(grid, 12), (grid, 48), (scene, 6), (scene, 20), (blind_pass, 30), (arena, 6), (arena, 30)],
)
def test_equal_models_are_seldom_parted(track, size):
    found = verdicts(track, size, 0, TRIALS)
    rate = np.mean([each.verdict != "cannot_tell" for each in found])
    alone = np.mean([each.lower is not None and not each.lower <= 0 <= each.upper for each in found])
    print(f"{track.__name__}, {size} clusters: {rate:.1%} false verdicts; {alone:.1%} by the interval alone")

    assert rate < 0.05 + 2 * np.sqrt(0.05 * 0.95 / TRIALS)


@pytest.mark.parametrize(("track", "size"), [(grid, 48), (scene, 20), (blind_pass, 30), (arena, 30)])
def test_a_much_better_model_is_usually_found(track, size):
    assert np.mean([each.verdict == "a_better" for each in verdicts(track, size, 2, 50)]) > 0.8
