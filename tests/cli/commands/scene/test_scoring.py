import csv
import io
import json

import pytest

from cubemark.outputs import check_writable
from cubemark.reports.scene import scene_report
from cubemark_schema.errors import BadInput
from cubemark_scoring.tracks.scene.files.aggregates import results_of
from cubemark_scoring.tracks.scene.files.bundles import read_bundle
from cubemark_scoring.tracks.scene.files.items import read_items
from cubemark_tracks.scene.code4scene.case import Case
from tests.support.fake_providers import FakeProvider, Fault
from tests.support.processes import cubemark
from tests.support.scenes import BUNDLE, EXPECTED, SNAPSHOT, TASK, assert_holds, copy_bundle, scripted_judge

SCORE = ("scene", "score", BUNDLE, "--task", TASK)


def test_a_bundle_is_scored_explained_and_aggregated_offline(home, tmp_path):
    done = cubemark(home, *SCORE, "--judge", "recorded", "-o", "scores/a.json", "--json", "--report", "a.html")
    (tmp_path / "scores" / "notes.json").write_text('{"about": "something else"}')
    board = cubemark(home, "scene", "aggregate", "scores", "--format", "csv")

    assert_holds(json.loads(done.stdout), EXPECTED["recorded"])
    page = (tmp_path / "a.html").read_text()
    assert (page.count("<img"), page.count('<rect class="floating'), page.count('<rect class="colliding')) == (4, 1, 2)
    (row,) = csv.DictReader(io.StringIO(board.stdout))
    assert list(row)[:3] == ["model_rank", "i2s_rank", "model"]
    assert (row["t2s_score"], row["t2s_rank"], row["t2s_content_quantity"]) == ("0.6619", "1", "0.75")
    assert not home.exists()


@pytest.mark.parametrize(
    "edit",
    [
        {"file": SNAPSHOT, "path": ["actors", 2, "label"], "set": "<script>x</script>"},
        {"file": "semantic/decisions.json", "path": ["decisions", 0, "text"], "set": "<script>x</script>"},
        {"file": "bundle.json", "path": ["run"], "set": {"model": "<script>x</script>", "submission": "missing"}},
    ],
)
def test_text_from_a_bundle_stays_text_in_the_report(tmp_path, edit):
    bundle = read_bundle(copy_bundle(tmp_path / "b", [edit]))
    case = Case(bundle.evidence)

    page = scene_report(case, case.record("none"), bundle.views)

    assert "&lt;script&gt;x" in page
    assert "<script" not in page


def test_a_spreadsheets_results_read_like_clean_ones(tmp_path):
    text = "Results\r\nModel;Setting;Case ID;Score\r\nélan;T2S;a;0,5\r\n;;;\r\ne\u0301lan;t2s;b;%s\r\n"
    (path := tmp_path / "rows.csv").write_bytes((text % "0.25").encode("utf-16"))
    results = results_of(read_items([path], pytest.fail), None, pytest.fail)
    assert [(each.model, each.case_id, each.score) for each in results] == [("élan", "a", 0.5), ("élan", "b", 0.25)]

    for unclear in ("NaN", "1,250"):
        path.write_text(text % unclear)
        with pytest.raises(BadInput, match=f"line 5: score is '{unclear}'"):
            results_of(read_items([path], pytest.fail), None, pytest.fail)


@pytest.mark.slow
def test_with_no_judge_set_the_error_names_the_ways_on(home):
    done = cubemark(home, *SCORE)

    assert (done.returncode, done.stdout) == (2, "")
    assert "--judge none" in done.stderr


@pytest.mark.slow
def test_an_outage_is_unresolved_and_never_zero_and_a_retry_settles_it(home, tmp_path):
    with FakeProvider(Fault(503)) as fake:
        judge = {"CODE4SCENE_VLM_BASE_URL": fake.url, "CODE4SCENE_VLM_MAX_RETRIES": "0"}
        judge["CODE4SCENE_VLM_API_KEY"] = "a-key-for-the-judge-1"
        failed = cubemark(home, *SCORE, "-o", "a.json", **judge)
        (row,) = json.loads(cubemark(home, "scene", "aggregate", "a.json").stdout)
        fake.default = scripted_judge(0.5)
        cubemark(home, *SCORE, "-o", "a.json", "--report", "a.html", "--judge-repeats", "2", **judge)
    replayed = json.loads(cubemark(home, *SCORE, "--verdicts", "a.json").stdout)
    (tmp_path / "mine.csv").write_text(
        "case_id,overview,requirement,verdict\ndemo-farmyard,4,,\ndemo-farmyard,,predicate_tower_is_stone,no\n"
    )
    compared = cubemark(home, "scene", "calibrate", "a.json", "--against", "mine.csv", "--scale", 1, 5, "--json")

    assert (failed.returncode, row["t2s_score"], row["unresolved_cases"]) == (1, None, ["text-to-scene:demo-farmyard"])
    assert replayed["score"] == json.loads((tmp_path / "a.json").read_text())["score"] == 0.6727
    assert "Decided by the judge, from view 2. Seen." in (tmp_path / "a.html").read_text()
    agreement = json.loads(compared.stdout)
    assert (agreement["ratings"]["overview"]["bias"], agreement["verdicts"]["agreement"]) == (-0.25, 0)
    assert fake.requests[-1].headers["authorization"] == "Bearer a-key-for-the-judge-1"
    assert not any(b"a-key-for" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_an_output_below_a_file_is_refused_before_any_work(tmp_path):
    (tmp_path / "notes").touch()

    check_writable(tmp_path / "new" / "folders" / "score.json")
    with pytest.raises(BadInput, match="notes is a file"):
        check_writable(tmp_path / "notes" / "scores" / "score.json")
