"""The routes that check an `admin` key, and sign a browser in and out."""

from flask import Response, request

from cubemark_runtime.auth.access import require_key
from cubemark_runtime.auth.keys import Keys
from cubemark_runtime.http.service import NEEDS_ADMIN_KEY, current_runtime, public_api, respond
from cubemark_schema.keys import Key, SignIn

api = public_api("operator", __name__)


@api.get("/operator", responses={200: Key}, security=NEEDS_ADMIN_KEY)
def show_operator() -> Response:
    """Check an `admin` key"""
    return respond(require_key("admin"))


@api.post("/operator/sign-in", responses={201: SignIn}, security=NEEDS_ADMIN_KEY)
def sign_in() -> Response:
    """Exchange an `admin` key for a token that lasts 12 hours

    The site keeps this token in the operator's cookie, so that no browser holds the key itself.
    """
    response = respond(Keys(current_runtime().database).sign_in(request.headers.get("Authorization")), 201)
    response.headers["Cache-Control"] = "no-store"
    return response


@api.post("/operator/sign-out", responses={200: Key}, security=NEEDS_ADMIN_KEY)
def sign_out() -> Response:
    """End the sign-in whose token is sent"""
    return respond(Keys(current_runtime().database).sign_out(request.headers.get("Authorization")))
