"""What every track must bring, and that one which brings only that works everywhere."""

import json
import subprocess
import sys
import time
from pkgutil import resolve_name

import httpx
import pytest

import cubemark_web
from cubemark_generation.tracks import generation_part
from cubemark_generation.tracks.base import GenerationPart
from cubemark_schema.boards import ScoredBoard
from cubemark_schema.tracks import TRACKS, Track
from cubemark_scoring.board_rules import BoardRules
from cubemark_scoring.track_parts import scoring_part
from tests.support.needs import ROOT
from tests.support.processes import environment, server
from tests.web.test_pages import text_of

TOY_COMMAND = (sys.executable, "-m", "tests.toy_track")
SCOPES = ("submit", "admin")


def lacks(track):
    """Each is a sentence that says what to add."""
    if not isinstance(track.part("generation"), GenerationPart):
        return [f"Add cubemark_generation/tracks/{track.name}/track.py, with a GenerationPart named PART."]
    suites = {each.suite.name: each.suite for each in generation_part(track.name).built_in_suites()}
    scoring, facets = scoring_part(track.name), {facet.key for facet in track.facets}
    has_rule = track.part("rule") is not None
    add_rule = f"Add cubemark_tracks/{track.name}/track.py, with a ScoringRule named PART"
    needs = {
        "Give it a `score`, or make it `rated`.": track.score or track.rated,
        "Build in its main and quick suites.": {track.main_suite, track.quick_suite} <= suites.keys(),
        "Let mock/good answer every suite.": all(
            "good" in generation_part(track.name).mock_names(suite) for suite in suites.values()
        ),
        f"{add_rule}, or give its ScoringPart `submissions`.": has_rule or scoring.submissions,
        f"{add_rule}, or give its ScoringPart `boards`.": has_rule or not track.score or scoring.boards != BoardRules,
        "Declare every facet that a breakdown names.": {key for keys in track.breakdowns for key in keys} <= facets,
        "Let `board_shape` name a ScoredBoard.": issubclass(resolve_name(track.board_shape), ScoredBoard),
        f"Add templates/tracks/{track.name}/method.html, which says how its numbers are made.": (
            ROOT / cubemark_web.__path__[0] / "templates" / "tracks" / track.name / "method.html"
        ).exists(),
    }
    return [sentence for sentence, is_met in needs.items() if not is_met]


@pytest.mark.parametrize("name", TRACKS)
def test_a_track_lacks_nothing(name):
    assert lacks(TRACKS[name]) == []


def test_a_track_that_is_only_declared_is_told_what_to_add():
    (sentence,) = lacks(Track("maze", "Maze", "A model finds the way out.", "maze-main", "maze-quick"))

    assert "cubemark_generation/tracks/maze/track.py" in sentence


@pytest.mark.parametrize(
    "track", [track for track in TRACKS.values() if track.part("rule")], ids=lambda each: each.name
)
def test_a_rule_gives_mock_good_full_marks_and_nonsense_none(track):
    rule, part = track.part("rule"), generation_part(track.name)
    found = next(each for each in part.built_in_suites() if each.suite.name == track.quick_suite).load()
    task = found.tasks[-1]

    good, *useless = (
        rule.check(task, reply, False)
        for reply in (part.mock_reply("good", found.suite.conditions, task), None, "", "{[" * 999)
    )

    assert (rule.figures(good.result.model_dump())["score"], good.failure, good.reason) == (1, None, None)
    assert [(rule.figures(each.result.model_dump())["score"], bool(each.failure)) for each in useless] == [
        (0, True)
    ] * 3
    assert rule.place(task).facets.keys() <= {facet.key for facet in track.facets}


@pytest.mark.slow
def test_a_toy_track_is_run_submitted_ranked_compared_and_shown_through_its_declaration_alone(home, tmp_path):
    def toy(*arguments, **variables):
        variables = environment(home, PYTHONPATH=str(ROOT), **variables)
        done = subprocess.run([*TOY_COMMAND, *arguments], env=variables, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / "own.yaml").write_text("track: toy\nboxes: [[7, 7, 7]]\n")
    toy("run", "toy-main", "own.yaml", "--model", "mock/good", "--model", "mock/flat")
    team, admin = (toy("keys", "create", "lab", "--scope", scope).strip() for scope in SCOPES)
    with (
        server(home, "--no-demo", command=TOY_COMMAND, PYTHONPATH=str(ROOT)) as address,
        httpx.Client(base_url=address, timeout=60) as site,
    ):
        tasks = site.get("/api/v1/suites/toy-main/tasks").json()["tasks"]
        answers = "".join(json.dumps({"id": task["id"], "response": "It is 12."}) + "\n" for task in tasks)
        (tmp_path / "answers.jsonl").write_text(answers)
        sending = ("answers.jsonl", "--suite", "toy-main", "--model", "twelve", "--publish", "--json")
        sent = json.loads(toy("submit", *sending, "--server", address, CUBEMARK_API_KEY=team))
        review = {"json": {"decision": "approve"}, "headers": {"Authorization": f"Bearer {admin}"}}
        site.post(f"/api/v1/submissions/{sent['id']}/review", **review).raise_for_status()
        for _ in range(300):
            if len(rows := site.get("/api/v1/leaderboards/toy").json()["rows"]) == 3:
                break
            time.sleep(0.1)
        paths = (
            "/",
            "/leaderboard?track=toy",
            "/models/mock/flat",
            "/comparison?a=mock/good&b=mock/flat",
            sent["page"],
        )
        front, board, model, comparison, submission = (text_of(site.get(path).raise_for_status()) for path in paths)

    assert [(row["model"], row["rank"], row["score"], row["measures"]) for row in rows[:2]] == [
        ("mock/good", None, 1, {"closeness": 1}),
        ("mock/flat", None, 0.5, {"closeness": 0.75}),
    ]
    assert (rows[2]["model"], rows[2]["rank"], rows[2]["score"]) == ("twelve (by lab)", 1, 3 / 16)
    assert "A model counts the blocks in a box. Counted right on toy-main" in front
    assert "Counted right 95% interval 0% 50% 100% 1 high 2 high Closeness" in board
    assert "Toy Counted right 50.0%" in model
    assert "toy-main : mock/good is better" in comparison
    assert "18.8%" in submission
    assert "| 1 | twelve (by lab) (rescored) | 18.8% (" in toy("leaderboard", "toy-main", "--format", "markdown")
    assert "own: cannot tell" in toy("compare", "mock/good", "mock/flat")
