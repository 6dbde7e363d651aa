"""What each track adds to the pages that all tracks share.

A track named in `TRACKS` has these files:

- `tracks/NAME_board.py`, whose `page(suite)` renders the leaderboard of a suite, or of its default one if None;
- `tracks/NAME.py`, whose `overview()` gives its part of the home page, `model_section(model)` its part of a
  model's page (false if it has no results), and `headline(section)` the main figure of that;
- `templates/tracks/NAME/home.html`, with its words and its picture for the home page;
- `templates/tracks/NAME/model.html`, which draws a model's part. It is given `model` and `section`;
- `templates/tracks/NAME/method.html`, which says how its numbers are made, and what their limits are.

The pages put each part in a `<section>` under an `<h2>`, so its own headings start at `<h3>`.
"""

from importlib import import_module

from cubemark_schema.errors import Unavailable
from cubemark_web.tracks.headlines import Headline, Overview

TRACKS = ("voxel", "grid", "scene")


def overview(track: str) -> Overview | None:
    """None while a service that the track needs is down, so that the other tracks still show."""
    try:
        found: Overview = import_module(f"{__name__}.{track}").overview()
    except Unavailable:
        return None
    return found


def headline(track: str, section: object) -> Headline:
    found: Headline = import_module(f"{__name__}.{track}").headline(section)
    return found


def model_sections(model: str) -> dict[str, object]:
    """By track, leaving out those in which the model has no results."""
    found = {track: import_module(f"{__name__}.{track}").model_section(model) for track in TRACKS}
    return {track: section for track, section in found.items() if section}


def leaderboard_page(track: str, suite: str | None) -> str:
    page: str = import_module(f"{__name__}.{track}_board").page(suite)
    return page
