import threading

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_sandbox import confinement
from cubemark_schema.errors import CubemarkError, Unavailable
from cubemark_schema.sandbox import MAX_CODE_CHARACTERS, BuildRequest, ProgramFailed
from cubemark_tracks.voxel import codec
from tests.support.programs import blocks_of


def request(code="block(1, 2, 3, 'stone');"):
    return BuildRequest(code=code, grid=64, palette="simple", seed=7)


@pytest.fixture
def platform(home):
    settings = {"CUBEMARK_HOME": str(home), "CUBEMARK_SANDBOX_SLOTS": "1", "CUBEMARK_SANDBOX_SECONDS": "0.5"}
    with Platform(settings) as opened:
        yield opened


@pytest.fixture
def sandbox(runtime):
    return runtime.client(SandboxClient)


def test_a_build_comes_back_with_its_result(sandbox):
    result, cubes = sandbox.build(request("block(1, 2, 3, 'stone'); // \ud800" + "\x01" * 1_000_000))

    assert blocks_of(codec.decode(cubes)) == {(1, 2, 3): "stone"}
    assert (result.build_id, result.seed) == (codec.build_id(codec.decode(cubes)), 7)


@pytest.mark.parametrize(
    ("code", "name", "line"),
    [
        ("\nnope();", "runtime_error", 2),
        ("for (;;);", "timeout", None),
        (" " * 9 * MAX_CODE_CHARACTERS, "too_long", None),
    ],
    ids=["error", "loop", "long"],
)
def test_a_failure_keeps_its_name_and_line_and_frees_its_slot(sandbox, code, name, line):
    with pytest.raises(ProgramFailed) as caught:
        sandbox.build(request(code))

    assert (caught.value.name, caught.value.line) == (name, line)
    assert sandbox.build(request(), patience=0)[0].block_count == 1


def test_a_full_sandbox_answers_503_and_its_callers_wait(platform, sandbox):
    slots = platform.app("sandbox").extensions["slots"]
    slots.acquire()

    response = sandbox.send("POST", "/internal/builds", request())
    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
    with pytest.raises(Unavailable):
        sandbox.build(request(), patience=0)

    threading.Timer(0.2, slots.release).start()
    assert sandbox.build(request())[0].block_count == 1


def test_a_missing_deno_is_not_charged_to_the_program(sandbox, monkeypatch):
    def missing():
        raise FileNotFoundError

    monkeypatch.setattr(confinement, "find_deno_bin", missing)

    with pytest.raises(CubemarkError, match="cannot find Deno") as caught:
        sandbox.build(request())
    assert not isinstance(caught.value, ProgramFailed)


def test_only_services_may_ask_for_a_build(platform):
    response = Client(platform.app("sandbox")).post("/internal/builds", json=request().model_dump())

    assert response.status_code == 403
