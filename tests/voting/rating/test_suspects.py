from dataclasses import replace

import numpy as np

from cubemark_voting.rating.log import LEFT, RIGHT
from cubemark_voting.rating.ratings import fit_votes
from cubemark_voting.rating.suspects import FALSE_ALARM_RATE, find_anomalies
from tests.support.studies.crowd import Crowd, World, joined
from tests.support.studies.rigging import Ring, rigged_votes

CROWD = Crowd(6, 10, 50, 2500, voter_effect=0.2, inequality=0)


def findings(log, by="voter"):
    return {(each.number, each.reason, each.subject) for each in find_anomalies(fit_votes(log), by)}


def test_each_kind_of_cheat_is_named_and_nobody_else():
    world = World(CROWD, np.random.default_rng(0))
    log = joined(world.uniform_votes(), rigged_votes(world, Ring(1, 80), target=int(world.strengths.argmin())))
    seconds = np.select([log.voter == 3, log.voter == 4], [0.4, np.nan], 8)

    found = findings(replace(log, seconds=seconds, choice=np.where(log.voter == 7, RIGHT, log.choice)))

    favourite = str(world.strengths.argmin())
    assert found == {(3, "too_fast", None), (7, "one_side", "right"), (50, "one_model", favourite)}


def test_a_cheat_who_drops_the_cookie_is_found_by_address():
    world = World(CROWD, np.random.default_rng(0))
    log = joined(world.uniform_votes(), rigged_votes(world, Ring(1, 150, drops_cookies=True), target=1))

    assert findings(log) == set()
    assert (50, "one_model", "1") in findings(log, by="address")


def test_always_choosing_a_model_that_everybody_chooses_is_not_suspect():
    world = World(CROWD, np.random.default_rng(0))
    world.strengths[0] = 8

    assert findings(world.uniform_votes()) == set()


def test_boards_of_voters_at_the_very_edge_of_honesty_seldom_list_one():
    alarms = []
    for random in map(np.random.default_rng, range(100)):
        log = World(CROWD, random).uniform_votes()
        choice, seconds = np.where(random.random(2500) < 0.6, LEFT, RIGHT), random.uniform(0, 6, 2500)
        alarms.append(bool(findings(replace(log, choice=choice, seconds=seconds))))

    assert np.mean(alarms) <= FALSE_ALARM_RATE
