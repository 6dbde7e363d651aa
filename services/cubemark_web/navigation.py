"""The site's two rows of links: its sections, and the pages of the present one."""

from collections.abc import Mapping
from typing import NamedTuple

from flask import g, request, url_for

from cubemark_schema.tracks import TRACKS, VOXEL, Track
from cubemark_web.tracks import web_part
from cubemark_web.visitor import remembered_key

_MORE = {
    "Method": "method.show",
    "Compare models": "comparison.show",
    "Runs": "runs.index",
    "Submissions": "submissions.index",
    "API": "api_docs.show",
}


class Link(NamedTuple):
    text: str
    address: str
    current: bool


def site_links() -> tuple[list[Link], list[Link]]:
    """The second row is empty on a page that belongs to no section.

    A page that several tracks share, such as the leaderboard, names its track in `g.track`.
    """
    more = _MORE | ({"Review": "submissions.queue"} if remembered_key() else {})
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
    # Within a track, the visitor's choice of suite and judge goes along. Only a leaderboard shows a private suite.
    keeps = present in TRACKS and not g.get("is_private")
    kept = {key: request.args.get(key) or None for key in ("suite", "judge") if keeps}
    if request.args.get("by") == "votes":  # The arena's judges are not those that score.
        kept.pop("judge", None)
    pages, current = sections[present], _current(sections[present])
    return first_row, [Link(text, _address(page, present, **kept), page == current) for text, page in pages.items()]


def _pages(track: Track) -> dict[str, str]:
    pages = {"Leaderboard": "leaderboard.show"} | ({"Arena": "arena.show"} if track.rated else {})
    return pages | dict(web_part(track).links) | ({"Voters": "voters.show"} if track.rated and remembered_key() else {})


def _address(endpoint: str, section: str, suite: str | None = None, judge: str | None = None) -> str:
    names_track = endpoint == "leaderboard.show" or (
        endpoint in ("arena.show", "voters.show") and section != VOXEL.name
    )
    return url_for(endpoint, track=section if names_track else None, suite=suite, judge=judge)


def _current(pages: Mapping[str, str]) -> str | None:
    """A page with no link of its own, such as one run's, comes under the first link of its blueprint."""
    if request.endpoint in pages.values():
        return request.endpoint
    return next((endpoint for endpoint in pages.values() if endpoint.partition(".")[0] == request.blueprint), None)
