"""The level at which a model solves half of a family's puzzles."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from cubemark_schema.puzzle.boards import HalfSolvedLevel


def half_solved_level(scores: Mapping[int, Sequence[float]]) -> HalfSolvedLevel:
    """Where the curve crosses a half. `scores` has each puzzle's score, by level.

    A higher level is taken to be no easier, so levels that say otherwise are pooled (isotonic regression), and the
    curve is straight between levels. If it stays at a half for several levels, the answer is their middle.
    """
    levels = sorted(scores)
    shares = _never_rising([scores[level] for level in levels])
    if at_half := [level for level, share in zip(levels, shares, strict=True) if abs(share - 0.5) < 1e-9]:
        return HalfSolvedLevel(level=(at_half[0] + at_half[-1]) / 2)
    last = sum(share > 0.5 for share in shares) - 1
    if last < 0:
        return HalfSolvedLevel(level=levels[0], bound="below")
    if last == len(levels) - 1:
        return HalfSolvedLevel(level=levels[-1], bound="above")
    part = (shares[last] - 0.5) / (shares[last] - shares[last + 1])
    return HalfSolvedLevel(level=levels[last] + part * (levels[last + 1] - levels[last]))


def _never_rising(groups: Sequence[Sequence[float]]) -> list[float]:
    """Each group's mean, after pooling every group with the one before it for as long as its mean is the higher."""
    pools: list[tuple[int, list[float]]] = []
    for group in groups:
        count, scores = 1, list(group)
        while pools and fmean(pools[-1][1]) < fmean(scores):
            earlier_count, earlier_scores = pools.pop()
            count, scores = count + earlier_count, earlier_scores + scores
        pools.append((count, scores))
    return [fmean(scores) for count, scores in pools for _ in range(count)]
