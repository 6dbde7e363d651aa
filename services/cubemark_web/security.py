"""What a browser may do with our pages, and what other sites may not."""

from flask import Response, request

from cubemark_schema.errors import Forbidden

CONTENT_SECURITY_POLICY = "; ".join(
    (
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data:",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    )
)


def refuse_foreign_forms() -> None:
    """Browsers say where a request began. Other clients carry nobody's cookie, so they need no check."""
    if request.method != "POST":
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        foreign = site not in ("same-origin", "none")
    else:
        # Over plain HTTP, browsers send only the origin.
        foreign = request.origin is not None and request.origin.partition("://")[2] != request.host
    if foreign:
        raise Forbidden("This form was sent from another site. Open the page here, and send it again.")


def add_security_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Opener-Policy"] = "same-origin"
    # A page may hold what only the operator can see.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
