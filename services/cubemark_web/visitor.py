"""Who is looking at a page, and calling the API as them."""

import time

from flask import Response, g, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.service import current_runtime
from cubemark_runtime.runtime import ClientT
from cubemark_schema.errors import Forbidden, Unauthorized

COOKIE = "cubemark_operator"
SIGN_IN_SECONDS = 12 * 60 * 60
_PURPOSE = "operator cookie"


def api(kind: type[ClientT]) -> ClientT:
    """A client with the visitor's rights and no more."""
    return presenting(kind, remembered_key() if is_operator() else None)


def is_operator() -> bool:
    """Asks the API once in each request, so whoever holds a revoked key is a plain visitor at once."""
    if "is_operator" not in g:
        g.is_operator = is_admin_key(remembered_key() or "")
    return bool(g.is_operator)


def remembered_key() -> str | None:
    """The key in the visitor's cookie. It may have been revoked since."""
    content = (
        current_runtime().web_sealer.open(_PURPOSE, request.cookies[COOKIE]) if COOKIE in request.cookies else None
    )
    if content is None:
        return None
    expires_at, _, key = content.decode().partition(" ")
    return key if time.time() < int(expires_at) else None


def is_admin_key(key: str) -> bool:
    if not (key.isascii() and key.isprintable() and 0 < len(key) <= 256):
        return False
    try:
        presenting(GenerationClient, key).whoami()
    except (Unauthorized, Forbidden):
        return False
    return True


def remember_operator(response: Response, key: str) -> None:
    sealed = current_runtime().web_sealer.seal(_PURPOSE, f"{int(time.time()) + SIGN_IN_SECONDS} {key}".encode())
    response.set_cookie(COOKIE, sealed, SIGN_IN_SECONDS, secure=request.is_secure, httponly=True, samesite="Strict")


def forget_operator(response: Response) -> None:
    response.delete_cookie(COOKIE, secure=request.is_secure, httponly=True, samesite="Strict")


def presenting(kind: type[ClientT], key: str | None) -> ClientT:
    return current_runtime().client(kind).as_visitor({"Authorization": f"Bearer {key}"} if key else {})
