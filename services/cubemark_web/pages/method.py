"""How each number is made, and its limits."""

from flask import Blueprint, render_template

blueprint = Blueprint("method", __name__)


@blueprint.get("/method")
def show() -> str:
    return render_template("method.html")
