"""The routes that every scored track shares."""

from flask import Response
from pydantic import Field

from cubemark_runtime.auth.access import require_key
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.http.paging import respond_with_page
from cubemark_runtime.http.service import current_runtime, public_api
from cubemark_schema.paging import Paging
from cubemark_schema.suites import Suite, SuiteList
from cubemark_scoring.store import Store

api = public_api("results", __name__)


class ModelQuery(Paging):
    model: str = Field(description="A model's label, as leaderboards give it.")


@api.get("/results/suites", responses={200: SuiteList})
def list_scored_suites(query: ModelQuery) -> Response:
    """List the scored suites on which a model may stand

    Those under whose conditions it has a result. Their leaderboards say how much of each it has covered.
    """
    runtime = current_runtime()
    entered = Store(runtime.database).conditions_of(query.model)
    suites = runtime.client(GenerationClient).suites()
    whole = SuiteList(suites=[suite for suite in suites if suite.conditions_hash in entered])
    return respond_with_page(whole, "suites", query)


def guard_tasks(suite: Suite) -> None:
    """Call before showing anything finer than an aggregate, or even whether a task exists."""
    if suite.private:
        require_key("admin")
