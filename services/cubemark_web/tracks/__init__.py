"""What each track adds to the pages that all tracks share.

A track named in `TRACKS` has these files:

- `tracks/NAME_board.py`, whose `page(suite)` renders the leaderboard of a suite, or of its default one if None;
- `tracks/NAME.py`, whose `model_section(model)` gives its part of a model's page, or None if it has no results;
- `templates/tracks/NAME/model.html`, which draws that part. It is given `model`, and that value as `section`;
- `templates/tracks/NAME/method.html`, which says how its numbers are made, and what their limits are.

The pages put each part in a `<section>` under an `<h2>`, so its own headings start at `<h3>`.
"""

from importlib import import_module

TRACKS = ("voxel", "grid", "scene")


def model_sections(model: str) -> dict[str, object]:
    """By track, leaving out those in which the model has no results."""
    found = {track: import_module(f"{__name__}.{track}").model_section(model) for track in TRACKS}
    return {track: section for track, section in found.items() if section}


def leaderboard_page(track: str, suite: str | None) -> str:
    page: str = import_module(f"{__name__}.{track}_board").page(suite)
    return page
