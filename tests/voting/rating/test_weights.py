from dataclasses import replace

import numpy as np
import pytest

from cubemark_voting.rating.ratings import fit_votes, rank
from cubemark_voting.rating.weights import MIN_CAP
from tests.support.studies.crowd import Crowd, World, joined, undefended
from tests.support.studies.rigging import Ring, gains, rigged_votes

CROWD = Crowd(6, 10, 400, 2000, inequality=0)


def world(crowd, seed=0):
    return World(crowd, np.random.default_rng(seed))


@pytest.mark.parametrize("ring", [Ring(1, 30), Ring(1, 5000), Ring(1, 5000, drops_cookies=True)])
def test_however_often_one_person_votes_and_with_however_many_cookies_they_weigh_as_the_cap(ring):
    arena = world(CROWD)

    weights = fit_votes(joined(arena.uniform_votes(), rigged_votes(arena, ring, target=2))).comparisons.weight

    assert weights[CROWD.votes :].sum() / weights[0] == pytest.approx(MIN_CAP)


def test_changing_address_while_keeping_the_cookie_does_not_escape_the_cap():
    arena = world(CROWD)
    roaming = replace(rigged_votes(arena, Ring(1, 500), target=2), address=CROWD.voters + np.arange(500))

    weights = fit_votes(joined(arena.uniform_votes(), roaming)).comparisons.weight

    assert weights[CROWD.votes :].sum() / weights[0] == pytest.approx(MIN_CAP)


def test_the_cap_turns_a_landslide_into_a_few_points():
    bare, capped, reviewed = gains(CROWD, Ring(1, 1000, drops_cookies=True), seed=0)

    assert bare > 150
    assert 0 < capped < 8
    assert reviewed == 0


@pytest.mark.parametrize("voters", [1, 20])
def test_a_lone_researcher_or_a_class_at_one_address_counts_in_full(voters):
    log = world(Crowd(4, 6, voters, 1500, inequality=0)).uniform_votes()

    assert set(fit_votes(replace(log, address=0 * log.voter)).comparisons.weight) == {1}


def test_a_few_visitors_do_not_make_a_researchers_board_useless():
    log = world(Crowd(4, 6, 1, 606)).uniform_votes()
    voter = np.maximum(np.arange(606) - 599, 0)

    capped, plain = (rank(fit_votes(each)).rows for each in (replace(log, voter=voter, address=voter), undefended(log)))

    assert max(row.upper - row.rating for row in capped) < 2 * max(row.upper - row.rating for row in plain)
