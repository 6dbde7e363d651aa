"""The operator exchanges an admin key for a cookie."""

import re

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from cubemark_web.visitor import forget_operator, is_admin_key, remember_operator

blueprint = Blueprint("sign_in", __name__)

# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
_LOCAL_PATH = re.compile(r"(?!//)/[\w./?&=%+~-]*", re.ASCII)


@blueprint.get("/sign-in")
def show() -> str:
    return render_template("sign_in.html", destination=_destination(), refused=False)


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    key = request.form.get("key", "").strip()
    if not is_admin_key(key):
        return render_template("sign_in.html", destination=_destination(), refused=True), 403
    response = make_response(redirect(_destination(), 303))
    remember_operator(response, key)
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    response = make_response(redirect(url_for("home.show"), 303))
    forget_operator(response)
    return response


def _destination() -> str:
    wanted = request.args.get("next", "")
    return wanted if _LOCAL_PATH.fullmatch(wanted) else url_for("runs.index")
