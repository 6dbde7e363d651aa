"""Which votes may share a board."""

from cubemark_schema.arena.votes import LOAD_TEST_SUITE
from cubemark_schema.suites import Suite

_HASH_DIGITS = 16


def suite_pool(suite: Suite) -> str:
    return pool_of(suite.name, suite.conditions_hash)


def pool_of(suite: str, conditions_hash: str) -> str:
    """Suites with equal conditions share a pool, and within it the votes on their common prompts.

    A vote that must stay off their boards goes to a pool with another name, whatever builds it compares.
    """
    shared = conditions_hash[:_HASH_DIGITS]
    return f"{LOAD_TEST_SUITE}:{shared}" if suite == LOAD_TEST_SUITE else shared
