"""Runs, their samples and, for the operator, each sample's prompts and replies."""

from flask import Blueprint, render_template

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_schema.errors import NotFound
from cubemark_web.choices import chosen_offset, chosen_values
from cubemark_web.visitor import api, is_operator, require_operator

blueprint = Blueprint("runs", __name__)

SAMPLES_PER_PAGE = 200


@blueprint.get("/runs")
def index() -> str:
    filters = chosen_values("suite", "model")
    offset = chosen_offset()
    page = api(GenerationClient).runs(offset=offset, **filters)
    return render_template("runs.html", page=page, filters=filters, offset=offset)


@blueprint.get("/runs/<run_id>")
def show(run_id: str) -> str:
    detail = api(GenerationClient).run(run_id)
    return render_template(
        "run.html", detail=detail, offset=chosen_offset(), size=SAMPLES_PER_PAGE, operator=is_operator()
    )


@blueprint.get("/runs/<run_id>/samples/<sample_id>")
def show_sample(run_id: str, sample_id: str) -> str:
    require_operator("Prompts and raw replies are for the operator.")
    generation = api(GenerationClient)
    detail = generation.run(run_id)
    sample = next((sample for sample in detail.samples or () if sample.id == sample_id), None)
    if sample is None:
        raise NotFound("This run has no such sample. Its page lists those that it has.")
    found = generation.attempts(sample_id)
    return render_template(
        "sample.html",
        run=detail.run,
        sample=sample,
        attempts=found.attempts,
        unanswered=found.unanswered,
        tool_results=generation.tool_results(sample_id),
    )
