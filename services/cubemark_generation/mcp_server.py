"""An outside agent's cases and tools, in the Model Context Protocol. This is the only module that needs `mcp`."""

import base64
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import anyio
import httpx
import structlog
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from cubemark_generation.runs.outside_agents import OutsideAgent
from cubemark_generation.tracks.scene.episodes import AgentObservation
from cubemark_generation.tracks.scene.tools import TOOLS
from cubemark_schema.errors import BadInput, CubemarkError
from cubemark_schema.formats import counted

log = structlog.get_logger()

INSTRUCTIONS = (
    "These tools build 3D scenes for a benchmark. Call list_cases. For each case that is not finished, call read_case, "
    "build what it asks for with the other tools, and call finish. Each case has one attempt and its own budget."
)


def serve_stdio(agent: OutsideAgent) -> None:
    """Answer one client on stdin and stdout, until it closes them."""

    async def serve() -> None:
        server = _server(agent)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(serve)


def answer_post(agent: OutsideAgent, headers: Mapping[str, str], body: bytes) -> httpx.Response:
    """Answer one request of streamable HTTP. There is no session and no stream, so any replica can take the next."""

    async def exchange() -> httpx.Response:
        manager = StreamableHTTPSessionManager(_server(agent), json_response=True, stateless=True)
        # The library speaks ASGI and the services speak WSGI, so the request is handed over in memory.
        request = httpx.Request(
            "POST", "http://cubemark/", headers=[each for each in headers.items() if _is_for_mcp(*each)], content=body
        )
        async with manager.run():
            response = await httpx.ASGITransport(manager.handle_request).handle_async_request(request)
            await response.aread()
        return response

    return anyio.run(exchange)


def _is_for_mcp(header: str, value: str) -> bool:
    return value.isascii() and header.lower().startswith(("mcp-", "accept", "content-type"))


def _server(agent: OutsideAgent) -> Server[Any]:
    # A client may send several calls without waiting, and they have to be carried out in that order.
    tools, one_at_a_time = _tools(agent), anyio.CapacityLimiter(1)

    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(_context: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if call.name not in (names := [tool.name for tool in tools]):
                raise BadInput(f"There is no tool {call.name[:80]!r}. Choose from {', '.join(names)}.")
            answer = await anyio.to_thread.run_sync(_answer, agent, call.name, call.arguments, limiter=one_at_a_time)
        except CubemarkError as error:
            answer = AgentObservation(str(error), [], failed=True)
        except Exception:
            # The library would pass on the error's text, which could quote a case's requirements.
            log.exception("an MCP call failed", tool=call.name)
            answer = AgentObservation("Cubemark failed on this call. Its log says why.", [], failed=True)
        pictures = [
            types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png") for png in answer.pictures
        ]
        return types.CallToolResult(content=[types.TextContent(text=answer.text), *pictures], is_error=answer.failed)

    return Server(
        "cubemark",
        version=version("cubemark"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _tools(agent: OutsideAgent) -> list[types.Tool]:
    def for_a_case(name: str, description: str, parameters: Mapping[str, Any]) -> types.Tool:
        case = {"type": "string", "description": "The case's id, from list_cases."}
        schema = {
            "type": "object",
            "properties": {"case": case, **parameters.get("properties", {})},
            "required": [*([] if agent.task_id else ["case"]), *parameters.get("required", [])],
        }
        return types.Tool(name=name, description=description, input_schema=schema)

    report_cost = types.Tool(
        name="report_cost",
        description="Record what all the finished cases cost. Give only a figure that you were told, never a guess.",
        input_schema={"type": "object", "properties": {"usd": {"type": "number"}}, "required": ["usd"]},
    )
    return [
        types.Tool(
            name="list_cases",
            description="Start here. List the scenes to build, and say which are finished. It uses no budget.",
            input_schema={"type": "object", "properties": {}},
        ),
        for_a_case("read_case", "Read a case's description, its budget and the scene API. It uses no budget.", {}),
        *(for_a_case(tool.name, tool.description, tool.parameters) for tool in TOOLS),
        # A team cannot run the command that takes a cost.
        *([report_cost] if agent.key else []),
    ]


def _answer(agent: OutsideAgent, tool: str, given: Mapping[str, Any] | None) -> AgentObservation:
    arguments = dict(given or {})
    case = arguments.pop("case", None)
    match tool:
        case "list_cases":
            text = "\n".join(f"{name}: {state}" for name, state in agent.cases().items())
        case "read_case":
            text = agent.briefing(case)
        case "report_cost":
            text = f"Recorded the cost of {counted(agent.report_cost(arguments.get('usd')), 'finished case')}."
        case _:
            return agent.call(case, tool, arguments)
    return AgentObservation(text, [], failed=False)
