"""Each track's part in the site: `NAME/track.py` may have a `WebPart` named `PART`.

A track's leaderboard, its card on the home page and its place on a model's page follow from its declaration. It may add
these templates in `templates/tracks/NAME/`:

- `home.html`, with a macro `picture(example)` for its card;
- `leaderboard.html`, for sections beneath its leaderboard. It is given `board`;
- `model.html`, for more on a model's page. It is given `model` and `standing`;
- `method.html`, which says how its numbers are made, and what their limits are.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flask import Blueprint

from cubemark_schema.tracks import Track


class HomeExample(NamedTuple):
    content: str
    """What the track's `picture` macro draws, such as the id of a build."""
    demo: bool = False


@dataclass(frozen=True)
class WebPart:
    blueprints: Sequence[Blueprint] = ()
    links: Mapping[str, str] = field(default_factory=dict)
    """Its pages in the navigation, after its leaderboard: each one's text and endpoint."""
    invitation: tuple[str, str] | None = None
    """The text and endpoint of the link on its card."""
    example: Callable[[Any], HomeExample | None] = lambda _board: None
    """What its card shows, given its default leaderboard."""
    model_details: Callable[[Any, Any], object] = lambda _board, _row: None
    """What its `model.html` needs beyond a leaderboard and the model's row on it."""
    task_page: str | None = None
    """The endpoint that shows a model's answer to one task, given `suite`, `task` and `model`. If it is set, the
    leaderboard links to each model's wrong answers."""


def web_part(track: Track) -> WebPart:
    return track.part("web") or WebPart()
