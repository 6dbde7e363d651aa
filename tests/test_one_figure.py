"""The page, the command, its Markdown, LaTeX and CSV, and the JSON give the same figures for every track."""

import csv
import io
import json
import re
from decimal import ROUND_HALF_UP, Decimal

import pytest
from typer.testing import CliRunner
from werkzeug.test import Client

import cubemark
from cubemark.commands.leaderboard import app
from cubemark.display.tables import print_table
from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs
from cubemark_generation.local import Runner, Watcher
from cubemark_generation.tracks import generation_part
from cubemark_schema import formats
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import RunOptions
from cubemark_schema.tables import Column, Row, Table
from cubemark_schema.tracks import TRACKS
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.scene_labs import BUILDER, write_scene_suite
from tests.support.scenes import scripted_judge
from tests.web.test_pages import text_of

ODD_NAME = r"=a_b|c 100% & <i>\x"


@pytest.fixture(autouse=True)
def _at_home(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.chdir(tmp_path)


def run(home, suite, model, environ=(), **options):
    with Platform({"CUBEMARK_HOME": str(home), **dict(environ)}) as platform:
        plan = plan_runs(platform.runtime, [suite], [model], RunOptions(**options))
        carry_out(platform, Runner(platform.runtime, plan), Watcher())


def printed(suite, *flags):
    result = CliRunner().invoke(app, [suite, *flags], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def as_in_print(value, unit):
    """Worked out apart from the product's own formats."""
    if unit == "%" and value in (0, 1):
        return f"{value:.0%}"
    exact = Decimal(repr(round(value, 10))) * (100 if unit == "%" else 1)
    step = Decimal({"%": "0.1", "score": "0.001", "rating": "1"}[unit])
    return str(exact.quantize(step, ROUND_HALF_UP)) + "%" * (unit == "%")


def agreed_rows(platform, track, suite, unit, keys):
    """Asserts that every view has each row's figures in the order of `keys`, and returns the rows."""
    site = Client(platform)
    board = json.loads(printed(suite, "--json"))
    page = site.get(f"/leaderboard?suite={suite}")
    views = {
        "page": text_of(page),
        "terminal": printed(suite),
        "markdown": printed(suite, "--format", "markdown").replace("\\", ""),
        "latex": printed(suite, "--format", "latex").replace("\\", ""),
    }
    download = site.get(f"{TRACKS[track].board_path}.csv?suite={suite}").text

    assert site.get(f"{TRACKS[track].board_path}?suite={suite}").json["rows"] == board["rows"]
    assert printed(suite, "--format", "csv") == download
    for row, line in zip(board["rows"], csv.DictReader(io.StringIO(download)), strict=True):
        values = [row.get(key, row.get("measures", {}).get(key)) for key in keys]
        assert [float(line[key]) if line[key] else None for key in keys] == values
        figures = [re.escape(as_in_print(value, unit)) for value in values if value is not None]
        for name, text in views.items():
            assert re.search(r"(?<![\d.])" + r".{0,200}?(?<![\d.])".join(figures), text, re.DOTALL), (name, figures)
    return board["rows"]


def test_a_sixteenth_rounds_the_same_way_everywhere(platform, home):
    suite = cubemark.load_suite("grid-quick")
    known = [task for task in suite if task.counted][:6]
    answers = {task.messages[0]["content"]: suite.stored_task(task.id) for task in known}

    def reply(request):
        task = answers.get(request.user)
        return Answer(generation_part("grid").mock_reply("good", {}, task) if task else "No idea.")

    with FakeProvider(reply) as fake:
        run(home, "grid-quick", ModelSpec(model="openai/fake", label=ODD_NAME), {"OPENAI_BASE_URL": fake.url})

    (row,) = agreed_rows(platform, "grid", "grid-quick", "%", ["score"])
    assert as_in_print(row["score"], "%") == "6.3%"
    latex = printed("grid-quick", "--format", "latex")
    assert r"=a\_b\textbar{}c 100\% \& \textless{}i\textgreater{}\textbackslash{}x" in latex
    assert r"| =a\_b\|c 100% \& \<i\>\\x (official) |" in printed("grid-quick", "--format", "markdown")
    assert f"\n'{ODD_NAME}," in printed("grid-quick", "--format", "csv")
    assert json.loads(printed("grid-quick", "--provenance", "rescored", "--json"))["rows"] == []


@pytest.mark.parametrize(
    "track", [track for track in TRACKS.values() if track.part("rule")], ids=lambda each: each.name
)
def test_a_track_that_is_scored_by_a_rule(platform, home, track):
    run(home, track.quick_suite, "mock/good", limit=6)

    assert agreed_rows(platform, track.name, track.quick_suite, "%", ["score"])[0]["score"] == 1


def test_ratings(platform, home):
    for model in ("mock/good", "mock/plain"):
        run(home, "voxel-64", model, limit=1)
    voter = Client(platform)
    token = voter.get("/api/v1/arena/matchup?suite=voxel-64").json["token"]
    voter.post("/api/v1/arena/votes", json={"token": token, "choice": "left"})

    first, second = agreed_rows(platform, "voxel", "voxel-64", "rating", ["rating", "forfeit_rating"])
    assert first["rating"] > second["rating"]


@pytest.mark.slow
def test_scenes_with_no_judge_part_judged_and_fully_judged(platform, home, tmp_path):
    suite, keys = write_scene_suite(tmp_path, 2), ["score", "overview", "detailed", "physical_safety"]
    with FakeProvider(BUILDER) as fake, FakeProvider(scripted_judge(0.5)) as judge:
        agent = {"OPENAI_BASE_URL": fake.url}
        judged = agent | {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_MODEL": "eye"}
        run(home, suite, "openai/builder", agent)
        (unjudged,) = agreed_rows(platform, "scene", "yards", "score", ["score", "detailed", "physical_safety"])
        run(home, suite, "openai/builder", judged, limit=1)
        (partly,) = agreed_rows(platform, "scene", "yards", "score", ["layout", "detailed", "physical_safety"])
        run(home, suite, "openai/builder", judged)
        (fully,) = agreed_rows(platform, "scene", "yards", "score", keys)

    assert (unjudged["score"], unjudged["rank"]) == (unjudged["layout"], 1)
    assert (partly["score"], partly["rank"], partly["unjudged"]) == (None, None, 1)
    assert partly["measures"] == unjudged["measures"], "a row that is partly judged rests on geometry alone"
    assert (fully["overview"], fully["rank"]) == (0.5, 1)
    assert fully["detailed"] > partly["detailed"]
    assert json.loads(printed("yards", "--judge", "none", "--json"))["rows"][0]["measures"] == unjudged["measures"]


def test_a_narrow_terminal_loses_no_name_and_breaks_no_figure(capsys, monkeypatch):
    monkeypatch.setattr("cubemark.terminal._PIPE_WIDTH", 60)
    columns = [Column(f"f{n}", f"Family number {n}", formats.fine_percent) for n in range(12)]
    row = Row.of(model="lab/surveyor", **{column.key: (10.1 + n) / 100 for n, column in enumerate(columns)})

    print_table(Table("By family", [Column("model", "Model"), *columns], [row]))

    lines = [line.split() for line in capsys.readouterr().out.splitlines() if "%" in line]
    assert {line[0] for line in lines} == {"lab/surveyor"}
    assert [figure for line in lines for figure in line[1:]] == [f"{10.1 + n}%" for n in range(12)]
