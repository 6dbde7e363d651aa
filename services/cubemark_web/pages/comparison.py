"""Whether one model is better than another, on the tasks that both have."""

from flask import Blueprint, render_template, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.display import comparisons
from cubemark_schema.errors import BadInput, NotFound
from cubemark_web.visitor import api

blueprint = Blueprint("comparison", __name__)


@blueprint.get("/comparison")
def show() -> tuple[str, int]:
    a, b, suite, judge = (request.args.get(key, "").strip() for key in ("a", "b", "suite", "judge"))
    comparison = error = None
    if a and b:
        try:
            comparison = api(ScoringClient).compare(a, b, suite or None, judge or None)
        except (BadInput, NotFound) as refusal:
            error = refusal
    generation = api(GenerationClient)
    page = render_template(
        "comparison.html",
        chosen={"a": a, "b": b, "suite": suite, "judge": judge},
        models=sorted({run.model for run in generation.runs().runs}),
        suites=[each.name for each in generation.suites()],
        comparison=comparison,
        error=error,
        words=comparisons,
    )
    return page, error.status if error else 200
