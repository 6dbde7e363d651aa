"""The official MCP client, against the real command and the real server."""

import asyncio
import base64
import io
import json
import sys

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from cubemark.commands.mcp import mcp
from cubemark_schema.errors import CubemarkError
from tests.support.needs import ROOT
from tests.support.processes import cubemark, environment, server
from tests.support.scene_labs import BARN, SECRET, write_scene_suite
from tests.support.teams import Team, add_suite

EXAMPLE = (sys.executable, str(ROOT / "examples/mcp_agent.py"))


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)

    with pytest.raises(CubemarkError, match=r"pip install '\.\[mcp\]'"):
        mcp("scene-quick", "bot")


@pytest.mark.slow
def test_the_example_finishes_on_stdio_what_another_connection_began(home, tmp_path):
    suite = write_scene_suite(tmp_path, count=2)
    arguments = ["-m", "cubemark", "mcp", str(suite), "--agent", "demo", "--task", "yard-0"]

    async def begin():
        command = StdioServerParameters(command=sys.executable, args=arguments, env=environment(home))
        async with Client(command, mode="legacy") as client:
            calls = [("run_code", {"code": BARN}), ("screenshot", {}), ("score", {})]
            return [await client.call_tool(*call) for call in calls]

    built, looked, unknown = asyncio.run(begin())
    example = cubemark(home, suite, command=EXAMPLE)
    priced = cubemark(home, "mcp", suite, "--agent", "demo", "--cost-usd", 3)

    assert (built.is_error, looked.is_error, unknown.is_error) == (False, False, True)
    assert Image.open(io.BytesIO(base64.b64decode(looked.content[1].data))).size == (768, 432)
    assert example.returncode == priced.returncode == 0, example.stderr + priced.stderr
    assert "used 2 of" in example.stdout
    assert "Actors in the scene: 2.\nBudget left: 116 tool calls" in example.stdout
    assert SECRET not in example.stdout
    [row] = json.loads(cubemark(home, "leaderboard", "yards", "--json").stdout)["rows"]
    assert (row["model"], row["coverage"], row["cost_per_task_usd"]) == ("demo (outside agent)", 1, 1.5)


@pytest.mark.slow
def test_the_example_builds_a_private_suite_on_a_server(home, platform, tmp_path):
    add_suite(platform, write_scene_suite(tmp_path, private=True))
    team = Team(platform, "Acme", agents=1, private_suites=["yards"])

    with server(home, "--no-demo") as address:
        example = cubemark(home, f"{address}/mcp/yards?agent=demo", command=EXAMPLE, CUBEMARK_API_KEY=team.key)

    assert example.returncode == 0, example.stderr
    assert "[image]" in example.stdout
    assert SECRET not in example.stdout
    [run] = team.get("/api/v1/runs").json["runs"]
    assert (run["model"], run["provenance"], run["succeeded"]) == ("demo (outside agent, by Acme)", "rescored", 1)
