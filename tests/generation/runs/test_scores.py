"""A run says what its samples scored, and what an agent's tools told it."""

import pytest
from werkzeug.test import Client

from cubemark_generation.runs.tool_results import tool_results
from tests.support.billing_server import SUITE, right
from tests.support.fake_providers import Answer


def test_a_run_has_its_leaderboards_score_and_keeps_its_own_once_it_is_replaced(run, platform, fake):
    client = Client(platform)
    fake.default = lambda request: right(request) if len(request.user) % 2 else Answer("I cannot tell.")
    [old] = run(SUITE, limit=12).runs
    [row] = client.get(f"/api/v1/leaderboards/grid?suite={SUITE}").json["rows"]
    fake.default = right
    [new] = run(SUITE, limit=12, fresh=True).runs

    shown = client.get(f"/api/v1/runs/{old.id}").json
    assert 0 < old.score == row["score"] == shown["run"]["score"] < new.score == 1
    assert [sample["score"] for sample in shown["samples"]] == [
        each["outcome"] == "succeeded" for each in shown["samples"]
    ]
    assert "Exact match" in client.get(f"/runs/{old.id}").text


@pytest.mark.slow
def test_each_tools_result_is_read_back_with_its_picture(run, runtime, reports, fake):
    calls = [("run_code", {"code": "console.log(6 * 7)"}), ("no_such_tool", {}), ("screenshot", {})]
    fake.script(
        Answer("", calls=(("report", {"word": "ready"}),)),
        Answer("Yellow and green."),
        Answer("", calls=tuple(calls)),
        Answer("", calls=(("finish", {}),)),
    )
    [found] = run("scene-quick", limit=1).runs
    [sample], sent = reports.detail(found.id).samples, len(fake.requests)

    results = tool_results(runtime, sample.id)

    told = [message["content"] for message in fake.requests[-1].body["messages"] if message["role"] == "tool"]
    assert [(result.attempt, len(result.pictures)) for result in results] == [(1, 0), (1, 0), (1, 1), (2, 0)]
    assert [result.text for result in results[:2]] == told[:2]
    assert (len(fake.requests), found.score_name) == (sent, "Layout")
