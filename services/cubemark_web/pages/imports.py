"""Trying a model elsewhere, and viewing what it built. The page's script calls the API itself."""

from typing import get_args

from flask import Blueprint, render_template, request

from cubemark_schema.voxel import PaletteName

blueprint = Blueprint("imports", __name__)


@blueprint.get("/import")
def show() -> str:
    return render_template("import.html", given=request.args, palettes=get_args(PaletteName))
