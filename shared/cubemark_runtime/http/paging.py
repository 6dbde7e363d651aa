"""Answering with one page of a list."""

from urllib.parse import urlencode

from flask import Response, request

from cubemark_runtime.http.service import respond
from cubemark_schema.paging import Page, Paging


def next_url(query: Paging, *, more: bool) -> str | None:
    following = query.model_dump(exclude_defaults=True) | {"offset": query.end}
    return f"{request.base_url}?{urlencode(following)}" if more else None


def respond_with_page(whole: Page, field: str, query: Paging) -> Response:
    """Cut the list in `field` down to the page that was asked for."""
    items = getattr(whole, field)
    page = {field: items[query.offset : query.end], "next": next_url(query, more=query.end < len(items))}
    return respond(whole.model_copy(update=page))
