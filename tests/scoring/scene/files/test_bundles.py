import gzip
import io
import json
import os
import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cubemark_schema.errors import BadInput
from cubemark_scoring.tracks.scene.files.bundles import read_bundle, read_task
from cubemark_tracks.scene.code4scene.case import Case
from cubemark_tracks.scene.code4scene.findings import findings_of
from tests.support.scenes import BUNDLE, EXPECTED, SNAPSHOT, TASK, VECTORS, assert_holds, copy_bundle, refresh_hashes

MODES = {"no_vlm": "none", "recorded": "recorded"}
VARIANTS = json.loads((VECTORS / "formulas.json").read_text())["bundle_variants"]
VIEW = "renders/overview/view_1.png"
DEMO_TASK = read_task(TASK)


def recorded(source):
    return Case(read_bundle(source).evidence, DEMO_TASK).record("recorded")


def zipped(prefix="", extra=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for path in BUNDLE.rglob("*"):
            archive.write(path, prefix + str(path.relative_to(BUNDLE)))
        for name, data in (extra or {}).items():
            archive.writestr(name, data)
    return file


@pytest.mark.parametrize("name", MODES)
def test_the_demo_bundle_gives_its_record(name):
    assert_holds(Case(read_bundle(BUNDLE).evidence, DEMO_TASK).record(MODES[name]), EXPECTED[name])


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant["id"])
def test_every_variant_matches(variant, tmp_path):
    changes = variant["input"]
    folder = copy_bundle(tmp_path / "bundle", changes["edits"], changes["rehash"])
    task = DEMO_TASK
    if minimum := changes["minimum_actor_count"]:
        verifier = f"verifiers:\n- name: candidate_integrity\n  minimum_actor_count: {minimum}\n"
        (tmp_path / "task.yaml").write_text(TASK.read_text().replace("verifiers:\n", verifier))
        task = read_task(tmp_path / "task.yaml")

    if "error" in variant["expected"]:
        with pytest.raises(BadInput):
            read_bundle(folder)
        return
    for name, mode in MODES.items():
        record = Case(read_bundle(folder).evidence, task).record(mode)
        assert_holds(record["case"] | record, variant["expected"][name])


@pytest.mark.parametrize("prefix", ["", "farm/"])
def test_a_zip_scores_like_its_folder(prefix):
    assert recorded(zipped(prefix, {"__MACOSX/._bundle.json": "x"})) == recorded(BUNDLE)


def with_gzipped_snapshot(folder, data):
    copy_bundle(folder, [{"file": "bundle.json", "path": ["scenes", "candidate"], "set": "scene.json.gz"}])
    (folder / "scene.json.gz").write_bytes(gzip.compress(data, 4))
    refresh_hashes(folder)
    return folder


def test_a_gzipped_snapshot_with_a_byte_order_mark_scores_alike(tmp_path):
    folder = with_gzipped_snapshot(tmp_path / "b", (BUNDLE / SNAPSHOT).read_text().encode("utf-8-sig"))

    assert recorded(folder) == recorded(BUNDLE)


@pytest.mark.slow
def test_decompression_bombs_are_refused(tmp_path):
    for bomb in (with_gzipped_snapshot(tmp_path / "b", bytes(70_000_000)), zipped(extra={"x": bytes(70_000_000)})):
        with pytest.raises(BadInput, match="decompression bomb"):
            read_bundle(bomb)


def link_entry():
    entry = zipfile.ZipInfo("link")
    entry.external_attr = 0o120777 << 16
    return entry


@pytest.mark.parametrize(
    ("name", "message"), [("../x", "leaves"), ("/x", "leaves"), ("./bundle.json", "twice"), (link_entry(), "link")]
)
def test_a_zip_with_a_strange_entry_is_refused(name, message):
    with pytest.raises(BadInput, match=message):
        read_bundle(zipped(extra={name: "x"}))


def test_half_a_zip_is_refused():
    with pytest.raises(BadInput, match="not a whole zip"):
        read_bundle(io.BytesIO(zipped().getvalue()[:3000]))


@pytest.mark.parametrize("name", ["renders", VIEW, "bundle.json"])
def test_a_link_that_leaves_the_folder_is_refused(name, tmp_path):
    folder = copy_bundle(tmp_path / "b")
    (folder / name).symlink_to(shutil.move(folder / name, tmp_path / "outside"))

    with pytest.raises(BadInput, match="link that leaves"):
        read_bundle(folder, verify=False)


def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    folder = copy_bundle(tmp_path / "b")
    (folder / VIEW).unlink()
    os.mkfifo(folder / VIEW)

    with pytest.raises(BadInput, match="not an ordinary file"):
        read_bundle(folder)


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity", "1e999"])
def test_a_number_that_is_not_finite_is_refused(number, tmp_path):
    folder = copy_bundle(tmp_path / "b")
    (folder / SNAPSHOT).write_text((BUNDLE / SNAPSHOT).read_text().replace("2064.0", number))

    with pytest.raises(BadInput, match="NaN or an infinite"):
        read_bundle(folder, verify=False)


def test_a_huge_image_is_refused(tmp_path):
    folder = copy_bundle(tmp_path / "b")
    Image.new("1", (5000, 5000)).save(folder / VIEW)

    with pytest.raises(BadInput, match="too large"):
        read_bundle(folder, verify=False)


def test_a_file_that_scoring_never_opens_must_still_match_its_hash(tmp_path):
    folder = copy_bundle(tmp_path / "b")
    (folder / "log.txt").write_text("before")
    refresh_hashes(folder)
    (folder / "log.txt").write_text("after")

    with pytest.raises(BadInput, match=r"Hash mismatch: log\.txt"):
        read_bundle(folder)


def test_what_the_rules_let_through_is_listed(tmp_path):
    evidence = read_bundle(BUNDLE).evidence
    labels = [each["label"] for each in evidence.snapshot["actors"]]
    renamed = {"Lantern": "Light_Lantern", "Barrel_01": "Barrel_Fire", "Tree_01": "Tractor"}
    edits = [{"file": SNAPSHOT, "path": ["actors", labels.index(a), "label"], "set": b} for a, b in renamed.items()]

    def loopholes(folder):
        return {each.kind: each.actors for each in findings_of(Case(read_bundle(folder).evidence)).loopholes}

    assert loopholes(BUNDLE) == {"evidence_on_trust": []}
    assert loopholes(copy_bundle(tmp_path / "renamed", edits)) == {
        "evidence_on_trust": [],
        "floats_exempt_by_label": ["Light_Lantern"],
        "penetration_exempt_by_name": ["Barrel_Fire"],
        "label_differs_from_asset": ["Tractor"],
    }
    bare = copy_bundle(tmp_path / "bare", [{"file": "bundle.json", "path": ["scenes"], "delete": True}])
    assert "no_snapshot" in loopholes(bare)


@given(st.data())
def test_any_value_in_any_field_gives_a_score_or_a_refusal(data):
    evidence = read_bundle(BUNDLE).evidence
    for record in (evidence.snapshot["actors"][2], evidence.decisions[3]):
        key = data.draw(st.sampled_from(sorted(record)))
        record[key] = data.draw(st.sampled_from([None, True, -1, 10**400, 1e308, "x", [], [[]], {}, {"a": []}]))
    case = Case(evidence, DEMO_TASK)

    findings_of(case)
    try:
        score = case.record("recorded")["score"]
    except BadInput:
        return
    assert 0 <= score <= 1
