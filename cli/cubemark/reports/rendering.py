"""Filling in a report's template."""

from pathlib import Path
from typing import Any

import jinja2

from cubemark_schema.formats import BLANK, fine_percent, interval, signed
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
    environment.filters.update(share=fine_percent, share_span=share_span, points=points, points_span=points_span)
    return environment.get_template(template).render(context)


def share_span(figure: Any) -> str:
    """The interval of a figure that has `lower` and `upper`."""
    return interval(fine_percent, figure.lower, figure.upper) or BLANK


def points(difference: float | None) -> str:
    return signed(fine_percent, difference).removesuffix("%")


def points_span(figure: Any) -> str:
    return BLANK if figure.lower is None else f"{points(figure.lower)} to {points(figure.upper)}"
