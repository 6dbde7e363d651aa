"""With -s, the slow tests print the coverage that docs/leaderboards.md gives."""

import numpy as np
import pytest
from scipy import stats

from cubemark_tracks.bootstrap import Observation
from cubemark_tracks.intervals import difference_interval, score_interval, student_t

TRIALS = 1500


def independent(values):
    return [Observation(value, place) for place, value in enumerate(values)]


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 9, 24, 200])
def test_students_t_is_scipys(freedom):
    assert student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=2e-3)


@pytest.mark.parametrize(("right", "count"), [(0, 48), (48, 48), (3, 2000), (700, 2000)])
def test_independent_trials_get_wilsons_interval(right, count):
    expected = stats.binomtest(right, count).proportion_ci(method="wilson")

    assert score_interval(independent([1] * right + [0] * (count - right))) == pytest.approx(tuple(expected), abs=1e-4)


def test_copies_of_a_task_add_no_certainty():
    once = independent([1, 0, 0, 1, 1, 1, 0, 1])

    assert score_interval(once * 5) == pytest.approx(score_interval(once))
    assert score_interval([Observation(1, "only"), Observation(0, "only")]) is None


def test_paired_differences_get_students_interval():
    differences = np.random.default_rng(0).uniform(-0.3, 0.5, 12)

    expected = stats.ttest_1samp(differences, 0).confidence_interval()

    assert difference_interval(independent(differences)) == pytest.approx(tuple(expected), abs=1e-4)


def chance(logit):
    return 1 / (1 + np.exp(-logit))


def solved(strata, clusters, tasks):
    """Strata and clusters differ in how hard they are, and each task is solved or not."""

    def draw(random, skill, trials):
        hardness = np.linspace(-1.7, 1.7, strata)[:, None, None] + random.normal(size=(trials, strata, clusters, 1))
        return random.random((trials, strata, clusters, tasks)) < chance(skill - hardness)

    return draw


def graded(cases):
    return lambda random, skill, trials: chance(skill + random.normal(size=(trials, 1, cases, 1)))


SUITES = {"grid-quick": solved(24, 2, 2), "puzzle-quick": solved(12, 2, 1), "scene-quick": graded(5), "20": graded(20)}


@pytest.mark.slow
@pytest.mark.parametrize("suite", SUITES)
def test_intervals_cover_92_to_98_per_cent_at_the_quick_suites_sizes(suite):
    coverage = {}
    for skill in (-4, -2, 0, 2, 4):
        scores = SUITES[suite](np.random.default_rng(skill + 9), skill, 20_000).astype(float)
        truth, covered = scores.mean(), 0
        for trial in scores[:TRIALS]:
            lower, upper = score_interval(Observation(value, at[:2], str(at[0])) for at, value in np.ndenumerate(trial))
            covered += lower <= truth <= upper
        coverage[round(truth, 2)] = covered / TRIALS
    print(suite, {float(truth): f"{share:.1%}" for truth, share in coverage.items()})

    margin = 2 * np.sqrt(0.05 * 0.95 / TRIALS)
    assert all(0.92 - margin <= share <= 0.98 + margin / 2 for share in coverage.values()), coverage
