"""Who is looking at a page, and calling the API as them."""

from contextlib import suppress

from flask import Response, g, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.service import current_runtime
from cubemark_runtime.runtime import ClientT
from cubemark_schema.errors import Forbidden, Unauthorized
from cubemark_schema.keys import SIGN_IN_SECONDS

COOKIE = "cubemark_operator"
_PURPOSE = "sign-in token"


def api(kind: type[ClientT]) -> ClientT:
    """A client with the visitor's rights and no more."""
    return presenting(kind, remembered_key() if is_operator() else None)


def is_operator() -> bool:
    """Asks the API once in each request, so a sign-in that has ended leaves a plain visitor at once."""
    if "is_operator" not in g:
        g.is_operator = False
        if token := remembered_key():
            with suppress(Unauthorized, Forbidden):
                presenting(GenerationClient, token).whoami()
                g.is_operator = True
    return bool(g.is_operator)


def remembered_key() -> str | None:
    """The sign-in token in the visitor's cookie. The sign-in may have ended since."""
    sealed = request.cookies.get(COOKIE)
    content = current_runtime().web_sealer.open(_PURPOSE, sealed) if sealed else None
    return content.decode() if content else None


def sign_in(response: Response, key: str) -> bool:
    """False, with nothing changed, unless it is an `admin` key. The cookie holds a token, and never the key."""
    if not (key.isascii() and key.isprintable() and 0 < len(key) <= 256):
        return False
    try:
        token = presenting(GenerationClient, key).sign_in().token
    except (Unauthorized, Forbidden):
        return False
    _end_sign_in()
    sealed = current_runtime().web_sealer.seal(_PURPOSE, token.encode())
    response.set_cookie(COOKIE, sealed, SIGN_IN_SECONDS, secure=_uses_tls(), httponly=True, samesite="Strict")
    return True


def sign_out(response: Response) -> None:
    """End the sign-in on the server, so that a copy of the cookie is useless too."""
    _end_sign_in()
    response.delete_cookie(COOKIE, secure=_uses_tls(), httponly=True, samesite="Strict")


def presenting(kind: type[ClientT], key: str | None) -> ClientT:
    return current_runtime().client(kind).as_visitor({"Authorization": f"Bearer {key}"} if key else {})


def _uses_tls() -> bool:
    """Behind a proxy that the settings do not name, only the browser's own Origin header tells."""
    return request.is_secure or (request.origin or "").startswith("https://")


def _end_sign_in() -> None:
    if token := remembered_key():
        with suppress(Unauthorized):
            presenting(GenerationClient, token).sign_out()
