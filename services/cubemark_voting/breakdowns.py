"""Each model's votes, by prompt and by opponent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cubemark_schema.arena.entries import HeadToHead, ModelRecord, PromptStrength, VoteRecord
from cubemark_schema.arena.leaderboards import RatedLeaderboard
from cubemark_schema.errors import NotFound
from cubemark_schema.suites import SuiteWithTasks
from cubemark_voting.rating.bradley_terry import MEAN_RATING, POINTS_PER_LOGIT, Comparisons, expected_score
from cubemark_voting.rating.intervals import Z_95
from cubemark_voting.rating.log import BOTH_BAD, CHOICES, LEFT, RIGHT, TIE, Floats, Integers
from cubemark_voting.rating.ratings import FittedVotes

PROMPT_PRECISION = 1.0
"""How firmly strength on a prompt is tied to the overall rating: as by four votes between equals."""

_SAFE_STEP = 0.5
_SETTLED_STEP = 1e-6


class Breakdowns(NamedTuple):
    """Plain data. Models are places in `models`, and a record is wins, losses, ties and both bad."""

    models: list[str]
    against: list[list[list[int]]]
    """Each model's record against each other."""
    on_prompt: dict[str, list[list[int]]]
    """By task: each model's record."""
    strength: dict[str, list[list[float]]]
    """By task: each model's rating, and the ends of its interval."""


def break_down(votes: FittedVotes) -> Breakdowns:
    log, overall = votes.log, votes.fit.strengths[:-1]
    size = len(log.models)
    against = np.zeros((size, size, len(CHOICES)), dtype=np.int64)
    on_prompt, strength = {}, {}
    for number, task in enumerate(log.prompts):
        if votes.prompts is None or not len(rows := votes.prompts.rows(number)):
            continue
        left, right = log.left[rows].astype(np.intp), log.right[rows].astype(np.intp)
        records = _records(size, left, right, log.choice[rows])
        against += records
        on_prompt[task] = records.sum(axis=1).tolist()
        games = Comparisons(size, left, right, votes.comparisons.score[rows], votes.comparisons.weight[rows])
        played, won = games.by_pair(games.weight), games.total(games.weight * (games.score - 0.5))[:-1]
        played = played + played.T
        found, errors = strengths(overall, played, won + played.sum(axis=1) / 2)
        ends = found[:, None] + np.outer(Z_95 * errors, [0, -1, 1])
        strength[task] = (MEAN_RATING + POINTS_PER_LOGIT * ends).round(4).tolist()
    return Breakdowns(list(log.models), against.tolist(), on_prompt, strength)


def strengths(overall: Floats, played: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Each model's likeliest strength under a normal prior about `overall`, and its standard error.

    `played` is the weight of its games against each other, whose strength is taken as known.
    """
    found = overall
    while True:
        expected = expected_score(found[:, None] - overall)
        slope = points - np.sum(played * expected, axis=1) - PROMPT_PRECISION * (found - overall)
        curvature = np.sum(played * expected * (1 - expected), axis=1) + PROMPT_PRECISION
        # A full Newton step can overshoot on a lopsided record.
        step = np.clip(slope / curvature, -_SAFE_STEP, _SAFE_STEP)
        found = found + step
        if np.abs(step).max() <= _SETTLED_STEP:
            return found, curvature**-0.5


def model_record(suite: SuiteWithTasks, board: RatedLeaderboard, breakdowns: Breakdowns, model: str) -> ModelRecord:
    if all(row.model != model for row in board.rows):
        raise NotFound(f"{suite.suite.name} has no entrant named {model[:80]!r}. Its leaderboard lists them.")
    ratings = {row.model: row.rating for row in board.rows if row.rating is not None}
    places = {name: place for place, name in enumerate(breakdowns.models)}
    by_prompt, head_to_head = [], []
    if model in ratings:
        own = places[model]
        for task in suite.tasks:
            if task.hash in breakdowns.on_prompt and any(counts := breakdowns.on_prompt[task.hash][own]):
                rating, lower, upper = breakdowns.strength[task.hash][own]
                named = {"task_id": task.id, "prompt": task.prompt}
                by_prompt.append(
                    PromptStrength(**named, rating=rating, lower=lower, upper=upper, **dict(_record(counts)))
                )
        for opponent, rating in ratings.items():
            if any(counts := breakdowns.against[own][places[opponent]]):
                expected = 1 / (1 + 10 ** ((rating - ratings[model]) / 400))
                head_to_head.append(HeadToHead(opponent=opponent, expected_score=expected, **dict(_record(counts))))
    shown = None if suite.suite.private else sorted(by_prompt, key=lambda prompt: -prompt.rating)
    return ModelRecord(suite=suite.suite.name, model=model, by_prompt=shown, head_to_head=head_to_head)


def _records(size: int, left: Integers, right: Integers, choice: Integers) -> Integers:
    cells = (left * size + right) * len(CHOICES) + choice
    as_left = np.bincount(cells, minlength=size * size * len(CHOICES)).reshape(size, size, -1)
    records: Integers = as_left + as_left.transpose(1, 0, 2)[:, :, [RIGHT, LEFT, TIE, BOTH_BAD]]
    return records


def _record(counts: Sequence[int]) -> VoteRecord:
    wins, losses, ties, both_bad = counts
    score = (wins + (ties + both_bad) / 2) / sum(counts)
    return VoteRecord(votes=sum(counts), wins=wins, losses=losses, ties=ties, both_bad=both_bad, score=score)
