import base64
import csv
import io
import json
import re

import pytest
from werkzeug.test import Client

import cubemark
from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.tracks.puzzle.track import mock_reply
from tests.support.grid_labs import run_models
from tests.support.puzzles import TWO_CORNERS_ANSWER, write_generated_suite, write_puzzle_suite
from tests.support.teams import Team, add_suite, lines, work

BOARD = "/api/v1/leaderboards/puzzle"


@pytest.fixture
def ladder(platform, tmp_path):
    """A team has solved pack up to level 1 and pipes up to level 2, of three levels with two puzzles each."""
    path = write_generated_suite(tmp_path, "ladder", levels=(1, 2, 3), count=2)
    found, team = add_suite(platform, path), Team(platform, "acme")
    solved = ("pack-1", "pipes-1", "pipes-2")
    answers = [
        {"id": task.id, "response": mock_reply("good", {}, task) if task.id.startswith(solved) else "No idea."}
        for task in read_suite_file(path).tasks
    ]
    team.publish(team.finish(found, answers, model="climber"), Team(platform, "operator", "admin"))
    run_models(platform, path, "mock/greedy")
    work(platform)
    return Client(platform)


def test_a_board_gives_the_share_solved_the_curves_the_half_solved_levels_and_the_baselines(ladder):
    board = ladder.get(f"{BOARD}?suite=ladder").json

    row, mock = (next(row for row in board["rows"] if name in row["model"]) for name in ("climber", "greedy"))
    assert (row["rank"], row["score"], row["measures"], row["failure_rate"]) == (1, 0.5, {"partial": 0.5}, 0.5)
    assert row["lower"] < 0.5 < row["upper"]
    assert [each["score"] for each in row["slices"] if "level" in each["facets"]] == [1, 0, 0, 1, 1, 0]
    assert row["half_solved"] == {"pack": {"level": 1.5, "bound": None}, "pipes": {"level": 2.5, "bound": None}}
    greedy, empty = board["baselines"]
    assert (greedy["slices"], greedy["measures"]) == (mock["slices"], mock["measures"])
    assert (empty["score"], empty["rank"], empty["half_solved"]["pack"]) == (0, None, {"level": 1, "bound": "below"})

    table = csv.DictReader(io.StringIO(ladder.get(f"{BOARD}.csv?suite=ladder").text))
    assert next(each for each in table if "climber" in each["model"])["half_solved_pipes"] == "2.5"
    page = ladder.get("/leaderboard?suite=ladder").text
    assert "greedy baseline" in page
    assert "climber (by acme), level 2: 100% of 2" in page


@pytest.mark.slow
def test_a_puzzle_s_answers_come_with_their_faults_and_never_with_the_planted_solution(ladder):
    tallies = ladder.get("/api/v1/results/puzzle?suite=ladder").json["puzzles"]
    found = ladder.get("/api/v1/results/puzzle/answers?suite=ladder&task=pipes-3-1").json

    assert [(each["solved"], each["answers"]) for each in tallies if each["family"] == "pack"][1:3] == [(1, 1), (0, 1)]
    assert found["puzzle"]["solution"] is None
    assert [each["result"]["faults"][-1]["kind"] for each in found["answers"]] == ["unreadable", "gap"]
    page = ladder.get("/puzzle/answers?suite=ladder&task=pipes-3-1").text
    assert found["answers"][1]["result"]["faults"][-1]["message"] in page


@pytest.mark.slow
def test_a_private_suite_shows_its_totals_and_no_puzzle(platform, tmp_path):
    found = add_suite(platform, write_puzzle_suite(tmp_path, private=True))
    run_models(platform, "mine", "mock/good")
    work(platform)
    visitor, operator = Client(platform), Team(platform, "operator", "admin")

    sent = operator.finish(found, [{"id": "two-corners", "response": TWO_CORNERS_ANSWER}], model="one")

    assert sent["score"] == pytest.approx(1 / 3)
    [row] = visitor.get(f"{BOARD}?suite=mine").json["rows"]
    assert (row["score"], row["half_solved"]) == (1, {})
    assert visitor.get("/leaderboard?suite=mine").status_code == 200
    for path in ("/api/v1/results/puzzle", "/api/v1/results/puzzle/answers", "/puzzle/answers"):
        assert visitor.get(f"{path}?suite=mine&task=step").status_code == 401
    assert visitor.get("/puzzle?suite=mine").status_code == 404
    assert operator.get("/api/v1/results/puzzle/answers?suite=mine&task=step").json["answers"][0]["result"]["solved"]


@pytest.mark.slow
def test_a_private_puzzle_s_page_holds_its_pictures_for_the_operator_alone(platform, tmp_path):
    add_suite(platform, write_puzzle_suite(tmp_path, private=True))
    browser, operator = Client(platform), Team(platform, "operator", "admin")
    page, picture = "/puzzle/answers?suite=mine&task=step", "/api/v1/suites/mine/picture?task=step&number="

    assert [browser.get(path).status_code for path in (page, f"{picture}1")] == [401, 401]
    browser.post("/sign-in", data={"key": operator.key})
    shown = browser.get(page)

    held = [base64.b64decode(text) for text in re.findall(r'src="data:image/png;base64,([^"]+)"', shown.text)]
    assert held == [operator.get(f"{picture}{number}").data for number in (1, 2, 3, 4)]
    assert shown.headers["Cache-Control"] == "no-store"


@pytest.mark.slow
def test_a_submission_s_receipt_is_verified_from_its_answers_with_no_server(platform, tmp_path):
    suite, answers, receipt = write_puzzle_suite(tmp_path), tmp_path / "answers.jsonl", tmp_path / "receipt.json"
    found, team = add_suite(platform, suite), Team(platform, "acme")
    answers.write_bytes(lines([{"id": "two-corners", "response": TWO_CORNERS_ANSWER}, {"id": "step", "response": "?"}]))
    receipt.write_text(json.dumps(team.receipt(team.finish(found, answers.read_bytes()))))

    checked = cubemark.verify(receipt, file=answers, suite_file=suite)

    assert (checked.verified, checked.score) == (True, pytest.approx(1 / 3))
