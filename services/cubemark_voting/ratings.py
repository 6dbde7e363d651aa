"""From counted votes to ranked rows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from cubemark_schema.arena import Choice
from cubemark_schema.leaderboards import RatingRow, Ratings
from cubemark_voting.bradley_terry import Comparisons, Estimate, fit_groups

Tally = Mapping[tuple[str, str, Choice], int]
"""How many votes there are for each left model, right model and choice."""

LEFT_SCORE: dict[Choice, float] = {"left": 1, "right": 0, "tie": 0.5, "both_bad": 0.5}

RECORDED_AS: dict[Choice, tuple[str, str]] = {
    "left": ("wins", "losses"),
    "right": ("losses", "wins"),
    "tie": ("ties", "ties"),
    "both_bad": ("both_bad", "both_bad"),
}


def rate(tally: Tally) -> Ratings:
    """Rank the models of each linked group, best first."""
    records = _records(tally)
    models = sorted(records)
    groups = fit_groups(models, _comparisons(models, tally))
    rows = []
    for number, group in enumerate(groups, start=1):
        for model in sorted(group, key=lambda model: (-group[model].rating, model)):
            best_rank, worst_rank = _rank_range(group[model], group.values())
            place = {"best_rank": best_rank, "worst_rank": worst_rank, "group": number}
            rows.append(RatingRow(model=model, **group[model]._asdict(), **place, **records[model]))
    return Ratings(rows=rows, vote_count=sum(tally.values()), group_count=len(groups))


def _records(tally: Tally) -> dict[str, Counter[str]]:
    records: dict[str, Counter[str]] = defaultdict(Counter)
    for (left, right, choice), count in tally.items():
        for model, result in zip((left, right), RECORDED_AS[choice], strict=True):
            records[model][result] += count
            records[model]["votes"] += count
    return records


def _comparisons(models: list[str], tally: Tally) -> Comparisons:
    """The votes in one fixed order, so that neither their order nor their sides can change a digit."""
    numbers = {model: number for number, model in enumerate(models)}
    counts: Counter[tuple[int, int, float]] = Counter()
    for (left, right, choice), count in tally.items():
        first, second, score = numbers[left], numbers[right], LEFT_SCORE[choice]
        counts[(first, second, score) if first < second else (second, first, 1 - score)] += count
    rows = np.array([(*key, counts[key]) for key in sorted(counts)], dtype=float).reshape(-1, 4)
    a, b = rows[:, :2].T.astype(np.intp)
    return Comparisons(a, b, score=rows[:, 2], weight=np.ones(len(rows)), count=rows[:, 3])


def _rank_range(own: Estimate, group: Collection[Estimate]) -> tuple[int, int]:
    surely_above = sum(other.lower > own.upper for other in group)
    surely_below = sum(other.upper < own.lower for other in group)
    return 1 + surely_above, len(group) - surely_below
