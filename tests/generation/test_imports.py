import json
import re
import time
from datetime import datetime

import pytest
from werkzeug.test import Client

from cubemark_generation import import_routes, imports
from cubemark_generation.jobs import handlers
from cubemark_runtime.auth.rate_limits import Limit
from cubemark_runtime.jobs.queue import Queue
from cubemark_runtime.jobs.worker import Worker
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import build_key, exports_prefix, find_build
from cubemark_schema.voxel.imports import MAX_IMPORT_BYTES
from cubemark_tracks.voxel.build_json import write_build_json
from tests.support.builds import build_of
from tests.support.labs import PROGRAM, write_suite

WEEK = 7 * 24 * 3600
ONE_BLOCK = json.dumps({"version": "1.0", "blocks": [{"x": 1, "y": 2, "z": 3, "type": "stone"}]})


@pytest.fixture
def site(platform):
    return Client(platform)


@pytest.fixture
def paste(site):
    return lambda text, **settings: site.post("/api/v1/imports", json={"text": text, **settings})


@pytest.fixture
def pass_time(runtime, monkeypatch):
    monkeypatch.setattr(Runtime, "queue", Queue(runtime.database, lambda: time.time()))

    def pass_time(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: later)
        Worker(runtime.queue, handlers(runtime)).drain()

    return pass_time


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("\ufeffHere it is.\r\n\r\n```js\r\nbox(0, 0, 0, 1, 1, 2, 'stone');\r\n```\r\n", 12),
        ("line(0, 0, 0, 4, 0, 0, 'glass')", 5),
        (f"Sure!\n```json\n{ONE_BLOCK}\n```", 1),
    ],
)
def test_a_reply_a_program_or_build_json_of_any_size_becomes_an_unofficial_build(paste, site, text, blocks):
    response = paste(text, grid=64, palette="simple")

    assert (response.status_code, response.json["block_count"], response.json["unofficial"]) == (201, blocks, True)
    assert datetime.fromisoformat(response.json["expires_at"]).timestamp() == pytest.approx(time.time() + WEEK, abs=60)
    assert site.get(f"/api/v1/builds/{response.json['build_id']}.cubes").status_code == 200


def test_a_tool_call_keeps_the_settings_that_it_was_written_for(paste):
    inputs = {"code": "block(100, 0, 0, 'lava')", "gridSize": 256, "palette": "advanced", "seed": 7}

    found = paste(json.dumps({"tool": "voxel.exec", "input": inputs}), grid=64).json

    assert (found["grid"], found["counts"], found["seed"]) == (256, {"lava": 1}, 7)
    assert found["warnings"] == ["The text states grid 256, so that was used instead of 64."]


@pytest.mark.parametrize("asked", [{}, {"grid": 256, "palette": "simple"}])
def test_an_exported_build_comes_back_whole(paste, asked):
    exported = write_build_json(build_of({(300, 0, 0): "lava", (300, 1, 0): "stone"}))

    found = paste(exported.decode(), **asked).json

    assert (found["grid"], found["palette"], found["counts"]) == (512, "advanced", {"lava": 1, "stone": 1})
    assert len(found["warnings"]) == len(asked)


def test_lines_that_would_take_long_to_draw_are_refused(paste):
    line = {"from": {"x": 0, "y": 0, "z": 0}, "to": {"x": 10**6, "y": 0, "z": 0}, "type": "stone"}

    response = paste(json.dumps({"version": "1.0", "blocks": [], "lines": [line] * 200}), grid=512)

    assert response.status_code == 413
    assert "5,000,000 cells" in response.json["detail"]


def test_a_full_store_refuses_imports_until_some_expire(paste, runtime, pass_time, monkeypatch):
    monkeypatch.setattr(imports, "_LEAST_CHARGED_BYTES", runtime.settings.import_megabytes * 10**6 // 2)

    answers = [paste(ONE_BLOCK.replace("stone", name), grid=16) for name in ("stone", "sand", "dirt")]

    assert [answer.status_code for answer in answers] == [201, 201, 503]
    assert int(answers[-1].headers["Retry-After"]) == pytest.approx(WEEK, abs=60)
    assert len(runtime.blobs.keys("imports/")) == 2
    pass_time(WEEK + 60)
    assert paste(ONE_BLOCK).status_code == 201


@pytest.mark.parametrize(
    ("text", "line", "excerpt"),
    [
        (f"My plan.\n\n```js\n{PROGRAM}\n  tower(1);\n```", 2, "tower(1);"),
        ('{"version": "1.0",\n"blocks": [\n{"x": 1 "y": 2}\n]}', 3, '{"x": 1 "y": 2}'),
    ],
)
def test_a_fault_comes_with_its_line_and_a_message_for_the_model(paste, text, line, excerpt):
    response = paste(text)

    problem = response.json
    assert (response.status_code, response.mimetype) == (422, "application/problem+json")
    assert (problem["code"], problem["line"], problem["excerpt"]) == ("import_failed", line, excerpt)
    assert problem["detail"] in problem["repair_message"]
    assert excerpt in problem["repair_message"]


@pytest.mark.parametrize(
    "text",
    [
        f"My plan.\r\n\r\n```js\r\n\r\n{PROGRAM}\r\n  oops(1);\r\n```",
        f"<think>\n```js\n{PROGRAM}\n```\n</think>\n1. First:\n   ```js\n   {PROGRAM}\n\n   oops(1);\n   ```\nDone.",
        f"Here is the program.\n\n{PROGRAM}\noops(1);\n\nI hope that you like it.",
        f"\n\n{PROGRAM}\noops(1);",
        'Sure.\n```json\n{"version": "1.0",\n"blocks": [\n{"x": oops}\n]}\n```',
    ],
)
def test_a_fault_is_placed_by_the_lines_of_the_pasted_text(paste, text):
    [expected] = [number for number, line in enumerate(text.splitlines(), 1) if "oops" in line]

    problem = paste(text).json

    assert problem["text_line"] == expected
    assert set(re.findall(r"[Ll]ine (\d+)", problem["repair_message"])) == {str(expected)}


def test_a_program_inside_a_json_string_has_only_its_own_lines(paste):
    problem = paste(json.dumps({"tool": "voxel.exec", "input": {"code": f"{PROGRAM}\noops(1);"}})).json

    assert (problem["line"], problem["text_line"]) == (2, None)


def test_an_import_says_what_it_ignored(paste):
    first, cube = "```js\nfunction hut() { block(0, 0, 0, 'stone'); }\n```\n", "box(0, 0, 0, 3, 3, 3, 'stone');"

    code, limit = paste(f"{first}Then:\n```js\n{cube}\n```", block_limit=63).json["warnings"]

    assert "starts on line 6" in code
    assert "64 blocks, which is over the block limit of 63" in limit
    assert paste(f"{first}Then:\n```js\n{cube}\nhut();\n```").json["warnings"] == [code]
    assert paste(f"```js\n{cube}\n```", block_limit=64).json["warnings"] == []


@pytest.mark.parametrize("text", ["", "I would rather not.", '{"version": "1.0", "blocks": []}'])
def test_a_text_that_builds_nothing_has_a_repair_message_but_no_line(paste, text):
    problem = paste(text).json

    assert (problem["code"], problem["line"]) == ("import_failed", None)
    assert problem["detail"] in problem["repair_message"]


def test_sizes_are_limited_above_those_of_other_routes(paste, site, monkeypatch):
    assert paste(ONE_BLOCK + " " * 1_100_000).status_code == 201
    claimed = {"CONTENT_LENGTH": str(MAX_IMPORT_BYTES + 1)}
    assert site.post("/api/v1/imports", json={}, environ_overrides=claimed).json["code"] == "too_large"

    monkeypatch.setattr(imports, "MAX_STORED_BYTES", 10)
    assert paste(ONE_BLOCK).status_code == 413


def test_large_imports_are_read_one_at_a_time_and_hold_up_no_small_one(paste, platform, monkeypatch):
    monkeypatch.setattr(import_routes, "LARGE_IMPORT_BYTES", 1000)
    monkeypatch.setattr(import_routes, "QUEUE_SECONDS", 0)
    padding = " " * 1000

    assert [paste(text + padding).status_code for text in (ONE_BLOCK, "Sorry.", ONE_BLOCK)] == [201, 422, 201]
    with platform.app("generation").extensions["large_import_place"]:
        assert [paste(text).status_code for text in (ONE_BLOCK + padding, ONE_BLOCK)] == [503, 201]


def test_each_address_has_its_own_allowance(site, monkeypatch):
    monkeypatch.setattr(import_routes, "IMPORT_LIMIT", Limit("imports", 2, 600))

    def send(address):
        return site.post("/api/v1/imports", json={"text": ONE_BLOCK}, environ_base={"REMOTE_ADDR": address})

    answers = [send("127.0.0.2") for _ in range(3)]

    assert [answer.status_code for answer in answers] == [201, 201, 429]
    assert 290 <= int(answers[-1].headers["Retry-After"]) <= 300
    assert send("127.0.0.3").status_code == 201


def test_an_import_goes_with_its_exports_unless_it_was_imported_again(paste, runtime, pass_time):
    build_id = paste(ONE_BLOCK).json["build_id"]
    runtime.blobs.put(f"{exports_prefix(build_id)}file", b"made from it")
    pass_time(WEEK / 2)
    paste(ONE_BLOCK)

    pass_time(WEEK / 2 + 60)
    assert find_build(runtime, build_id) is not None
    assert len(runtime.blobs.keys("imports/")) == len(runtime.blobs.keys("exports/")) == 1

    pass_time(WEEK / 2)
    assert find_build(runtime, build_id) is None
    assert runtime.blobs.keys("imports/") == runtime.blobs.keys("exports/") == []


def test_an_import_neither_joins_a_board_nor_takes_an_equal_official_build_with_it(
    paste, site, run, runtime, pass_time, tmp_path
):
    run(write_suite(tmp_path, 1))
    board = site.get("/api/v1/leaderboards/voxel?suite=shapes").json

    build_id = paste(PROGRAM, grid=64).json["build_id"]
    assert runtime.blobs.exists(build_key(build_id))
    pass_time(WEEK + 60)

    assert runtime.blobs.keys("imports/") == []
    assert find_build(runtime, build_id).expires_at is None
    assert site.get("/api/v1/leaderboards/voxel?suite=shapes").json == board


def test_the_instructions_are_those_that_a_run_sends(site, run, fake, tmp_path):
    run(write_suite(tmp_path, 1, palette="advanced"))

    asked = {"prompt": "Shape 0.", "grid": 64, "palette": "advanced"}
    given = site.post("/api/v1/imports/instructions", json=asked).json

    assert [given["system"], given["user"]] == [message["content"] for message in fake.requests[0].body["messages"]]
    assert given["text"].startswith(given["system"])
    assert given["text"].endswith(given["user"])
