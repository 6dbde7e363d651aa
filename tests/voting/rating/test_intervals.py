from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from cubemark_voting.rating import clusters
from cubemark_voting.rating.intervals import student_t
from cubemark_voting.rating.log import LEFT, RIGHT, VoteLog
from cubemark_voting.rating.ratings import fit_votes, rank
from tests.support.studies import coverage
from tests.support.studies.crowd import Crowd, World, undefended


def margins(log):
    return {row.model: row.upper - row.rating for row in rank(fit_votes(log)).rows}


def test_students_t_agrees_with_scipy():
    freedom = np.array([2, 2.5, 5, 30, 1e6])

    assert student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)


def test_with_many_votes_on_each_prompt_the_interval_is_a_t_interval_over_prompts():
    wins = np.array([3000, 7000, 4000, 6000, 2500, 7500])
    choice = np.where(np.arange(10_000) < wins[:, None], LEFT, RIGHT).ravel()
    log = VoteLog("AB", 0 * choice, 0 * choice + 1, choice, "uvwxyz", np.arange(6).repeat(10_000))

    # Near an even score, a share of 0.01 is a lead of 0.04 logits, and each model is half of that from the mean.
    in_shares = stats.t.ppf(0.975, 5) * stats.sem(wins / 10_000)
    assert margins(log)["A"] == pytest.approx(in_shares * 2 * 400 / np.log(10), rel=0.005)


@pytest.mark.parametrize(("voters", "prompts"), [(1, 1), (1, 6), (2, 2), (200, 30)])
def test_clustering_never_narrows_an_interval(voters, prompts):
    for seed in range(10):
        log = World(Crowd(5, prompts, voters, 25), np.random.default_rng(seed)).uniform_votes()
        clustered, plain = margins(log), margins(undefended(log))

        assert all(plain[model] - 1e-3 <= clustered[model] < 4 * plain[model] for model in plain)


def test_one_voter_on_one_prompt_gets_the_plain_intervals():
    log = World(Crowd(5, 1, 1, 300), np.random.default_rng(0)).uniform_votes()

    assert margins(log) == margins(undefended(log))


def test_the_size_of_a_block_of_clusters_changes_nothing(monkeypatch):
    log = World(Crowd(5, 7, 60, 3000, 0.5, 0.5), np.random.default_rng(0)).uniform_votes()
    log = replace(log, address=log.voter // 3)
    whole = margins(log)

    monkeypatch.setattr(clusters, "_BLOCK_CELLS", 40)

    assert margins(log) == whole


@pytest.mark.slow
@pytest.mark.parametrize("name", ["independent votes, few", "one voter, 6 prompts", "a class of 25"])
def test_intervals_cover_the_true_rating_about_95_times_in_100(name):
    assert 0.92 <= coverage.plain_coverage(coverage.PLAIN[name])[0] <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a class of 25", "voter effects alone"])
def test_so_do_those_of_the_forfeit_rating(name):
    assert 0.92 <= coverage.forfeit_coverage(coverage.WITH_FORFEITS[name], runs=150)[0] <= 0.98
