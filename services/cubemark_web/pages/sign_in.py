"""The operator exchanges an admin key for a cookie, and goes back to what they were doing."""

import re
from http import HTTPStatus

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from cubemark_web import visitor

blueprint = Blueprint("sign_in", __name__)

# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
_LOCAL_ADDRESS = re.compile(r"(?!//)/[^\\\x00-\x1f\x7f]*")


@blueprint.get("/sign-in")
def show() -> str:
    return _form(_destination())


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    """With `resend`, the reply is a 307, so the browser posts the waiting form's fields again to their own address."""
    resend = "resend" in request.form
    response = make_response(
        redirect(_destination(), HTTPStatus.TEMPORARY_REDIRECT if resend else HTTPStatus.SEE_OTHER)
    )
    if not visitor.sign_in(response, request.form.get("key", "").strip()):
        return _form(_destination(), resend=resend, refused=True), HTTPStatus.FORBIDDEN
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    response = make_response(redirect(url_for("home.show"), HTTPStatus.SEE_OTHER))
    visitor.sign_out(response)
    return response


@blueprint.app_template_global()
def sign_in_url() -> str:
    """The sign-in page's address, such that signing in leads back to the present page."""
    return url_for("sign_in.show", next=_destination() if request.blueprint == blueprint.name else _present_address())


def resend_page() -> str:
    """The page for a form that was posted after its sign-in ended. It keeps the fields, to send them on."""
    return _form(_present_address(), resend=True)


def _form(destination: str, *, resend: bool = False, refused: bool = False) -> str:
    held = [(name, value) for name, value in request.form.items(multi=True) if name not in ("key", "resend")]
    return render_template("sign_in.html", destination=destination, resend=resend, held=held, refused=refused)


def _present_address() -> str:
    return "/" + request.url.removeprefix(request.root_url)


def _destination() -> str:
    wanted = request.args.get("next", "")
    return wanted if _LOCAL_ADDRESS.fullmatch(wanted) else url_for("runs.index")
