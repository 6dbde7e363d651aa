"""API keys."""

from typing import Literal

from pydantic import AwareDatetime, Field

from cubemark_schema.base import Shape

SIGN_IN_SECONDS = 12 * 60 * 60

Scope = Literal["submit", "admin"]


class Terms(Shape):
    """What a key may submit."""

    daily_submissions: int = Field(default=200, ge=0, le=1_000_000)
    """In any 24 hours."""
    judge_usd: float = Field(default=5, ge=0)
    """What judging its scenes may cost, in all."""
    private_suites: list[str] = Field(default_factory=list)
    """Those whose tasks it may fetch and answer. An `admin` key may any."""
    agents: int = Field(default=0, ge=0, le=10_000)
    """How many outside agents its team may enter over MCP. Their results are listed without review."""


class Key(Terms):
    """What is known of a key. The key itself is never stored."""

    id: str
    name: str
    """Its team. Keys of one name share their submissions."""
    scope: Scope
    created_at: AwareDatetime
    revoked_at: AwareDatetime | None


class SignIn(Shape):
    token: str
    """Send it in place of the key. It stops working when it expires, is signed out, or its key is revoked."""
    expires_at: AwareDatetime
