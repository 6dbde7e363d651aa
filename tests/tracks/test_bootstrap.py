import random
import statistics

import pytest

from cubemark_tracks.bootstrap import Observation, bootstrap_interval


@pytest.mark.parametrize("sizes", [(8, 8, 8), (5, 5), (2, 7, 3), (140,), (140, 140)])
def test_it_gives_the_digits_of_a_plain_loop(sizes):
    source = random.Random(1)
    strata = [[[source.random() for _ in range(source.randint(1, 3))] for _ in range(size)] for size in sizes]
    draws = random.Random(0)
    means = [
        statistics.fmean([value for stratum in strata for _ in stratum for value in draws.choice(stratum)])
        for _ in range(2000)
    ]
    ends = statistics.quantiles(means, n=40, method="inclusive")

    interval = bootstrap_interval(
        Observation(value, cluster, str(name))
        for name, stratum in reversed(list(enumerate(strata)))
        for cluster, values in enumerate(stratum)
        for value in values
    )

    assert interval == (pytest.approx(ends[0]), pytest.approx(ends[-1]), None)


def test_it_says_why_there_is_no_interval():
    lone = [Observation(0, "a", "x"), Observation(1, "b", "x"), Observation(1, "c", "y")]
    alike = [Observation(0.1, "a"), Observation(0.1, "b"), Observation(0.1, "b"), Observation(0.1, "c")]

    assert bootstrap_interval(lone) == (None, None, "insufficient_trajectory_clusters")
    assert bootstrap_interval([]) == (None, None, "insufficient_trajectory_clusters")
    assert bootstrap_interval(alike) == (None, None, "degenerate_bootstrap_not_certainty")
