import math

import numpy as np
import pytest

from cubemark_tracks.paired import Pair, paired_measure, sign_flip_p, win_interval
from cubemark_voting.blind_pass.passes import compare_wins


def measure(leads):
    return paired_measure("score", "score", [Pair(lead, 0, case) for case, lead in enumerate(leads)], "cases")


@pytest.mark.parametrize(("wins", "losses"), [(6, 0), (9, 3), (20, 10), (70, 50)])
def test_equal_leads_give_the_sign_test(wins, losses):
    count = wins + losses
    expected = 2 * sum(math.comb(count, more) for more in range(wins, count + 1)) / 2**count

    assert sign_flip_p([1] * wins + [-1] * losses + [0] * 5) == pytest.approx(expected, abs=0.01)


def test_a_clear_lead_is_found_from_either_side():
    leads = [0.1, 0.3, 0.2, 0.25, 0.15, 0.4, -0.05, 0.2]

    assert (measure(leads).verdict, measure([-lead for lead in leads]).verdict) == ("a_better", "b_better")


@pytest.mark.parametrize(
    ("leads", "reason"),
    [
        ([0.5, 0.6, 0.7, 0.8, 0.9], "at least 6 cases"),
        ([0] * 30, "A leads on 0 of 30"),
        ([1, -1] * 15, "includes 0"),
        ([1] * 5 + [0] * 25, "chance"),
    ],
)
def test_it_says_why_it_cannot_tell(leads, reason):
    assert measure(leads).verdict == "cannot_tell"
    assert reason in measure(leads).reason


def test_the_same_lead_on_every_case_has_a_verdict_but_no_interval():
    found = measure([0.25] * 30)

    assert (found.verdict, found.lower) == ("a_better", None)


def test_a_clean_sweep_of_a_blind_pass_has_a_verdict():
    assert (compare_wins(["a"] * 6).verdict, compare_wins(["b"] * 5 + ["tie"]).verdict) == ("a_better", "cannot_tell")


@pytest.mark.parametrize(("count", "won", "lost"), [(10, 0.5, 0.3), (30, 0.4, 0.4), (30, 0.8, 0.1), (30, 0.1, 0.05)])
def test_the_interval_of_wins_covers_the_truth(count, won, lost):
    draws = np.random.default_rng(1).multinomial(count, [won, lost, 1 - won - lost], 4000).tolist()
    intervals = [win_interval(wins, losses, count) for wins, losses, _ in draws]

    assert np.mean([each.lower <= won - lost <= each.upper for each in intervals]) > 0.935
