import csv
import json
import re
from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from typer.testing import CliRunner

import cubemark
from cubemark import comparing
from cubemark.commands import runs
from cubemark.commands.report import app
from cubemark.platform import Platform
from cubemark.reports import figures
from cubemark_generation.local import ArenaJudging
from cubemark_schema.arena.judging import ArenaJudgeRequest
from cubemark_schema.display.boards import describe
from tests.support.boards import simulated_board
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.grid_labs import run_models, small_instances, write_grid_suite
from tests.support.processes import cubemark as command
from tests.support.scene_labs import BUILDER, JUDGE_PRICE, write_scene_suite
from tests.support.scenes import scripted_judge

ODD_NAME = r"_$x^2$ <b>&\ 100%"


@pytest.fixture(autouse=True)
def _at_home(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.chdir(tmp_path)


def report(*arguments):
    return CliRunner().invoke(app, [*arguments, "-o", "out"], catch_exceptions=False)


def table(name):
    return list(csv.DictReader(Path(f"out/tables/{name}.csv").read_text().splitlines()))


def checkpoint(solves_up_to):
    def answer(request):
        instance = next(each for each in small_instances() if request.user.endswith(each.id))
        return Answer(instance.answer if int(instance.trajectory.id[-1]) <= solves_up_to else "No idea.")

    return answer


@pytest.mark.slow
def test_checkpoints_become_a_curve_in_a_folder_that_stands_alone(tmp_path):
    suite = write_grid_suite(tmp_path)
    with FakeProvider(checkpoint(0)) as fake:
        for step, solved, label in ((10_000, 3, None), (900, 1, ODD_NAME), (2000, 2, None)):
            fake.default = checkpoint(solved)
            model = cubemark.ModelSpec(model="openai/policy", revision=f"step-{step}", label=label, base_url=fake.url)
            cubemark.run(suite, model, quiet=True)

    files = json.loads(report("small", "--json").stdout)["files"]

    folder = tmp_path / "out"
    page = (folder / "index.html").read_text()
    curve = csv.DictReader((folder / "tables/small-exact-match-by-revision.csv").read_text().splitlines())
    assert [(row["revision"], float(row["score"])) for row in curve] == [
        ("step-900", pytest.approx(1 / 3)),
        ("step-2000", pytest.approx(2 / 3)),
        ("step-10000", 1),
    ]
    links = {link for link in re.findall(r'(?:href|src)="([^"]*)"', page) if not link.startswith("#")}
    assert links == set(files) - {"index.html"}
    assert {"tables/small-paired-comparisons.tex", "tables/small-failures.csv"} <= links
    assert all((folder / name).read_bytes().startswith(b"%PDF") for name in files if name.endswith(".pdf"))
    assert "<b>" not in page
    assert cubemark.load_suite(suite).fingerprint in (folder / "methods.txt").read_text()
    assert not re.search("[0-9a-f]{9}", (folder / "methods.tex").read_text()), "a fingerprint must fit a line"
    everything = b"".join((folder / name).read_bytes() for name in files)
    assert fake.url.encode() not in everything
    assert b"secret/" not in everything, "a private suite's tasks"


@pytest.mark.slow
def test_imported_checkpoints_become_a_curve(tmp_path):
    suite, instances = write_grid_suite(tmp_path), small_instances()
    for step, solved in ((10, 9), (2, 3)):
        answers = [{"id": each.id, "response": each.answer * (n < solved)} for n, each in enumerate(instances)]
        (tmp_path / "answers.json").write_text(json.dumps(answers))
        arguments = ["import", "answers.json", "--suite", str(suite), "--model", "policy", "--revision", f"step-{step}"]
        CliRunner().invoke(runs.app, arguments, catch_exceptions=False)

    report("small")

    assert [(row["revision"], float(row["score"])) for row in table("small-exact-match-by-revision")] == [
        ("step-2", pytest.approx(1 / 3)),
        ("step-10", 1),
    ]


@pytest.mark.slow
def test_a_scene_report_has_the_scores_of_the_judge_that_is_named(home, tmp_path):
    with FakeProvider(scripted_judge(rating=0.75)) as judge:
        judging = {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_SETTINGS": JUDGE_PRICE}
        with FakeProvider(BUILDER) as fake, Platform({"CUBEMARK_HOME": str(home), **judging}) as platform:
            models = [cubemark.ModelSpec(model=f"openai/{name}", base_url=fake.url) for name in "ab"]
            run_models(platform, write_scene_suite(tmp_path), *models)
            ArenaJudging(platform.runtime, ArenaJudgeRequest(suite="yards", judge="mock/larger")).run()
            board = comparing.leaderboard(platform, "yards")

    # The layout is perfect, and the judge's overview is 0.75. An arena's judge gives ratings instead.
    for name, column, expected, method in (
        (board.judge.name, "overview", 0.75, f"as judged by {board.judge.name}"),
        ("none", "score", 1, "the mean score (layout)"),
        ("mock/larger", "votes", 1, "by the model judge mock/larger"),
    ):
        report("yards", "--judge", name)
        assert [float(row[column]) for row in table("yards-leaderboard")] == [expected] * 2
        assert method in " ".join((tmp_path / "out/methods.txt").read_text().split())
    with pytest.raises(cubemark.BadInput, match=f"Those that have: {board.judge.name}"):
        report("yards", "--judge", "nobody")


@pytest.mark.slow
def test_builds_are_shown_before_anyone_has_voted(tmp_path):
    cubemark.run("voxel-64", ["mock/good", "mock/plain"], limit=1, quiet=True)

    report("voxel-64")

    assert [path.read_bytes()[:4] for path in (tmp_path / "out/pictures").iterdir()] == [b"\x89PNG"] * 2


@pytest.mark.slow
def test_it_warns_of_files_from_an_earlier_report_and_of_names_that_latex_lacks(tmp_path):
    model = cubemark.ModelSpec(model="mock/good", label="千问")
    cubemark.run(write_grid_suite(tmp_path, "my-votes"), model, quiet=True)
    (tmp_path / "out/tables").mkdir(parents=True)
    (tmp_path / "out/tables/old.csv").touch()

    done = report("my-votes")

    assert ("tables/old.csv" in done.stderr, "pdfLaTeX" in done.stderr) == (True, True)
    assert (tmp_path / "out/tables/my-votes-leaderboard.csv").exists()


def test_a_suite_with_no_results_writes_nothing(home, tmp_path):
    done = command(home, "report", "voxel-64", "-o", "out")

    assert (done.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "cubemark run voxel-64" in done.stderr


@pytest.mark.parametrize("count", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_no_label_leaves_its_figure_or_covers_another(count):
    names = [ODD_NAME, "openrouter/a-maker/" + "a-very-long-name-" * 5, *(f"lab/model-{n}" for n in range(count - 2))]
    view = describe(simulated_board(names))
    score = view.table.headline_column

    with figures.drawing():
        drawn = [figures.scores_figure(view.table), figures.cost_figure(view.table)]
        drawn += [figures.breakdown_figure(table, score) for table in (view.first_breakdown, *view.details)]
        for figure in drawn:
            FigureCanvasAgg(figure).draw()
            inside = figure.bbox_inches.padded(0.02)
            assert all(inside.contains(*corner) for corner in figure.get_tightbbox().get_points())
            for labels in (figure.axes[0].get_xticklabels(), figure.axes[0].get_yticklabels()):
                boxes = [label.get_window_extent().padded(-0.5) for label in labels]
                assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_models_whose_names_shorten_alike_each_keep_their_curve():
    view = describe(
        simulated_board([f"openrouter/meta-llama/llama-{size}-instruct (temperature 0.7)" for size in (8, 70)])
    )

    with figures.drawing():
        figure = figures.breakdown_figure(view.first_breakdown, view.table.headline_column)

    assert len(figure.axes[0].lines) == 2


def test_a_lead_with_no_interval_is_not_said_to_overlap():
    board = simulated_board(["last", "first"])
    rows = [row.model_copy(update={"lower": None, "upper": None}) for row in board.rows]

    assert describe(board.model_copy(update={"rows": rows})).lead.endswith("too few tasks to say how surely.")


def test_a_board_that_is_narrowed_does_not_say_that_its_first_row_leads():
    board = simulated_board(["last", "middle", "first"])

    assert describe(board).lead.startswith("first leads")
    assert describe(board.model_copy(update={"rows": board.rows[1:]})).lead.endswith("Its rank among all is 2.")
