"""The figures in evidence.md: seeded simulations in which the true strengths are known."""

from collections.abc import Iterator

import numpy as np

from benchmarks.measure import Result
from cubemark_voting.rating.ratings import fit_votes
from cubemark_voting.rating.suspects import FALSE_ALARM_RATE, find_anomalies
from tests.support.studies import coverage, judging, placement, rigging
from tests.support.studies.crowd import Crowd, World


def run() -> list[Result]:
    return [*_coverage(), *_placement(), *_rigging(), *_judging()]


def _coverage() -> Iterator[Result]:
    for name, crowd in coverage.PLAIN.items():
        (share, margin), (naive, _) = coverage.plain_coverage(crowd), coverage.plain_coverage(crowd, clustered=False)
        yield _result(f"coverage, {name}", share, f"±{margin:.0f}; {naive:.1%} if votes are taken as independent")
    for name, crowd in coverage.WITH_FORFEITS.items():
        share, margin = coverage.forfeit_coverage(crowd)
        yield _result(f"coverage with forfeits, {name}", share, f"±{margin:.0f}")
    share, margin = coverage.forfeit_coverage(coverage.SPARSE)
    yield Result("misses with forfeits, nine games in ten unvoted", 100 * (1 - share), 8, "%", f"±{margin:.0f}")


def _result(name: str, share: float, detail: str) -> Result:
    return Result(name, abs(100 * share - 95), 3, "points from 95%", f"{share:.1%}, {detail}")


def _placement() -> Iterator[Result]:
    for models in (6, 12, 30):
        crowd = Crowd(models, 40, 500, placement.VOTES_PER_OLD_MODEL * models, prompt_effect=0.5, voter_effect=0.3)
        (ours, our_error), (uniform, uniform_error) = (
            np.mean([placement.votes_to_place(crowd, seed, adaptive) for seed in range(placement.RUNS)], axis=0)
            for adaptive in (True, False)
        )
        detail = f"{ours:.0f} votes against {uniform:.0f}; then off by {our_error:.0f} and {uniform_error:.0f} points"
        yield Result(f"placing a new model among {models}", ours / uniform, 0.5, "× uniform pairing", detail)


def _rigging() -> Iterator[Result]:
    for name, ring in rigging.RINGS.items():
        bare, capped, reviewed = np.mean(
            [rigging.gains(rigging.CROWD, ring, seed) for seed in range(rigging.RUNS)], axis=0
        )
        detail = f"{bare:+.0f} with no defence; {reviewed:+.0f} once suspects are excluded"
        yield Result(f"rigging by {name}", capped, 5 * ring.members, "points under the cap", detail)
    boards = (
        World(rigging.CROWD, np.random.default_rng(seed)).uniform_votes() for seed in range(rigging.HONEST_BOARDS)
    )
    alarms = float(np.mean([bool(find_anomalies(fit_votes(log))) for log in boards]))
    yield Result("honest boards that list a suspect", 100 * alarms, 100 * FALSE_ALARM_RATE, "%")


def _judging() -> Iterator[Result]:
    for name, failures in (("no failures", 0), ("up to 30% failures", 0.3)):
        mean, most = judging.study(40, failures=failures)
        yield _result(f"coverage of a model judge, {name}", mean.coverage, f"correlation {mean.correlation:.3f}")
        yield Result(f"ranking 10 entrants, {name}", most, 0.5, "× all pairs", f"{mean.share_of_pairs:.0%} on average")
