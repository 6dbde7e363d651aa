from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from cubemark_voting.rating.log import BOTH_BAD
from cubemark_voting.rating.prompts import prompt_separation
from cubemark_voting.rating.ratings import fit_votes
from tests.support.studies.crowd import Crowd, World


def test_a_prompt_is_flat_when_its_votes_are_coin_flips_or_all_both_bad():
    world = World(Crowd(6, 3, 1, 1800), np.random.default_rng(0))
    world.builds[:, 0] = -world.strengths
    world.builds[:, 2] = np.linspace(-2, 2, 6) - world.strengths
    log = world.uniform_votes()

    found = prompt_separation(fit_votes(replace(log, choice=np.where(log.prompt == 1, BOTH_BAD, log.choice))))

    by_prompt = {each.prompt: each for each in found}
    assert [by_prompt[prompt].verdict for prompt in "012"] == ["flat", "flat", "separates"]
    assert (by_prompt["1"].both_bad_rate, by_prompt["1"].spread, found[-1].prompt) == (1, 0, "2")
    leads = np.subtract.outer(np.linspace(-2, 2, 6), np.linspace(-2, 2, 6))
    distances = (1 / (1 + np.exp(-leads)) - 0.5).sum(axis=1) / 5
    assert by_prompt["2"].spread == pytest.approx(np.sqrt(np.mean(distances**2)), abs=0.03)


@pytest.mark.parametrize("votes_each", [10, 60, 400])
@pytest.mark.parametrize(("lead", "wrong"), [(0, "separates"), (0.41, "flat")])
def test_a_wrong_verdict_is_rare_even_at_the_limit(votes_each, lead, wrong):
    world = World(Crowd(2, 300, 1, 300 * votes_each), np.random.default_rng(0))
    world.strengths[:] = 0, lead

    verdicts = Counter(each.verdict for each in prompt_separation(fit_votes(world.uniform_votes())))

    assert verdicts.total() == 300
    assert verdicts[wrong] <= 0.07 * 300
