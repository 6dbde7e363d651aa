import pytest

from cubemark_tracks.scene.aggregation import CaseResult, mismatches, standings
from cubemark_tracks.scene.agreement import rating_agreement, verdict_agreement


def results(model, scores, **more):
    return [CaseResult(model, f"case{number}", score, **more) for number, score in enumerate(scores)]


def test_the_interval_is_as_wide_as_the_normal_approximation():
    (row,) = standings(results("m", [0.3, 0.7] * 50))

    assert (row.lower, row.upper) == pytest.approx((0.5 - 1.96 * 0.02, 0.5 + 1.96 * 0.02), abs=0.005)


def test_ties_share_a_rank_and_an_unresolved_model_has_none():
    given = results("a", [0.5], cost_usd=1) + results("b", [0.5], cost_usd=2) + results("c", [0.4], cost_usd=0.1)
    rows = standings(given + results("d", [None], status="unresolved", cost_usd=0))

    assert [(row.rank, row.on_frontier) for row in rows] == [(1, True), (1, False), (3, True), (None, False)]


def test_a_missing_case_is_zero_in_every_part_and_does_not_cheapen_the_rest():
    (row,) = standings(results("m", [0.8], parts={"overview": 0.6}, cost_usd=2), ["case0", "case1"])

    assert (row.score, row.parts["overview"], row.parts["spatial_composition"]) == (0.4, 0.3, None)
    assert row.cost_per_case_usd == 2


def test_other_judges_and_task_hashes_are_warned_of():
    first = results("a", [0.5], judge="one", task_hash="1")

    assert mismatches(first + results("b", [0.5], judge="one", task_hash="1")) == []
    judges, hashes = mismatches(first + results("b", [0.5], judge="two", task_hash="2"))
    assert "one; two" in judges
    assert "case0" in hashes


def test_kappa_matches_a_table_worked_out_by_hand():
    pairs = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15

    assert verdict_agreement(pairs) == pytest.approx({"count": 50, "agreement": 0.7, "kappa": 0.4})


def test_ratings_in_the_same_order_have_a_rank_correlation_of_one():
    found = rating_agreement([("a", 0.1, 0.0), ("b", 0.2, 0.9), ("c", 0.9, 1.0)])

    assert (found["spearman"], found["bias"], found["mean_absolute_difference"]) == pytest.approx((1, -0.7 / 3, 0.3))
    assert found["pearson"] < 0.7
