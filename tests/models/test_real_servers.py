"""Every track against real Ollama and real llama.cpp. The model is far too small to do well, which does not matter."""

import json
import shutil

import pytest

from cubemark_models.client import connect
from cubemark_schema.models import ModelSpec
from cubemark_schema.tracks import TRACKS
from tests.support.model_servers import MODEL, ModelServers
from tests.support.processes import cubemark, start

pytestmark = pytest.mark.slow

SMALL, ROOMY = 256, 8192


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model-servers")
    yield ModelServers(folder)
    shutil.rmtree(folder)


@pytest.mark.parametrize("provider", ["ollama", "llamacpp"])
def test_a_context_that_is_too_small_scores_nothing_and_the_same_command_works_once_it_is_roomy(
    servers, home, provider
):
    model, address = f"{provider}/{MODEL}", {f"{provider.upper()}_BASE_URL": servers.origin}

    def run(suite):
        flags = ("--model", model, "--limit", 1, "--max-tokens", 8, "--price", "1,1", "--json")
        with start(home, "run", suite, *flags, **address) as process:
            stdout, stderr = process.communicate(timeout=900)
        [found] = json.loads(stdout)["runs"]
        scored = sum(count for outcome, count in found["outcomes"].items() if outcome != "context_overflow")
        return scored, process.returncode, " ".join(stderr.split())

    suites = [track.quick_suite for track in TRACKS.values()]
    with getattr(servers, provider)(SMALL):
        cramped = {suite: run(suite) for suite in suites}
    with getattr(servers, provider)(ROOMY):
        roomy = {suite: run(suite) for suite in suites}

    for suite in suites:
        (scored, _, said), (scored_later, code, said_later) = cramped[suite], roomy[suite]
        assert (scored, f"{SMALL} tokens" in said) == (0, True), said
        assert (scored_later, code) == (1, 0), said_later
        assert "truncated" not in said_later
        assert "answered with" not in said_later


def test_doctor_finds_ollama_s_context_and_what_its_model_lacks(servers, home):
    model = f"ollama/{MODEL}"
    with servers.ollama(1024):
        done = cubemark(home, "doctor", "--model", model, "--call", "--json", OLLAMA_BASE_URL=servers.origin)

    checks = {check["name"].removeprefix(f"{model}: "): check for check in json.loads(done.stdout)["checks"]}
    assert [checks[part]["status"] for part in (model, "streaming", "usage", "tools")] == ["ok", "ok", "ok", "warning"]
    assert "does not support tools" in checks["tools"]["detail"]
    assert "1,024 tokens" in checks["context"]["detail"]


def test_llama_cpp_tells_its_context(servers):
    with servers.llamacpp(1024):
        assert connect(ModelSpec(model=f"llamacpp/{MODEL}", base_url=servers.origin), {}).context_window() == 1024
