"""A noisy model judge on made-up entrants: how many calls a ranking takes, and how often its intervals hold."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from cubemark_voting.entries import ArenaEntry, Slot
from cubemark_voting.judged.schedule import Schedule
from cubemark_voting.rating.bradley_terry import MEAN_RATING, POINTS_PER_LOGIT, Comparisons, expected_score, fit
from cubemark_voting.rating.ratings import rank

ROUND = 8


class Ranking(NamedTuple):
    share_of_pairs: float
    coverage: float
    correlation: float
    """Between the ratings and the truth."""


def judge_once(seed, models=10, prompts=30, prompt_effect=0.5, first_bias=0.3, failures=0.0):
    """Each order is answered apart, by Bradley-Terry with a liking for the first side. A disagreement is a tie."""
    random = np.random.default_rng(seed)
    strengths, fails = random.normal(size=models), random.uniform(0, failures, models)
    quality = strengths[:, None] + prompt_effect * random.normal(size=(models, prompts))
    ids = {1 + model * prompts + task: (model, task) for model in range(models) for task in range(prompts)}
    entries = [
        ArenaEntry(Slot(str(task), f"{model:02}", 0), "demo", "invalid", 1, None, None)
        if random.random() < fails[model]
        else ArenaEntry(Slot(str(task), f"{model:02}", 0), "demo", "succeeded", 1, None, number, str(number))
        for number, (model, task) in ids.items()
    ]
    verdicts = {}
    while games := (schedule := Schedule(entries, verdicts)).choose(schedule.open_games(), ROUND):
        for game in games:
            lead = quality[ids[game.ids[0]]] - quality[ids[game.ids[1]]]
            wins = int((random.random(2) < expected_score(lead + np.array([first_bias, -first_bias]))).sum())
            verdicts[game.ids] = ("right", "tie", "left")[wins]

    truth = _true_ratings(strengths, fails, prompt_effect, first_bias, random)
    rows = sorted(rank(schedule.fitted()).rows, key=lambda row: row.model)
    return Ranking(
        len(verdicts) / (prompts * models * (models - 1) / 2),
        float(np.mean([row.lower <= true <= row.upper for row, true in zip(rows, truth, strict=True)])),
        float(np.corrcoef([row.rating for row in rows], truth)[0, 1]),
    )


def _true_ratings(strengths, fails, prompt_effect, first_bias, random):
    """The ratings that this judge would give with every pair on endless prompts."""
    a, b = np.array(list(combinations(range(len(strengths)), 2))).T
    lead = (strengths[a] - strengths[b])[:, None] + prompt_effect * np.sqrt(2) * random.normal(size=4000)
    judged = (expected_score(lead + first_bias) + expected_score(lead - first_bias)).mean(axis=1) / 2
    score = (1 - fails[a]) * ((1 - fails[b]) * judged + fails[b]) + fails[a] * fails[b] / 2
    fitted = fit(Comparisons(len(strengths), a, b, score, np.full(len(a), 1e5)))
    return MEAN_RATING + POINTS_PER_LOGIT * fitted.strengths[:-1]


def study(boards, **setting):
    rankings = np.array([judge_once(seed, **setting) for seed in range(boards)])
    return Ranking(*rankings.mean(axis=0).tolist()), float(rankings[:, 0].max())
