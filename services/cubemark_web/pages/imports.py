"""Trying a model elsewhere, and viewing what it built. The page's script calls the API itself."""

from collections.abc import Mapping
from typing import get_args

from flask import Blueprint, render_template, request

from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.base import checked
from cubemark_schema.voxel.builds import PaletteName
from cubemark_schema.voxel.imports import MAX_IMPORT_BYTES, MAX_PROMPT_CHARACTERS, InstructionsRequest
from cubemark_web.visitor import api

blueprint = Blueprint("imports", __name__)

EXAMPLE_PROMPT = "A lighthouse on a rocky shore, with the keeper's cottage beside it."


@blueprint.get("/import")
def show() -> str:
    """The form starts from a `suite` and `task`, or from a `prompt`, `grid` and `palette`."""
    given = {"prompt": EXAMPLE_PROMPT, **_of_task(), **request.args.to_dict()}
    start = {name: given[name] for name in InstructionsRequest.model_fields if given.get(name)}
    return render_template(
        "import.html",
        start=checked(InstructionsRequest, **start),
        palettes=get_args(PaletteName),
        max_bytes=MAX_IMPORT_BYTES,
        max_prompt=MAX_PROMPT_CHARACTERS,
    )


def _of_task() -> Mapping[str, object]:
    if not (name := request.args.get("suite")):
        return {}
    suite = api(GenerationClient).describe(name)
    # The section's links name a suite but no task, and that suite may be a private one, whose prompts are not listed.
    prompts = api(VotingClient).prompts(suite.name) if "task" in request.args else []
    prompt = next((each.prompt for each in prompts if each.task_id == request.args["task"]), EXAMPLE_PROMPT)
    return {**suite.conditions, "prompt": prompt}
