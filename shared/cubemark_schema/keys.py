"""API keys."""

from typing import Literal

from pydantic import AwareDatetime

from cubemark_schema.base import Shape

Scope = Literal["submit", "admin"]


class Key(Shape):
    """What is known of a key. The key itself is never stored."""

    id: str
    name: str
    scope: Scope
    created_at: AwareDatetime
    revoked_at: AwareDatetime | None
