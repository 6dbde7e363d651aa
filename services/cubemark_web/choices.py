"""What the visitor has chosen in a page's address."""

from collections.abc import Callable
from typing import get_args
from urllib.parse import quote, urlencode

from flask import request

from cubemark_schema.arena.votes import ArenaSuite, ArenaSuites
from cubemark_schema.base import Provenance
from cubemark_schema.errors import NotFound
from cubemark_schema.tracks import Track

_MOST_OFFSET = 1_000_000


def chosen_values(*names: str) -> dict[str, str]:
    """The values of these parameters, leaving out any that is absent or empty."""
    return {name: request.args[name] for name in names if request.args.get(name)}


def chosen_provenance() -> Provenance | None:
    return next((kind for kind in get_args(Provenance) if kind == request.args.get("provenance")), None)


def chosen_judge(track: Track) -> str | None:
    return (request.args.get("judge") or None) if track.judged else None


def chosen_offset(most: int = _MOST_OFFSET) -> int:
    return min(max(0, request.args.get("offset", 0, type=int)), most)


def address_at(offset: int) -> str:
    """The present address with another offset, and every other choice kept."""
    others = [(name, value) for name, value in request.args.items(multi=True) if name != "offset"]
    return f"{request.script_root}{quote(request.path)}?{urlencode([('offset', offset), *others])}"


def chosen_arena_suite(
    arena: ArenaSuites, worth_offering: Callable[[ArenaSuite], bool]
) -> tuple[ArenaSuite | None, list[str]]:
    """Return the suite that the address names, or else the default suite, and the names for the page's switcher."""
    suites = {suite.name: suite for suite in arena.suites}
    name = request.args.get("suite") or arena.default
    if name and name not in suites:
        raise NotFound(f"This page has no public suite named {name[:80]!r}. It has: {', '.join(suites)}.")
    chosen = suites[name] if name else None
    return chosen, [suite.name for suite in arena.suites if worth_offering(suite) or suite is chosen]
