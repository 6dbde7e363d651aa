from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy.exc import IntegrityError

from cubemark_voting.arena import MATCHUP_SECONDS
from cubemark_voting.routes import VOTER_COOKIE

MATCHUP = "/api/v1/arena/matchup"
SUITES = "/api/v1/arena/suites"
LONG_NAME = "maker/" + "long-" * 20


@pytest.fixture
def duel(arena):
    arena.deliver(arena.sample("maker/ash", "tower", blocks=700), arena.sample(LONG_NAME, "tower", provenance="demo"))
    return arena


def returning_voter(arena):
    voter = arena.app.test_client()
    voter.set_cookie(VOTER_COOKIE, arena.voter.get_cookie(VOTER_COOKIE).value)
    return voter


def test_a_matchup_names_neither_model_nor_build(duel):
    response = duel.voter.get(MATCHUP)

    assert response.json.keys() == {"token", "prompt", "left", "right", "seen_all"}
    assert response.json["prompt"] == "tower"
    assert {duel.build_on(response.json, side) for side in ("left", "right")} == duel.authors.keys()
    assert not [secret for secret in [*duel.authors, "maker/"] if secret in response.text + str(response.headers)]
    assert response.headers["Cache-Control"] == "no-store"


def test_tokens_all_differ_and_have_one_length(duel):
    duel.define("a-suite-with-a-much-longer-name", ["well"])
    duel.enter(["x", "y"], ["well"])

    tokens = [duel.matchup(suite)["token"] for suite in ["town", "a-suite-with-a-much-longer-name"] * 5]

    assert len(set(tokens)) == 10
    assert len({len(token) for token in tokens}) == 1


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_first_matchup_sets_the_cookie(duel, scheme):
    first, second = (duel.voter.get(MATCHUP, base_url=f"{scheme}://localhost") for _ in range(2))

    attributes = set(first.headers["Set-Cookie"].split("; "))
    assert {"HttpOnly", "SameSite=Lax"} <= attributes
    assert ("Secure" in attributes) == (scheme == "https")
    assert "Set-Cookie" not in second.headers


def test_a_damaged_cookie_is_replaced(duel):
    duel.voter.set_cookie(VOTER_COOKIE, "stalé")

    assert duel.vote(duel.matchup(), "tie").status_code == 201


def test_a_vote_reveals_who_built_each_side(duel):
    matchup = duel.matchup()

    response = duel.vote(matchup, "left")

    assert response.status_code == 201
    sides = [response.json[side] for side in ("left", "right")]
    assert [side["build_id"] for side in sides] == [duel.build_on(matchup, side) for side in ("left", "right")]
    assert {(side["model"], side["provenance"], side["block_count"]) for side in sides} == {
        ("maker/ash", "official", 700),
        (LONG_NAME, "demo", 500),
    }
    assert duel.leaderboard().rows[0].model == sides[0]["model"]
    assert duel.sql("SELECT suite, choice, probability FROM votes") == [("town", "left", 1.0)]


def test_repeats_at_once_and_with_other_choices_count_once(duel):
    matchup = duel.matchup()

    with ThreadPoolExecutor(8) as pool:
        choices = ["left", "right", "tie", "both_bad"] * 4
        responses = list(pool.map(lambda choice: duel.vote(matchup, choice, returning_voter(duel)), choices))

    assert Counter(response.status_code for response in responses) == {201: 1, 200: 15}
    assert [(choice,) for choice in {response.json["choice"] for response in responses}] == duel.sql(
        "SELECT choice FROM votes"
    )
    assert duel.leaderboard().vote_count == 1


def test_tokens_and_votes_outlive_a_restart(duel):
    voted, waiting = duel.matchup(), duel.matchup()
    duel.vote(voted, "left")

    duel.restart()

    assert duel.vote(voted, "left", returning_voter(duel)).status_code == 200
    assert duel.vote(waiting, "left", returning_voter(duel)).status_code == 201


def test_only_the_voter_who_drew_a_matchup_can_vote_on_it(duel):
    matchup, other = duel.matchup(), duel.app.test_client()

    without_cookie = duel.vote(matchup, "left", other)
    other.get(MATCHUP)
    with_another = duel.vote(matchup, "left", other)

    assert (without_cookie.status_code, with_another.status_code) == (403, 403)
    assert "cookie" in with_another.json["detail"]
    assert duel.leaderboard().vote_count == 0


def test_an_expired_matchup_takes_no_vote_but_still_answers_a_repeat(duel):
    voted, forgotten = duel.matchup(), duel.matchup()
    duel.vote(voted, "left")

    duel.now += MATCHUP_SECONDS + 1

    late = duel.vote(forgotten, "left")
    assert (late.status_code, late.json["code"]) == (410, "matchup_expired")
    assert duel.vote(voted, "right").json["choice"] == "left"
    assert duel.leaderboard().vote_count == 1


def test_malformed_votes_are_refused(duel):
    token = duel.matchup()["token"]
    cookie = duel.voter.get_cookie(VOTER_COOKIE).value
    bodies = [{"token": wrong, "choice": "left"} for wrong in ("", "é", token[:-4], token.swapcase(), cookie, 7)]
    bodies += [{"token": token, "choice": "skip"}, {"token": token}, [token], token, None]

    responses = [duel.voter.post("/api/v1/arena/votes", json=body) for body in bodies]

    assert [(response.status_code, response.mimetype) for response in responses] == [
        (422, "application/problem+json")
    ] * len(bodies)
    assert duel.leaderboard().vote_count == 0


@pytest.mark.parametrize("statement", ["UPDATE votes SET choice = 'right'", "DELETE FROM votes"])
def test_the_vote_log_cannot_be_edited(duel, statement):
    duel.vote(duel.matchup(), "left")

    with pytest.raises(IntegrityError, match="append-only"):
        duel.sql(statement)


def test_without_a_pair_the_problem_gives_the_cure_and_a_new_pair_shows_at_once(arena):
    arena.enter(["ash"], ["tower"])
    arena.enter(["ash"], ["tower"], repeat=1)
    arena.enter(["birch"], ["tower"], outcome="invalid")
    arena.enter(["birch"], ["bridge"])

    response = arena.voter.get(MATCHUP)
    asked_at = arena.now
    arena.enter(["ash"], ["bridge"])
    arena.now = asked_at

    assert (response.status_code, response.json["code"]) == (404, "no_pair")
    assert "cubemark run town --model" in response.json["detail"]
    assert arena.matchup()["prompt"] == "bridge"


def test_a_private_suite_shows_only_its_leaderboard(arena):
    arena.define("held-out", ["secret vault"], private=True)
    arena.enter(["ash", "birch"], ["secret vault"])

    listed = arena.voter.get(SUITES).json
    assert [(suite["name"], suite["pair_count"]) for suite in listed["suites"]] == [("town", 0)]
    for suite in ("held-out", "town", ""):
        response = arena.voter.get(MATCHUP, query_string={"suite": suite})
        assert response.status_code == 404
        assert "vault" not in response.text
    assert arena.rows("held-out").keys() == {"ash", "birch"}


@pytest.mark.parametrize("path", [MATCHUP, "/api/v1/leaderboards/voxel"])
@pytest.mark.parametrize("suite", ["nowhere", "../town", "maze"])
def test_only_a_voxel_suite_has_an_arena(duel, path, suite):
    duel.define("maze", ["tower"], track="grid")

    assert duel.voter.get(path, query_string={"suite": suite}).status_code == 404


def test_the_default_is_the_demo_until_a_real_suite_has_a_pair(arena):
    arena.define("demo", ["hut", "boat"], demo=True)
    arena.enter(["neat", "plain", "rough"], ["hut", "boat"], provenance="demo")
    arena.enter(["ash"], ["tower"])
    before = arena.voter.get(SUITES).json
    arena.enter(["birch"], ["tower"])

    assert before["default"] == "demo"
    assert [(suite["entrant_count"], suite["pair_count"]) for suite in before["suites"]] == [(1, 0), (3, 6)]
    assert arena.voter.get(SUITES).json["default"] == arena.leaderboard().suite == "town"
    assert arena.matchup()["prompt"] == "tower"


def test_with_no_suite_there_is_no_default(arena):
    arena.generation.suites.clear()

    assert arena.voter.get(SUITES).json == {"suites": [], "default": None, "next": None}
    assert "cubemark serve" in arena.voter.get(MATCHUP).json["detail"]


def test_a_crowd_does_not_reach_the_generation_service(duel):
    duel.matchup()
    requests = duel.generation.requests

    duel.vote_by_taste(["maker/ash", LONG_NAME], times=10)

    assert duel.generation.requests == requests
