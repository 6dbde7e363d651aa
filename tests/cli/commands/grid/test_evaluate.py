import json
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner
from werkzeug import Request, Response
from werkzeug.serving import make_server
from werkzeug.utils import redirect

from cubemark.commands.grid import app
from cubemark_generation.datasets import read_dataset
from cubemark_schema.errors import BadInput, CubemarkError
from cubemark_simulation.design import Design
from cubemark_simulation.release import write_set
from tests.support.browser import PHONE, chromium, scrolls_sideways
from tests.support.processes import cubemark

VECTORS = Path(__file__).parents[3] / "vectors" / "grid"
DATA, PREDICTIONS = VECTORS / "dataset", VECTORS / "predictions.jsonl"
RELEASE = (DATA / "data" / "benchmark.jsonl").read_bytes()


def rounded(text):
    return json.loads(text, parse_float=lambda digits: round(float(digits), 9))


EXPECTED = rounded((VECTORS / "expected.json").read_text())


def grid(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def evaluate(out, *options, predictions=PREDICTIONS):
    return grid("evaluate", "--data", DATA, "--predictions", predictions, "--out", out, *options)


def test_predictions_for_another_set_get_one_line(tmp_path):
    other = tmp_path / "other.jsonl"
    other.write_text("".join(f'{{"public_id": "other-{n}", "response": ""}}\n' for n in range(500)))

    with pytest.raises(BadInput, match=r"500 problems:\n.*other-0.*and 499 like it.*another set.*$"):
        evaluate(tmp_path, predictions=other)


@pytest.mark.parametrize("view", ["main", "workload", "all"])
def test_the_summary_is_grid_benchs_with_one_more_key(tmp_path, view):
    printed = rounded(evaluate(tmp_path, "--view", view, "--json"))

    assert printed == rounded((tmp_path / "summary.json").read_text())
    del printed["cubemark"]
    assert printed == EXPECTED["views"][view]


def test_the_scores_are_grid_benchs(tmp_path):
    evaluate(tmp_path, "--view", "all", "--verify-references")

    scores = [rounded(line) for line in (tmp_path / "scores.jsonl").read_text().splitlines()]
    assert all(list(score) == sorted(score) for score in scores)
    assert [{key: score[key] for key in score.keys() - {"score_error"}} for score in scores] == EXPECTED["scores"]


def test_the_files_of_lines_are_ascii(tmp_path):
    name = json.loads(RELEASE.splitlines()[0])["public_id"]
    answers = tmp_path / "answers.jsonl"
    answers.write_text(json.dumps({"public_id": name, "response": json.dumps({"cells": ["long" * 50]})}))

    evaluate(tmp_path / "out", "--view", "all", predictions=answers)

    for file in ("scores.jsonl", "diagnoses.jsonl"):
        written = (tmp_path / "out" / file).read_bytes()
        assert rb"\u2026" in written
        assert written.isascii()


def test_the_intervals_have_the_published_methods_digits(tmp_path):
    ours = rounded(evaluate(tmp_path, "--json"))["cubemark"]

    def interval(row):
        return {"ci95": [row["lower"], row["upper"]], "warning": row["warning"]}

    pooled = ours["pooled"]
    counts = {"n": pooled["n_instances"], "n_exact": pooled["n_exact"], "em": pooled["em"]}
    assert counts | interval(pooled) == EXPECTED["pooled_main"]
    assert {str(row["history_length"]): interval(row) for row in ours["by_history_length"]} == EXPECTED[
        "intervals_main"
    ]


def test_against_no_answers_the_lead_is_the_score_itself(tmp_path):
    (tmp_path / "none.jsonl").write_text("\n")

    printed = evaluate(tmp_path, "--against", tmp_path / "none.jsonl")

    assert "+37.5 to +75.0" in printed
    assert "+37.5 to +75.0" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(("seed", "warned"), [(1, False), (2, True)])
def test_answers_for_another_seeds_set_are_warned_of(tmp_path, seed, warned):
    for number in {1, seed}:
        write_set(
            Design(number, families=("metric_paint",), shapes=((8, 8),), history_lengths=(8,), repeats=2),
            tmp_path / str(number),
        )
    copies = [
        {"public_id": row.public_id, "response": row.world.state_text(row.initial)}
        for row in read_dataset(tmp_path / str(seed))
    ]
    (tmp_path / "copies.jsonl").write_text("\n".join(map(json.dumps, copies)))

    printed = grid(
        "evaluate", "--data", tmp_path / "1", "--predictions", tmp_path / "copies.jsonl", "--out", tmp_path, "--json"
    )

    assert bool(json.loads(printed)["cubemark"]["warnings"]) == warned
    assert ("seems to answer another set" in (tmp_path / "report.html").read_text()) == warned


def test_a_quick_search_says_what_it_left_and_diagnose_does_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr("cubemark_scoring.tracks.grid.evaluation.QUICK_SEARCH_EVENTS", 200)

    quick = json.loads(evaluate(tmp_path, "--json"))["cubemark"]["causes"]
    lines = [json.loads(line) for line in (tmp_path / "diagnoses.jsonl").read_text().splitlines()]
    full = json.loads(evaluate(tmp_path, "--json", "--diagnose"))["cubemark"]["causes"]

    assert sum(quick.values()) == sum(full.values()) == 10
    assert quick["not_searched"] > 0
    assert "not_searched" not in full
    assert (len(lines), sum(len(line.get("wrong_cells", [])) for line in lines)) == (18, 48)


@pytest.mark.parametrize("case", EXPECTED["refused_predictions"], ids=lambda case: case["why"])
def test_bad_predictions_stop_the_run_before_anything_is_written(tmp_path, case):
    (tmp_path / "bad.jsonl").write_text("\n".join(map(json.dumps, case["records"])))

    with pytest.raises(BadInput, match=f"line {len(case['records'])}[,:] "):
        evaluate(tmp_path / "out", predictions=tmp_path / "bad.jsonl")
    assert not (tmp_path / "out").exists()


def test_every_problem_is_listed_with_its_line_and_the_exit_is_2(home, tmp_path):
    (tmp_path / "bad.jsonl").write_bytes('[]\r\n\r\n{"public_id":"é","response":""}\r\n'.encode("utf-16"))

    done = cubemark(home, "grid", "evaluate", "--data", DATA, "--predictions", "bad.jsonl", "--out", "out")

    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: bad.jsonl has 2 problems:\n  line 1: not a JSON object")
    assert "line 3, " in done.stderr


def test_an_input_is_never_overwritten(tmp_path):
    (tmp_path / "scores.jsonl").write_bytes(PREDICTIONS.read_bytes())

    with pytest.raises(BadInput, match="replace a file that is being read"):
        evaluate(tmp_path, predictions=tmp_path / "scores.jsonl")


@pytest.mark.slow
def test_the_report_stands_alone_fits_a_phone_and_keeps_text_as_text(tmp_path):
    named = tmp_path / "<i>model.jsonl"
    named.write_bytes(PREDICTIONS.read_bytes())
    evaluate(tmp_path, predictions=named)

    with chromium() as browser:
        page, requests = browser.new_page(**PHONE), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())

        assert page.inner_text("h1") == named.name
        assert page.locator("td.wrong").count() == 48
        assert len(requests) == 1
        assert not scrolls_sideways(page)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A fake of Hugging Face, which redirects to the file as the real one does. Yields its files by revision."""
    files = {"main": RELEASE}

    @Request.application
    def serve(request):
        for revision, data in files.items():
            if request.path == f"/datasets/xzx34/Grid-Bench/resolve/{revision}/data/benchmark.jsonl":
                return redirect(f"/storage/{revision}")
            if request.path == f"/storage/{revision}":
                return Response(data)
        return Response(status=404)

    server = make_server("127.0.0.1", 0, serve)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HF_TOKEN", raising=False)
    yield files
    server.shutdown()


def test_download_saves_the_release_and_replaces_another_set_only_when_told(hub):
    file = Path("grid-bench/data/benchmark.jsonl")
    hub["older"] = RELEASE.splitlines()[0]

    assert json.loads(grid("download", "--json"))["n_instances"] == 60
    with pytest.raises(BadInput, match="--force"):
        grid("download", "--revision", "older")
    assert file.read_bytes() == RELEASE
    grid("download", "--revision", "older", "--force")
    assert file.read_bytes() == hub["older"]


@pytest.mark.parametrize(("revision", "message"), [("absent", "answered 404"), ("torn", "nothing was saved")])
def test_a_failed_download_leaves_nothing(hub, revision, message):
    hub["torn"] = RELEASE[:9000]

    with pytest.raises(CubemarkError, match=message):
        grid("download", "--revision", revision)
    assert not Path("grid-bench").exists()
