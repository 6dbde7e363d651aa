"""The site's two rows of links: its sections, and the pages of the present one."""

from collections.abc import Iterable
from typing import NamedTuple

from flask import g, request, url_for

from cubemark_web.tracks import TRACKS

_SECTIONS = {
    "voxel": {"Arena": "arena.show", "Gallery": "gallery.show", "Compare": "compare.show", "Import": "imports.show"},
    "grid": {"Rules": "grid.show", "Replay": "grid.replay", "Practice": "grid.practice"},
    "scene": {"Cases": "scene.show"},
    "more": {"Method": "method.show", "Runs": "runs.index", "Submissions": "submissions.index", "API": "api_docs.show"},
}
"""A track's section starts with its leaderboard."""


class Link(NamedTuple):
    text: str
    address: str
    current: bool


def site_links() -> tuple[list[Link], list[Link]]:
    """The second row is empty on a page that belongs to no section."""
    pages = {section: _pages(section) for section in _SECTIONS}
    sections = [Link(name.capitalize(), links[0].address, _has_current(links)) for name, links in pages.items()]
    return sections, next(filter(_has_current, pages.values()), [])


def _pages(section: str) -> list[Link]:
    links = [Link(text, url_for(endpoint), _is_current(endpoint)) for text, endpoint in _SECTIONS[section].items()]
    if section in TRACKS:
        links.insert(
            0, Link("Leaderboard", url_for("leaderboard.show", track=section), g.get("board_track") == section)
        )
    return links


def _is_current(endpoint: str) -> bool:
    """A page with no link of its own, such as one run's, comes under the link of its blueprint."""
    if any(request.endpoint in pages.values() for pages in _SECTIONS.values()):
        return endpoint == request.endpoint
    return endpoint.partition(".")[0] == request.blueprint


def _has_current(links: Iterable[Link]) -> bool:
    return any(link.current for link in links)
