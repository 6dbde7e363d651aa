import math

import numpy as np
import pytest

from cubemark_voting.breakdowns import strengths
from cubemark_voting.rating.intervals import RatingEstimate

POINTS = 400 / math.log(10)


def strength(overall, results):
    """The rating and interval of one model, from (opponent's rating, score, votes) rows."""
    opponents, scores, votes = np.array(results, dtype=float).T
    played = np.zeros((len(results) + 1,) * 2)
    played[0, 1:] = votes
    points = np.r_[scores @ votes, np.zeros(len(results))]
    [found, *_], [error, *_] = strengths(np.r_[overall, opponents] / POINTS, played, points)
    return RatingEstimate(*(POINTS * (found + z * error) for z in (0, -1.96, 1.96)))


def record(arena, model):
    return arena.voter.get("/api/v1/arena/record", query_string={"model": model})


@pytest.mark.parametrize("results", [[(1000, 1, 3)], [(900, 0, 5), (1250, 1, 2), (1000, 0.5, 4)], [(1400, 1, 100_000)]])
def test_strength_is_the_peak_of_the_posterior(results):
    ratings = np.arange(-1000, 4000, 0.05)
    density = -(((ratings - 1100) / POINTS) ** 2) / 2
    for opponent, score, votes in results:
        chance = 1 / (1 + 10 ** ((opponent - ratings) / 400))
        density += votes * (score * np.log(chance) + (1 - score) * np.log(1 - chance))

    assert strength(1100, results).rating == pytest.approx(ratings[density.argmax()], abs=0.05)


def test_the_interval_holds_the_true_strength_95_times_in_100():
    random = np.random.default_rng(1)
    held = 0
    for true in random.normal(1000, POINTS, 600):
        opponents = random.normal(1000, 150, 8)
        scores = random.random(8) < 1 / (1 + 10 ** ((opponents - true) / 400))
        found = strength(1000, list(zip(opponents.tolist(), scores.tolist(), [1] * 8, strict=True)))
        held += found.lower <= true <= found.upper

    assert 0.92 <= held / 600 <= 0.98


def test_a_record_breaks_the_leaderboard_row_down(arena):
    arena.enter(["ash", "birch", "cedar"], ["tower", "bridge"])
    for turn in range(40):
        matchup = arena.matchup()
        ash_side = next((s for s in ("left", "right") if arena.authors[arena.build_on(matchup, s)] == "ash"), None)
        other_side = "right" if ash_side == "left" else "left"
        choice = ash_side if matchup["prompt"] == "bridge" else other_side
        arena.vote(matchup, choice if ash_side and turn % 5 else ("tie", "both_bad")[turn % 2])

    found, rows = record(arena, "ash").json, arena.rows()

    for parts in (found["by_prompt"], found["head_to_head"]):
        for result in ("votes", "wins", "losses", "ties", "both_bad"):
            assert sum(part[result] for part in parts) == getattr(rows["ash"], result)
    bridge, tower = found["by_prompt"]
    assert (bridge["task_id"], bridge["losses"], tower["wins"]) == ("bridge", 0, 0)
    assert bridge["rating"] > rows["ash"].rating > tower["rating"]
    for game in found["head_to_head"]:
        lead = rows["ash"].rating - rows[game["opponent"]].rating
        assert game["expected_score"] == pytest.approx(1 / (1 + 10 ** (-lead / 400)))
        assert game["score"] == (game["wins"] + (game["ties"] + game["both_bad"]) / 2) / game["votes"]


def test_an_entrant_without_votes_has_an_empty_record_and_a_stranger_none(arena):
    arena.enter(["ash"], ["tower"])

    assert record(arena, "ash").json == {"suite": "town", "model": "ash", "by_prompt": [], "head_to_head": []}
    assert record(arena, "oak").status_code == 404
