"""The demonstration evidence bundle, copies of it with changes, and a judge that follows a script."""

import hashlib
import json
import shutil

from tests.support.fake_providers import Fault
from tests.support.needs import ROOT

VECTORS = ROOT / "tests" / "vectors" / "scene"
BUNDLE = VECTORS / "bundles" / "demo-farmyard"
TASK = VECTORS / "tasks" / "demo-farmyard" / "task.yaml"
EXPECTED = json.loads((VECTORS / "bundles" / "demo-farmyard.expected.json").read_text())
SNAPSHOT = "scenes/candidate.scene.json"


def assert_holds(actual, expected, tolerance=0, path=""):
    """Every key of `expected` is in `actual`, with its value."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in actual, f"{path}.{key}"
            assert_holds(actual[key], value, 1e-9 if key == "unrounded_score" else tolerance, f"{path}.{key}")
    elif isinstance(expected, list):
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_holds(*pair, tolerance, f"{path}[{index}]")
    elif isinstance(expected, float):
        assert abs(actual - expected) <= tolerance, f"{path}: {actual} is not {expected}"
    else:
        assert actual == expected, path


def copy_bundle(folder, edits=(), rehash=True):
    """Each edit has a `file`, a `path` into it, and a value to `set` or else `delete`."""
    shutil.copytree(BUNDLE, folder)
    for edit in edits:
        document = parent = json.loads((folder / edit["file"]).read_text())
        *above, key = edit["path"]
        for step in above:
            parent = parent[step]
        if edit.get("delete"):
            del parent[key]
        else:
            parent[key] = edit["set"]
        (folder / edit["file"]).write_text(json.dumps(document))
    if rehash:
        refresh_hashes(folder)
    return folder


def refresh_hashes(folder):
    manifest = json.loads((folder / "bundle.json").read_text())
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "bundle.json"]
    manifest["files"] = {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    (folder / "bundle.json").write_text(json.dumps(manifest))


def actor(label, centre, half, **more):
    transform = {"location_cm": list(centre), "rotation_deg": [0, 0, 0], "scale": [1, 1, 1]}
    bounds = {"origin_cm": list(centre), "extent_cm": list(half)}
    return {"label": label, "class": "/Script/Engine.StaticMeshActor", "transform": transform, "bounds": bounds} | more


def scripted_judge(rating=0.5, verdict=lambda requirement: "MATCH", **overrides):
    """For FakeProvider. It fills in whichever form it is asked for, and streams the call in two pieces."""

    def answer(request):
        tool = request.body["tools"][0]["function"]
        fields = tool["parameters"]["properties"]
        if "verdict" in fields:
            decided = verdict(json.loads(request.user[0]["text"])["requirement"])
            form = {"verdict": decided, "confidence": 0.9, "evidence_frame_ids": ["view_2"], "rationale": "Seen."}
        elif "issues" in fields:
            form = {"score": 1, "confidence": 0.9, "severe_intrinsic_corruption": False}
            form |= {"issues": [], "issue_categories": [], "evidence_view_indices": []}
        else:
            form = {name: rating if name.endswith("_score") else "Seen." for name in fields}
        text = json.dumps(form | {name: value for name, value in overrides.items() if name in form})
        pieces = [{"name": tool["name"], "arguments": text[:9]}, {"arguments": text[9:]}]
        events = [{"choices": [{"delta": {"tool_calls": [{"index": 0, "function": piece}]}}]} for piece in pieces]
        usage = {"prompt_tokens": 1000, "completion_tokens": 100}
        events.append({"choices": [{"delta": {}, "finish_reason": "tool_calls"}], "usage": usage})
        stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        return Fault(200, stream, {"Content-Type": "text/event-stream"})

    return answer
