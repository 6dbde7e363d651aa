"""The project as people install it: into an empty environment, away from this checkout."""

import json
import re
import shutil
import subprocess
import sys
import venv

import httpx
import pytest
from PIL import Image

from tests.support.infra import run, tool
from tests.support.needs import ROOT
from tests.support.processes import cubemark, server

pytestmark = pytest.mark.slow

SUITES = {"voxel": "voxel-64", "grid": "grid-quick", "scene": "scene-quick", "puzzle": "puzzle-quick"}
PAGES = ("/", "/arena", "/gallery", "/grid", "/scene", "/puzzle", "/method", "/docs")


def _install(source, folder):
    """The installed command. Most of an installation's time would go on compiling modules that are never imported."""
    venv.create(folder / "venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", source], cwd=folder, check=True)
    return [folder / "venv/bin/cubemark"]


def test_an_installed_copy_runs_every_track_and_serves_the_site(tmp_path, home, monkeypatch):
    """pip builds a wheel from the last commit and installs that."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    command = _install(f"git+{ROOT.as_uri()}", tmp_path)

    ran = cubemark(home, "run", *SUITES.values(), "--model", "mock/good", "--limit", 1, "--json", command=command)
    assert ran.returncode == 0, ran.stderr
    succeeded = {run["suite"]: run["succeeded"] for run in json.loads(ran.stdout)["runs"]}
    assert succeeded == dict.fromkeys(SUITES.values(), 1)

    (tmp_path / "cube.js").write_text('box(0, 0, 0, 9, 9, 9, "stone");')
    drawn = cubemark(home, "build", tmp_path / "cube.js", "-o", tmp_path / "cube.png", command=command)
    assert drawn.returncode == 0, drawn.stderr
    with Image.open(tmp_path / "cube.png") as picture:
        assert picture.entropy() > 2

    with (
        server(home, command=command) as address,
        httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
    ):
        pages = [client.get(path).raise_for_status().text for path in PAGES]
        boards = [client.get(f"/leaderboard?track={track}&suite={suite}").text for track, suite in SUITES.items()]
        linked = set(re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css|svg)\b[^"]*)"', "".join(pages + boards)))
        assets = {path: client.get(path).raise_for_status().text for path in linked}
        chunks = set(re.findall(r"chunk-\w+\.js", "".join(assets.values())))
        scripts = [client.get(f"/static/dist/{name}").raise_for_status().text for name in chunks]
        build = client.get(client.get("/api/v1/arena/matchup?suite=demo").json()["left"]["url"])

    assert all("mock/good" in board for board in boards)
    assert any("WebGLRenderer" in text for text in [*assets.values(), *scripts])
    assert build.status_code == 200


def test_make_run_installs_no_extra_or_test_tool_and_still_serves(tmp_path, home, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    checkout = tmp_path / "checkout"
    for name in run("git", "ls-files", cwd=ROOT).splitlines():
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, checkout / name)

    run("make", "run", "ARGS=--help", f"PYTHON={sys.executable}", cwd=checkout)

    installed = {path.name for path in checkout.glob(".venv/lib/*/site-packages/*")}
    assert installed & {"numpy", "boto3", "inspect_ai", "lm_eval", "mcp", "moto", "mypy", "pytest"} == {"numpy"}
    run(checkout / ".venv/bin/python", "-m", "pip", "check")
    with server(home, command=[checkout / ".venv/bin/cubemark"]) as address:
        assert [httpx.get(address + path, trust_env=False, timeout=60).status_code for path in PAGES] == [200] * len(
            PAGES
        )


@pytest.mark.parametrize("python", ["3.11", "3.14"], ids=["oldest", "newest"])
@pytest.mark.parametrize("system", ["apple-darwin", "manylinux_2_28"])
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_the_lock_installs_from_wheels_on_every_platform(tmp_path, processor, system, python):
    platform = ["--python-platform", f"{processor}-{system}", "--python-version", python, "--python", sys.executable]
    only_wheels = ["--only-binary", ":all:", "--require-hashes", "-r", ROOT / "requirements.lock"]
    # lm-eval needs these three, which have no wheels. They are plain Python, so they need no compiler.
    only_wheels += [f"--no-binary={name}" for name in ("rouge-score", "sqlitedict", "word2number")]

    run(tool("uv"), "pip", "install", "--dry-run", "--target", tmp_path, *platform, *only_wheels, cwd=tmp_path)
