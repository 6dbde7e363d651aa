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
    return api_with_key(kind, sign_in_token() if is_operator() else None)


def is_operator() -> bool:
    """Asks the API once in each request, so a sign-in that has ended leaves a plain visitor at once."""
    if "is_operator" not in g:
        g.is_operator = False
        if token := sign_in_token():
            with suppress(Unauthorized, Forbidden):
                api_with_key(GenerationClient, token).whoami()
                g.is_operator = True
    return bool(g.is_operator)


def require_operator(refusal: str) -> None:
    if not is_operator():
        raise Unauthorized(f"{refusal} Sign in with an admin key.")


def could_be_key(text: str) -> bool:
    """Whether text from a form is safe to send as a key, in a header."""
    return text.isascii() and text.isprintable() and 0 < len(text) <= 256


def sign_in_token() -> str | None:
    """The sign-in token in the visitor's cookie. The sign-in may have ended since."""
    sealed = request.cookies.get(COOKIE)
    content = current_runtime().web_sealer.open(_PURPOSE, sealed) if sealed else None
    return content.decode() if content else None


def sign_in(response: Response, key: str) -> bool:
    """Exchange an `admin` key for a token in a cookie. For any other key, change nothing and return False."""
    if not could_be_key(key):
        return False
    try:
        token = api_with_key(GenerationClient, key).sign_in().token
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


def api_with_key(kind: type[ClientT], key: str | None) -> ClientT:
    return current_runtime().client(kind).as_visitor({"Authorization": f"Bearer {key}"} if key else {})


def _uses_tls() -> bool:
    """Behind a proxy that the settings do not name, only the browser's own Origin header tells."""
    return request.is_secure or (request.origin or "").startswith("https://")


def _end_sign_in() -> None:
    if token := sign_in_token():
        with suppress(Unauthorized):
            api_with_key(GenerationClient, token).sign_out()
