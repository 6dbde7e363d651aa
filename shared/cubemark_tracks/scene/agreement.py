"""How far judges agree: with themselves, with each other, and with people."""

import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from cubemark_schema.scene.judging import Judgement
from cubemark_tracks.bootstrap import Observation, bootstrap_interval
from cubemark_tracks.scene.formulas import DIMENSIONS, Json, overview_score


def self_agreement(judgements: Sequence[Judgement], scores: Sequence[float]) -> Json:
    """From two or more judgements of one scene, and the case score that each gives."""
    overviews = [each.overview for each in judgements]
    verdicts = {id: [each.verdicts[id].verdict for each in judgements] for id in judgements[0].verdicts}
    differ = [a != b for given in verdicts.values() for a, b in combinations(given, 2)]
    return {
        "count": len(judgements),
        "score": _spread(scores),
        "overview": _spread([overview_score(overview.model_dump())["score"] for overview in overviews]),
        "dimensions": {name: _spread([each.dimension_scores[name] for each in overviews]) for name in DIMENSIONS},
        "verdict_disagreement": statistics.fmean(differ) if differ else None,
        "unstable_verdicts": {id: given for id, given in verdicts.items() if len(set(given)) > 1},
    }


def rating_agreement(pairs: Sequence[tuple[str, float, float]]) -> Json:
    """From (case, ours, theirs). The interval is of the mean absolute difference, resampling cases."""
    _, ours, theirs = zip(*pairs, strict=True)
    interval = bootstrap_interval(Observation(abs(a - b), case) for case, a, b in pairs)
    return {
        "count": len(pairs),
        "bias": statistics.fmean(a - b for _, a, b in pairs),
        "mean_absolute_difference": statistics.fmean(abs(a - b) for _, a, b in pairs),
        "lower": interval.lower,
        "upper": interval.upper,
        "pearson": _correlation(ours, theirs),
        "spearman": _correlation(_ranks(ours), _ranks(theirs)),
    }


def verdict_agreement(pairs: Sequence[tuple[str, str]]) -> Json:
    """The share of equal verdicts, and Cohen's kappa, which is null when chance alone would agree every time."""
    ours, theirs = (Counter(side) for side in zip(*pairs, strict=True))
    observed = statistics.fmean(a == b for a, b in pairs)
    chance = sum(ours[verdict] * theirs[verdict] for verdict in ours) / len(pairs) ** 2
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return {"count": len(pairs), "agreement": observed, "kappa": kappa}


def _spread(values: Sequence[float]) -> Json:
    return {
        "values": list(values),
        "mean": statistics.fmean(values),
        "standard_deviation": statistics.stdev(values),
        "range": round(max(values) - min(values), 10),
    }


def _correlation(a: Sequence[float], b: Sequence[float]) -> float | None:
    return statistics.correlation(a, b) if len(a) > 2 and len(set(a)) > 1 and len(set(b)) > 1 else None


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share their mean rank."""
    counts, below, ranks = Counter(values), 0, {}
    for value in sorted(counts):
        ranks[value] = below + (counts[value] + 1) / 2
        below += counts[value]
    return [ranks[value] for value in values]
