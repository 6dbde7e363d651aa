"""The site's two rows of links: its sections, and the pages of the present one."""

from collections.abc import Mapping
from typing import NamedTuple

from flask import g, request, url_for

from cubemark_schema.tracks import TRACKS, Track
from cubemark_web.tracks import web_part
from cubemark_web.visitor import sign_in_token

_MORE = {
    "Method": "method.show",
    "Compare models": "comparison.show",
    "Runs": "runs.index",
    "Submissions": "submissions.index",
    "API": "api_docs.show",
}
_SHARED_BY_TRACKS = ("leaderboard.show", "arena.show", "voters.show")


class Link(NamedTuple):
    text: str
    address: str
    current: bool


def site_links() -> tuple[list[Link], list[Link]]:
    """The second row is empty on a page that belongs to no section.

    A page that several tracks share, such as the leaderboard, names its track in `g.track`.
    """
    more = _MORE | ({"Review": "submissions.queue"} if sign_in_token() else {})
    sections = {name: _pages(track) for name, track in TRACKS.items()} | {"more": more}
    present = g.get("track") or next((name for name, pages in sections.items() if _current(pages)), None)
    first_row = [
        Link(
            TRACKS[name].title if name in TRACKS else "More",
            _address(next(iter(pages.values())), name),
            name == present,
        )
        for name, pages in sections.items()
    ]
    if present is None:
        return first_row, []
    pages, current, kept = sections[present], _current(sections[present]), _kept_choices(present)
    return first_row, [Link(text, _address(page, present, **kept), page == current) for text, page in pages.items()]


def _kept_choices(section: str) -> dict[str, str | None]:
    """Within a track, the section's links keep the suite and the judge that the visitor has chosen."""
    if section not in TRACKS or g.get("is_private"):  # Most pages refuse a private suite.
        return {}
    # In a scored track, other pages take `judge` to be the judge that scores, and not a judge of the arena.
    is_arena_judge = request.args.get("by") == "votes" or request.blueprint == "arena"
    judge = None if is_arena_judge and TRACKS[section].score else request.args.get("judge")
    return {"suite": request.args.get("suite") or None, "judge": judge or None}


def _pages(track: Track) -> dict[str, str]:
    pages = {"Leaderboard": "leaderboard.show"} | ({"Arena": "arena.show"} if track.rated else {})
    return pages | dict(web_part(track).links) | ({"Voters": "voters.show"} if track.rated and sign_in_token() else {})


def _address(endpoint: str, section: str, suite: str | None = None, judge: str | None = None) -> str:
    return url_for(endpoint, track=section if endpoint in _SHARED_BY_TRACKS else None, suite=suite, judge=judge)


def _current(pages: Mapping[str, str]) -> str | None:
    """A page that has no link, such as one run's page, comes under the first link of its blueprint."""
    if request.endpoint in pages.values():
        return request.endpoint
    return next((endpoint for endpoint in pages.values() if endpoint.partition(".")[0] == request.blueprint), None)
