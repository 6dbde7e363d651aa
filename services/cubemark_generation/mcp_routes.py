"""MCP over streamable HTTP, for a team's agent. It is JSON-RPC, so it is no part of the OpenAPI document."""

from importlib.util import find_spec

from flask import Blueprint, Response, request

from cubemark_generation.runs.outside_agents import OutsideAgent
from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_runtime.auth.access import require_key
from cubemark_runtime.auth.keys import check_allowed
from cubemark_runtime.auth.rate_limits import Limit
from cubemark_runtime.http.service import current_runtime
from cubemark_schema.errors import BadInput, Unavailable

REQUEST_LIMIT = Limit("MCP requests", count=300, seconds=60)
"""For each team."""

blueprint = Blueprint("mcp", __name__)


@blueprint.post("/mcp/<suite>")
def answer_agent(suite: str) -> Response:
    key, runtime = require_key("submit"), current_runtime()
    runtime.limiter.spend(REQUEST_LIMIT, key.name)
    catalog = SuiteCatalog(runtime.database)
    check_allowed(key, catalog.describe(suite))
    if not (name := request.args.get("agent")):
        raise BadInput("Add ?agent=NAME to the address. The results are listed under that name.")
    agent = OutsideAgent(runtime, catalog.get(suite), name, request.args.get("task"), key)
    if find_spec("mcp") is None:
        raise Unavailable("This server lacks the `mcp` extra. Its operator adds it with `pip install '.[mcp]'`.")
    from cubemark_generation.mcp_server import answer_post

    answer = answer_post(agent, dict(request.headers), request.get_data())
    return Response(answer.content, answer.status_code, mimetype="application/json")
