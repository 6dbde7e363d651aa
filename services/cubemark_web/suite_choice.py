"""Which of the arena's suites a page is about."""

from collections.abc import Callable

from flask import request

from cubemark_schema.arena.votes import ArenaSuite, ArenaSuites
from cubemark_schema.errors import NotFound


def choose_suite(
    arena: ArenaSuites, worth_offering: Callable[[ArenaSuite], bool]
) -> tuple[ArenaSuite | None, list[str]]:
    """The suite that the address names, or else the default one; and the names for the page's switcher."""
    suites = {suite.name: suite for suite in arena.suites}
    name = request.args.get("suite") or arena.default
    if name and name not in suites:
        raise NotFound(f"This page has no public suite named {name[:80]!r}. It has: {', '.join(suites)}.")
    chosen = suites[name] if name else None
    return chosen, [suite.name for suite in arena.suites if worth_offering(suite) or suite is chosen]
