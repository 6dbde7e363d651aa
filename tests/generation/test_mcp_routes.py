import pytest
from werkzeug.test import Client

from cubemark_generation import mcp_routes
from cubemark_runtime.auth.rate_limits import Limit
from tests.support.scene_labs import write_scene_suite
from tests.support.teams import Team, add_suite

HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-06-18"}


@pytest.fixture
def team(platform, tmp_path):
    add_suite(platform, write_scene_suite(tmp_path, private=True))
    return Team(platform, "Acme", agents=1, private_suites=["yards"])


def call(team, tool, path="/mcp/yards?agent=bot&task=yard-0", **arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return team.post(path, HEADERS, json=message)


def text(response):
    return response.json["result"]["content"][0]["text"]


def test_a_client_of_the_older_protocol_shakes_hands_and_gets_no_session(team):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    path = "/mcp/yards?agent=bot"

    answer = team.post(path, HEADERS, json={"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})

    assert "list_cases" in answer.json["result"]["instructions"]
    assert "Mcp-Session-Id" not in answer.headers
    assert team.post(path, HEADERS, json={"jsonrpc": "2.0", "method": "notifications/initialized"}).status_code == 202
    assert team.get(path).status_code == 405
    assert team.get("/api/v1/runs").json["runs"] == []


def test_teams_that_choose_one_name_have_a_budget_and_a_cost_each(platform, team):
    other = Team(platform, "Other", agents=1, private_suites=["yards"])

    assert ["119 tool calls" in text(call(each, "measure")) for each in (team, other, team)] == [True, True, False]
    call(team, "finish")
    assert "1 finished case" in text(call(team, "report_cost", usd=2))

    assert {run["model"]: run["cost_usd"] for run in team.get("/api/v1/runs").json["runs"]} == {
        "bot (outside agent, by Acme)": 2,
        "bot (outside agent, by Other)": None,
    }


def test_a_key_reaches_only_its_own_suites_with_only_as_many_agents_as_it_may(platform, team):
    call(team, "measure")

    assert Client(platform).post("/mcp/scene-quick?agent=bot").status_code == 401
    for refused, status, cure in [
        (call(Team(platform, "Stranger", agents=1), "list_cases"), 403, "--suite yards"),
        (call(Team(platform, "New", private_suites=["yards"]), "list_cases"), 403, "--agents 1"),
        (call(team, "list_cases", "/mcp/yards?agent=second"), 403, "--agents 2"),
        (call(team, "list_cases", "/mcp/yards"), 422, "?agent=NAME"),
        (call(team, "list_cases", "/mcp/yards.yaml?agent=bot"), 404, "no suite"),
        (call(team, "run_code", code="x" * 2_000_000), 413, "limit"),
    ]:
        assert (refused.status_code, cure in refused.json["detail"]) == (status, True), refused.json
    assert team.post("/mcp/yards?agent=bot", HEADERS, data="{", content_type="application/json").status_code == 400


def test_a_team_that_asks_too_often_is_told_to_wait(team, monkeypatch):
    monkeypatch.setattr(mcp_routes, "REQUEST_LIMIT", Limit("MCP requests", count=1, seconds=600))

    assert [call(team, "list_cases").status_code for _ in range(2)] == [200, 429]
