"""Where in a long list a page starts."""

from flask import request

_MOST = 1_000_000


def chosen_offset(most: int = _MOST) -> int:
    return min(max(0, request.args.get("offset", 0, type=int)), most)
