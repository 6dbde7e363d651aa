"""Up to four models' builds of one prompt, side by side. The address holds the whole choice, so it can be shared."""

from flask import Blueprint, render_template, request

from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.entries import BuiltPrompt, EntryQuery, NamedEntry
from cubemark_schema.errors import BadInput, NotFound
from cubemark_web.choices import chosen_arena_suite
from cubemark_web.visitor import api

blueprint = Blueprint("compare", __name__)

MOST_MODELS = 4


@blueprint.get("/compare")
def show() -> str:
    voting = api(VotingClient)
    suite, names = chosen_arena_suite(voting.arena_suites(), lambda other: other.entrant_count > 0)
    prompts = voting.prompts(suite.name) if suite else []
    if suite is None or not prompts:
        return render_template("no_builds.html", heading="Compare builds", suite=suite, names=names)
    prompt = _chosen_prompt(prompts)
    entries = _entry_by_model(voting, suite.name, prompt.task_id)
    entrants = [row.model for row in voting.leaderboard(suite.name).rows]
    built = [model for model, entry in entries.items() if entry.build_id]
    models = _chosen_models(entrants) or (built or prompt.withheld_models)[:MOST_MODELS]
    return render_template(
        "compare.html",
        suite=suite,
        names=names,
        prompts=prompts,
        prompt=prompt,
        entrants=entrants,
        panes={model: entries.get(model) for model in models},
        most_models=MOST_MODELS,
    )


def _chosen_prompt(prompts: list[BuiltPrompt]) -> BuiltPrompt:
    if not (task_id := request.args.get("task")):
        return max(prompts, key=lambda prompt: prompt.build_count)
    if found := next((prompt for prompt in prompts if prompt.task_id == task_id), None):
        return found
    raise NotFound(f"This suite has no builds of a prompt named {task_id[:80]!r}. The gallery shows those that it has.")


def _chosen_models(entrants: list[str]) -> list[str]:
    models = list(dict.fromkeys(filter(None, request.args.getlist("model"))))
    if len(models) > MOST_MODELS:
        raise BadInput(f"At most {MOST_MODELS} models can be compared at once. Take some out of the address.")
    if unknown := [model for model in models if model not in entrants]:
        raise NotFound(f"This suite has no entrant named {unknown[0][:80]!r}. Its leaderboard lists them.")
    return models


def _entry_by_model(voting: VotingClient, suite: str, task_id: str) -> dict[str, NamedEntry]:
    """Best model first. Of a model's repeats, the first that has a build."""
    chosen: dict[str, NamedEntry] = {}
    query = EntryQuery(suite=suite, task=task_id, limit=500)
    while True:
        page = voting.entries(query)
        for entry in page.entries:
            if entry.model not in chosen or not chosen[entry.model].build_id:
                chosen[entry.model] = entry
        if not page.next:
            return chosen
        query = query.model_copy(update={"offset": query.offset + query.limit})
