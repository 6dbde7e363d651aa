import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cubemark
from cubemark.commands import verify
from cubemark.platform import Platform
from cubemark.submissions.submitting import packed
from cubemark_scoring.tracks.scene.files.bundles import read_bundle
from cubemark_tracks.scene.code4scene.case import Case
from tests.support.fake_providers import FakeProvider
from tests.support.labs import BROKEN, GOOD, PROGRAM, write_suite
from tests.support.processes import cubemark as command
from tests.support.scenes import BUNDLE, copy_bundle, scripted_judge
from tests.support.teams import SUBMISSIONS, Team, add_suite, lines

EXAMPLES = Path(__file__).parents[2] / "tracks" / "scene" / "examples"
FARMYARD = (EXAMPLES / "farmyard.js").read_text()


def scene_suite(folder, *cases):
    path = folder / "yards.yaml"
    path.write_text(
        json.dumps({"track": "scene", "private": False, "cases": cases or [str(EXAMPLES / "farmyard.yaml")]})
    )
    return path


def zip_of(folder):
    with packed(folder) as path:
        return path.read_bytes()


def test_voxel_builds_are_the_teams_alone_until_approved(platform, acme, rival, operator, site, tmp_path):
    shapes = add_suite(platform, write_suite(tmp_path, 5))
    replies = [GOOD.text, PROGRAM, BROKEN.text, "block(0, 0, 0, 'stone');"]
    body = lines({"id": task.id, "response": reply} for task, reply in zip(shapes.tasks, replies, strict=False))
    done = acme.finish(shapes, body)
    tasks = acme.receipt(done)["tasks"]
    build, board = f"/api/v1/builds/{tasks[0]['build_id']}", "/api/v1/leaderboards/voxel?suite=shapes"

    assert [task["outcome"] for task in tasks] == ["succeeded", "succeeded", "invalid", "invalid", "missing"]
    assert (tasks[3]["failure"], done["score"]) == ("too_few_blocks", None)
    assert [each.get(f"{build}.json").status_code for each in (acme, operator, rival, site)] == [200, 200, 404, 404]
    assert acme.get(f"{build}.cubes").headers["Cache-Control"] == "no-store"
    assert site.get(board).json["rows"] == []

    acme.publish(done, operator)

    [row] = site.get(f"{board}&provenance=rescored").json["rows"]
    assert (row["model"], row["coverage"], row["failure_rate"]) == ("acme/m (by acme)", 1, pytest.approx(0.6))
    assert site.get(f"{board}&provenance=official").json["rows"] == []
    assert site.get(f"{build}.json").status_code == 200
    assert "missing is not" not in site.get(f"{SUBMISSIONS}/{done['id']}/receipt").text
    assert done["page"] in site.get("/leaderboard?suite=shapes").text


def test_verify_finds_a_receipt_or_a_file_that_was_changed(acme, small, right, tmp_path):
    file, path, suite_file = tmp_path / "answers.jsonl", tmp_path / "receipt.json", tmp_path / "small.yaml"
    file.write_bytes(lines(right[:-1]))
    receipt = acme.receipt(acme.finish(small, file.read_bytes()))
    perfect = acme.receipt(acme.finish(small, right))

    def faults(document, **more):
        path.write_text(json.dumps(document))
        return " ".join(cubemark.verify(path, suite_file=suite_file, **more).faults)

    assert faults(receipt, file=file) == ""
    assert cubemark.verify(path).score == pytest.approx(2 / 3)
    assert CliRunner().invoke(verify.app, [str(path)]).stdout.startswith("Score: 66.7%\n")
    assert "its tasks give" in faults(receipt | {"totals": perfect["totals"]})
    assert "hash" in faults(receipt | {"totals": perfect["totals"], "tasks": perfect["tasks"]})
    assert "another result" in faults(perfect | {"input_sha256": receipt["input_sha256"]}, file=file)
    assert "not what was submitted" in faults(perfect, file=file)


@pytest.mark.slow
def test_a_program_its_saved_scene_and_its_bundle_score_alike(platform, acme, rival, operator, site, home, tmp_path):
    yards = add_suite(platform, scene_suite(tmp_path))
    case, bundle = EXAMPLES / "farmyard.yaml", tmp_path / "sent" / "one"
    built = command(home, "scene", "build", EXAMPLES / "farmyard.js", "--task", case, "-o", bundle, "--json")
    saved = json.loads((bundle / "cubemark" / "scene.json").read_text())

    done = [
        acme.finish(yards, [{"id": "farmyard", "response": f"Here:\n```js\n{FARMYARD}```"}]),
        acme.finish(yards, [{"id": "farmyard", "response": saved | {"size_m": 2000}}]),
        acme.finish(yards, zip_of(bundle.parent)),
    ]
    scene = f"/api/v1/scenes/{acme.receipt(done[1])['tasks'][0]['scene_id']}.json"

    assert [each["score"] for each in done] == [json.loads(built.stdout)["score"]] * 3
    assert all(each["totals"]["partial"] and not each["totals"]["reported_parts"] for each in done)
    assert [each.get(scene).status_code for each in (acme, rival, site)] == [200, 404, 404]
    acme.publish(done[1], operator)
    assert site.get(scene).json["size_m"] == 60
    assert site.get("/api/v1/leaderboards/scene?suite=yards").json["rows"][0]["provenance"] == "rescored"
    broken = acme.finish(yards, [{"id": "farmyard", "response": {"actors": [{"id": "a", "asset": "dragon"}]}}])
    assert (broken["score"], acme.receipt(broken)["tasks"][0]["failure"]) == (0, "invalid_scene")


def test_what_an_engines_bundle_records_is_marked_as_reported(platform, acme, operator, site, tmp_path):
    evidence = read_bundle(BUNDLE).evidence
    case = {"id": evidence.manifest.task.id, "description": "A yard.", "packs": ["farm"]}
    yards = add_suite(platform, scene_suite(tmp_path, case))

    done = acme.finish(yards, zip_of(BUNDLE))
    acme.publish(done, operator)
    changed = copy_bundle(tmp_path / "changed")
    (changed / evidence.manifest.physics.report).write_text("{}")

    board = site.get("/api/v1/leaderboards/scene?suite=yards").json
    assert (done["provenance"], done["score"]) == ("rescored", Case(evidence).record("recorded")["score"])
    assert {"overview ratings", "collisions"} <= set(done["totals"]["reported_parts"])
    assert (board["rows"], [entry["id"] for entry in board["submitted"]]) == ([], [done["id"]])
    assert "partly reported" in site.get("/leaderboard?suite=yards&provenance=rescored").text
    assert "Hash mismatch" in acme.finish(yards, zip_of(changed))["problems"][0]["message"]


@pytest.mark.slow
def test_judging_stays_within_the_keys_quota_and_its_records_stay_here(home, tmp_path):
    answers = [{"id": "farmyard", "response": FARMYARD}]
    with FakeProvider(scripted_judge()) as judge:
        environ = {"CUBEMARK_HOME": str(home), "CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_MODEL": "unpriced"}
        with Platform(environ) as platform:
            yards = add_suite(platform, scene_suite(tmp_path))
            poor, rich = Team(platform, "poor", judge_usd=0.025), Team(platform, "rich")

            short = poor.finish(yards, answers)
            calls_allowed = len(judge.requests)
            full = rich.finish(yards, answers)
            rich.publish(full, Team(platform, "operator", "admin"))
            [row] = rich.get("/api/v1/leaderboards/scene?suite=yards").json["rows"]
            seen = json.dumps([short, full, rich.receipt(full)]) + rich.get(full["page"]).text

    assert (calls_allowed, len(judge.requests)) == (2, 3)
    assert (short["totals"]["partial"], "has run out" in short["warnings"][0]) == (True, True)
    assert (full["totals"]["partial"], row["score"], row["rank"]) == (False, full["score"], 1)
    assert "working farmyard" not in seen
