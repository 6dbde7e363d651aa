"""One model's votes, by prompt and by opponent."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cubemark_schema.entries import HeadToHead, ModelRecord, PromptStrength, VoteRecord
from cubemark_schema.errors import NotFound
from cubemark_voting.bradley_terry import POINTS_PER_LOGIT, Z_95, Estimate
from cubemark_voting.ratings import RECORDED_AS
from cubemark_voting.records import VoteCount
from cubemark_voting.statistics import Statistics

PROMPT_PRECISION = 1.0
"""How firmly strength on a prompt is tied to the overall rating: as by four votes between equals."""

_SCORE = {"wins": 1, "losses": 0, "ties": 0.5, "both_bad": 0.5}
_REACH_POINTS = 4000
_BISECTIONS = 40


class _Games(NamedTuple):
    task_hash: str
    opponent: str
    result: str
    votes: int


def model_record(statistics: Statistics, model: str) -> ModelRecord:
    suite, rows = statistics.suite, statistics.board.rows
    if all(row.model != model for row in rows):
        raise NotFound(f"{suite.suite.name} has no entrant named {model[:80]!r}. Its leaderboard lists them.")
    ratings = {row.model: row.rating for row in rows if row.rating is not None}
    by_task, by_opponent = defaultdict(list), defaultdict(list)
    for games in _games_of(model, statistics.votes):
        by_task[games.task_hash].append(games)
        by_opponent[games.opponent].append(games)

    strengths = []
    for task in suite.tasks:
        if played := by_task.get(task.hash):
            results = [(ratings[games.opponent], _SCORE[games.result], games.votes) for games in played]
            estimate = strength(ratings[model], results)._asdict()
            strengths.append(PromptStrength(task_id=task.id, prompt=task.prompt, **estimate, **dict(_record(played))))
    head_to_head = [
        HeadToHead(opponent=opponent, expected_score=_expected(ratings[model] - rating), **dict(_record(played)))
        for opponent, rating in ratings.items()
        if (played := by_opponent.get(opponent))
    ]
    by_prompt = None if suite.suite.private else sorted(strengths, key=lambda prompt: -prompt.rating)
    return ModelRecord(suite=suite.suite.name, model=model, by_prompt=by_prompt, head_to_head=head_to_head)


def strength(overall: float, results: Sequence[tuple[float, float, int]]) -> Estimate:
    """The likeliest rating under a normal prior about `overall`, given (opponent's rating, score, votes) rows."""
    low, high = overall - _REACH_POINTS, overall + _REACH_POINTS
    # The slope of the log posterior only ever falls, so bisection finds its zero however lopsided the record.
    for _ in range(_BISECTIONS):
        rating = (low + high) / 2
        surplus = sum(votes * (score - _expected(rating - opponent)) for opponent, score, votes in results)
        low, high = (
            (rating, high) if surplus > PROMPT_PRECISION * (rating - overall) / POINTS_PER_LOGIT else (low, rating)
        )
    curvature = sum(votes * _expected(rating - other) * _expected(other - rating) for other, _, votes in results)
    margin = Z_95 * POINTS_PER_LOGIT / math.sqrt(curvature + PROMPT_PRECISION)
    return Estimate(*(round(rating + offset, 4) for offset in (0, -margin, margin)))


def _expected(lead: float) -> float:
    return (1 + math.tanh(lead / POINTS_PER_LOGIT / 2)) / 2


def _games_of(model: str, votes: Iterable[VoteCount]) -> Iterator[_Games]:
    for vote in votes:
        for own, other, result in zip(
            (vote.left, vote.right), (vote.right, vote.left), RECORDED_AS[vote.choice], strict=True
        ):
            if own.model == model:
                yield _Games(own.task_hash, other.model, result, vote.votes)


def _record(played: Iterable[_Games]) -> VoteRecord:
    counts: Counter[str] = Counter()
    for games in played:
        counts[games.result] += games.votes
    points = sum(_SCORE[result] * count for result, count in counts.items())
    results = {result: counts[result] for result in _SCORE}
    return VoteRecord(votes=counts.total(), score=points / counts.total(), **results)
