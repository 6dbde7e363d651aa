import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from cubemark_tracks.puzzle.half_solved import half_solved_level


@pytest.mark.parametrize(
    ("solved_of_ten", "expected"),
    [
        ({1: 10, 2: 10, 3: 0, 4: 0}, "2.5"),
        ({1: 10, 2: 6, 3: 2}, "2.2"),
        ({2: 8, 6: 2}, "4.0"),
        ({1: 9, 2: 5, 3: 5, 4: 5, 5: 0}, "3.0"),
        ({1: 10, 2: 2, 3: 6, 4: 0}, "1.8"),
        ({1: 10, 2: 6}, "above 2"),
        ({3: 4, 4: 0}, "below 3"),
    ],
)
def test_the_level_is_where_the_curve_crosses_a_half(solved_of_ten, expected):
    scores = {level: [1] * solved + [0] * (10 - solved) for level, solved in solved_of_ten.items()}

    assert str(half_solved_level(scores)) == expected


@given(st.dictionaries(st.integers(1, 12), st.lists(st.sampled_from([0, 1]), min_size=1, max_size=6), min_size=1))
@pytest.mark.slow
def test_scipy_s_isotonic_fit_is_a_half_at_that_level(scores):
    levels = sorted(scores)
    means, counts = ([measure(scores[level]) for level in levels] for measure in (np.mean, len))

    found = half_solved_level(scores)

    share = np.interp(found.level, levels, isotonic_regression(means, weights=counts, increasing=False).x)
    assert {"above": share > 0.5, "below": share < 0.5, None: share == pytest.approx(0.5)}[found.bound]
