import pytest

from cubemark_runtime.auth.rate_limits import Limit
from cubemark_voting import arena as arena_module
from cubemark_voting.limits import BLOCK
from cubemark_voting.log import writing
from cubemark_voting.routes import VOTER_COOKIE

MATCHUP = "/api/v1/arena/matchup"
PROXY = "10.0.0.1"


@pytest.fixture
def settings():
    return {"CUBEMARK_TRUSTED_PROXIES": PROXY}


@pytest.fixture
def replicas(arena, monkeypatch):
    monkeypatch.setattr(writing, "VOTER_VOTES", Limit("votes", 3, 30))
    monkeypatch.setattr(writing, "ADDRESS_VOTES", Limit("votes from this address", 5, 30))
    monkeypatch.setattr(arena_module, "ADDRESS_MATCHUPS", Limit("matchups", 2 * BLOCK, 30))
    arena.enter(["ash", "birch"], ["tower"])
    return [arena.restart() or arena.app for _ in range(2)]


def test_a_voters_limit_holds_across_replicas_and_addresses_and_then_lifts(arena, replicas):
    first, second = arena.visitor("192.0.2.1", replicas[0]), arena.visitor("192.0.2.2", replicas[1])
    counted = first.get(MATCHUP).json
    second.set_cookie(VOTER_COOKIE, first.get_cookie(VOTER_COOKIE).value)
    allowed = [arena.vote(counted, "tie", first), arena.cast(second), arena.cast(first)]
    matchup = second.get(MATCHUP).json

    refused = arena.vote(matchup, "left", second)

    assert [response.status_code for response in allowed] == [201] * 3
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "10")
    assert arena.vote(counted, "left", first).status_code == 200
    arena.now += 10
    assert arena.vote(matchup, "left", second).status_code == 201
    assert arena.sql("SELECT count(*) FROM votes") == [(4,)]


@pytest.mark.parametrize(
    ("peer", "forwarded", "accepted"),
    [
        ("192.0.2.1", "", 5),
        ("2001:db8::{}", "", 5),
        ("192.0.2.1", "198.51.100.{}", 5),
        (PROXY, "198.51.100.{}, 192.0.2.1", 5),
        (PROXY, "198.51.100.{}", 7),
    ],
)
def test_new_cookies_and_claimed_addresses_share_one_addresss_limit(arena, replicas, peer, forwarded, accepted):
    voters = [arena.visitor(peer.format(number), replicas[number % 2]) for number in range(1, 8)]
    for number, voter in enumerate(voters, 1):
        voter.environ_base["HTTP_X_FORWARDED_FOR"] = forwarded.format(number)

    statuses = [arena.cast(voter).status_code for voter in voters]

    assert statuses == [201] * accepted + [429] * (7 - accepted)


def test_matchups_are_limited_across_replicas_to_within_a_block_each(arena, replicas):
    voters = [arena.visitor(app=app) for app in replicas]

    statuses = [voter.get(MATCHUP).status_code for _ in range(3 * BLOCK) for voter in voters]

    assert 2 * BLOCK <= statuses.count(200) <= 4 * BLOCK
    assert statuses[-2:] == [429, 429]
    assert arena.visitor("192.0.2.9").get(MATCHUP).status_code == 200
    arena.now += 30
    assert voters[0].get(MATCHUP).status_code == 200


@pytest.mark.parametrize("settings", [{"CUBEMARK_RATE_LIMITS": "off"}])
@pytest.mark.usefixtures("replicas")
def test_limits_can_be_switched_off(arena):
    voter = arena.visitor()

    assert {arena.cast(voter).status_code for _ in range(8)} == {201}


@pytest.mark.usefixtures("replicas")
def test_an_address_is_stored_only_as_a_keyed_hash(arena):
    for address in ("192.0.2.77", "::ffff:192.0.2.77", "192.0.2.78"):
        arena.cast(arena.visitor(address))

    first, same, other = arena.sql("SELECT address FROM votes ORDER BY id")

    assert first == same != other
    assert first[0] == int(arena.runtime.keyed_hash("voter's address 192.0.2.77")[:15], 16)
    assert "192.0" not in str(arena.sql("SELECT * FROM votes") + arena.sql("SELECT * FROM allowances"))
