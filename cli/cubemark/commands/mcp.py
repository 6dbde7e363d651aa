"""`cubemark mcp`."""

from contextlib import suppress
from typing import Annotated

import typer

from cubemark.extras import require_extra
from cubemark.platform import Platform
from cubemark.running import find_suite
from cubemark.terminal import command_app, note
from cubemark_generation import local as generation
from cubemark_schema.errors import Unavailable
from cubemark_schema.formats import counted

app = command_app()


@app.command()
def mcp(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="A scene suite's name, or its file.")],
    agent: Annotated[str, typer.Option(metavar="NAME", help="The name to list the results under.")],
    task: Annotated[str | None, typer.Option(metavar="ID", help="Offer only this case.")] = None,
    cost_usd: Annotated[
        float | None, typer.Option(help="Serve nothing, and record what the finished cases cost you in all.")
    ] = None,
) -> None:
    """Let a coding agent or any other MCP client build a suite's scenes. The client starts this, and talks on stdio.

    Every call is stored, so the same command goes on where the agent stopped. Each case has one attempt.

    An agent that has a shell on this machine can read the hidden requirements. To prevent that, use a server.

    Example: `cubemark mcp scene-quick --agent my-agent`
    """
    require_extra("mcp", "mcp", "`cubemark mcp`")
    with Platform() as platform:

        def update_leaderboards() -> None:
            """A client ends its server with little notice, so this cannot wait for the end."""
            with suppress(Unavailable):
                platform.update_leaderboards()

        found = find_suite(platform.runtime, suite)
        outside = generation.OutsideAgent(platform.runtime, found, agent, task, on_finish=update_leaderboards)
        label = outside.plan.runs[0].label
        if cost_usd is not None:
            note(f"Recorded the cost of {counted(outside.report_cost(cost_usd), 'finished case')} by {label}.")
            return
        note(f"Serving {found.suite.name} to {label} on stdio. An MCP client should start this command.")
        generation.serve_stdio(outside)
