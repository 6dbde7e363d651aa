"""Filling in a report's template."""

from pathlib import Path

import jinja2

from cubemark.display.figures import points, points_span, share, share_span
from cubemark_web.local import STATIC

# The second holds tokens.css, so that reports look like the site.
_FOLDERS = [Path(__file__).with_name("templates"), STATIC / "css"]


def render(template: str, **context: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDERS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update({show.__name__: show for show in (share, share_span, points, points_span)})
    return environment.get_template(template).render(context)
