import io
import json

import pytest
from PIL import Image
from werkzeug.test import Client

from cubemark_generation.runs.estimates import estimate
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from tests.support.fake_providers import Answer, Fault
from tests.support.puzzles import STEP, TWO_CORNERS_ANSWER, write_puzzle_suite
from tests.support.teams import Team, add_suite

SEES = Answer("Yellow and green.")


@pytest.mark.slow
def test_a_model_is_asked_once_and_a_reply_with_no_answer_is_invalid(run, reports, fake, tmp_path):
    fake.default = lambda request: Answer(TWO_CORNERS_ANSWER if "Pack" in request.user else "I give up.")

    [found] = run(write_puzzle_suite(tmp_path), tasks=["two-corners", "over-and-under"]).runs

    samples = {sample.task_id: (sample.outcome, sample.result["solved"]) for sample in reports.detail(found.id).samples}
    assert samples == {"two-corners": ("succeeded", True), "over-and-under": ("invalid", False)}
    assert len(fake.requests) == 2


@pytest.mark.slow
def test_a_build_is_sent_as_four_pictures_after_one_test_of_the_model_s_sight(run, plan, runtime, fake, tmp_path):
    suite = write_puzzle_suite(tmp_path)
    fake.script(SEES, Answer(json.dumps({"boxes": STEP.boxes})))

    calls = estimate(runtime, plan(suite, tasks=["step"])).calls
    report = run(suite, tasks=["step"])

    assert calls == report.calls == 2
    assert [part["type"] for part in fake.requests[1].user] == ["text", *["text", "image_url"] * 4]
    assert report.runs[0].succeeded == 1


def test_a_model_that_is_set_not_to_see_is_refused_before_any_call(plan, fake, tmp_path):
    blind = ModelSpec(model="openai/fake", vision=False)

    with pytest.raises(BadInput, match=r"puzzle-pictures has pictures, and .* is set not to see"):
        plan(["puzzle-quick", "puzzle-pictures"], blind)

    assert plan("puzzle-quick", blind).samples
    assert fake.requests == []


@pytest.mark.parametrize(
    "script",
    [
        [Answer("I see no picture.")],
        [Fault(400, {"error": {"message": "image_url is not supported"}}), Answer("ready")],
    ],
    ids=["drops the picture", "refuses the picture"],
)
@pytest.mark.slow
def test_a_model_that_turns_out_not_to_see_is_given_no_task_and_no_score(run, fake, tmp_path, script):
    fake.script(*script)

    report = run(write_puzzle_suite(tmp_path))

    assert "did not see a test picture" in report.stop_detail
    assert (report.runs[0].pending, len(fake.requests)) == (3, len(script))


@pytest.mark.slow
def test_a_team_can_fetch_a_task_s_pictures_but_never_its_solution(platform, tmp_path):
    add_suite(platform, write_puzzle_suite(tmp_path, private=True))
    client, operator = Client(platform), Team(platform, "operator", "admin").headers

    page = client.get("/api/v1/suites/mine/tasks?briefs=true", headers=operator)

    assert [len(task["pictures"]) for task in page.json["tasks"]] == [0, 0, 4]
    assert "solution" not in page.text
    url = page.json["tasks"][2]["pictures"][3]["url"]
    assert Image.open(io.BytesIO(client.get(url, headers=operator).data)).size == (1024, 1024)
    assert client.get(url).status_code == 401
    assert client.get(url.replace("number=4", "number=5"), headers=operator).status_code == 404
