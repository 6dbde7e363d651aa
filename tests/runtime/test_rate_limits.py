from concurrent.futures import ThreadPoolExecutor

import pytest

from cubemark_runtime.auth.rate_limits import Limit, RateLimiter
from cubemark_schema.errors import RateLimited

LIMIT = Limit("knocks", count=3, seconds=60)


@pytest.fixture
def clock():
    return [1_800_000_000.0]


@pytest.fixture
def limiter(runtime, clock):
    return RateLimiter(runtime.database, clock=lambda: clock[0])


def admitted(limiter, tries, caller="ash", limit=LIMIT):
    def attempt(_):
        try:
            limiter.spend(limit, caller)
        except RateLimited:
            return False
        return True

    with ThreadPoolExecutor(4) as pool:
        return sum(pool.map(attempt, range(tries)))


def test_an_allowance_comes_back_bit_by_bit_and_is_never_saved_up(limiter, clock):
    assert admitted(limiter, 12) == 3
    clock[0] += 20
    assert admitted(limiter, 12) == 1
    clock[0] += 6000
    assert admitted(limiter, 12) == 3


def test_a_refusal_says_how_long_to_wait(limiter, clock):
    admitted(limiter, 3)
    clock[0] += 5

    with pytest.raises(RateLimited, match=r"Too many knocks .* in 15 s") as refusal:
        limiter.spend(LIMIT, "ash")

    clock[0] += refusal.value.retry_after + 0.001
    assert admitted(limiter, 2) == 1


def test_processes_share_an_allowance_but_callers_and_limits_do_not(limiter, runtime, clock):
    admitted(limiter, 3)

    assert admitted(RateLimiter(runtime.database, clock=lambda: clock[0]), 1) == 0
    assert admitted(limiter, 4, caller="birch") == admitted(limiter, 4, limit=Limit("rings", 3, 60)) == 3
    assert admitted(RateLimiter(runtime.database, enabled=False), 9) == 9


def test_a_use_that_one_limit_refuses_costs_nothing_of_the_other(limiter, runtime):
    house = (Limit("knocks at one house", 4, 60), "mill")
    uses = [[(LIMIT, caller), house] for caller in ["ash"] * 5 + ["birch"] * 2]

    with runtime.database.begin() as transaction:
        refusals = limiter.spend_each(transaction, uses)

    assert [refusal is None for refusal in refusals] == [True, True, True, False, False, True, False]
    assert "at one house" in str(refusals[-1])
    assert admitted(limiter, 5, caller="birch") == 2
